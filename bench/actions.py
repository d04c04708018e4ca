"""Accuracy of action classification: `python -m bench.actions [florence|msr|rehab|others|streams ...]`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bench.corruption import corrupted
from bench.datasets import florence, intellirehab, msr, utkinect
from bench.spotting import spot
from kinect_monitor.learning.tasks import action_trial
from posture_reliability.actions.model import ActionModel
from skeleton_core.clip import Clip
from skeleton_core.evaluation import Scores, score, splits

# None of these sets has images, so the colour and depth terms cannot be tried.
METHODS = ("jp", "rjp", "behavior", "kinematics", "equal", "variable", "default")
CORRUPTIONS = 3  # random draws for each test clip

Rows = Iterator[tuple[object, ...]]


def ablation(clips: list[Clip], protocol: str, paper: dict[str, float]) -> Rows:
    yield "Method", "Paper", "Clean", "Corrupted", "Points lost"
    random = np.random.default_rng(2016)
    folds = [
        (train, test, [corrupted(clip, random) for clip in test * CORRUPTIONS])
        for train, test in splits(clips, protocol)
    ]
    for method in METHODS:
        right: tuple[list[bool], list[bool]] = [], []
        for train, *tests in folds:
            model = ActionModel.train(train, method, for_streams=False)
            for tally, test in zip(right, tests, strict=True):
                tally += [clip.label == label for clip, label in zip(test, model.predict(test), strict=True)]
        clean, damaged = (100 * np.mean(tally) for tally in right)
        yield method, paper.get(method, ""), clean, damaged, clean - damaged


def florence_table() -> Rows:
    paper = dict(zip(METHODS, (84.69, 91.42, 91.08, 91.75, 91.75, 98.33), strict=False))
    return ablation(florence.clips(), "loso", paper)


def msr_table() -> Rows:
    paper = dict(zip(METHODS, (87.74, 88.23, 89.88, 90.70, 90.39, 93.36), strict=False))
    return ablation(msr.clips(), "cross-subject", paper)


def rehab_table() -> Rows:
    """Correct or not, one model for each gesture; balanced accuracy, leaving one subject out."""
    yield "Gesture", "rjp", "default"
    takes = [(clip, intellirehab.describe(clip.recording)) for clip in intellirehab.clips()]
    judged = [(replace(clip, label=take.verdict), take) for clip, take in takes if take.verdict != "unclear"]
    figures = []
    for gesture in intellirehab.GESTURES:
        clips = [clip for clip, take in judged if take.gesture == gesture]
        figures.append([100 * _scores(clips, "loso", m).balanced_accuracy for m in ("rjp", "default")])
        yield gesture, *figures[-1]
    yield "mean", *np.mean(figures, axis=0)


def others_table() -> Rows:
    yield "Task", "rjp", "default"
    for name, clips, protocol in (
        ("UTKinect, loso", utkinect.clips(), "loso"),
        ("IntelliRehab, which gesture, cross-subject", intellirehab.clips(), "cross-subject"),
    ):
        yield name, *(100 * _scores(clips, protocol, method).accuracy for method in ("rjp", "default"))


def streams_table() -> Rows:
    for index, taught in enumerate(((), ("pickUp", "waveHands", "clapHands"), ("sitDown", "standUp"))):
        figures = spot(taught)
        if not index:
            yield "Taught", *figures
        yield ", ".join(taught) or "all ten", *figures.values()


def _scores(clips: list[Clip], protocol: str, method: str) -> Scores:
    return score(splits(clips, protocol), partial(action_trial, method))


TABLES = {
    "florence": florence_table,
    "msr": msr_table,
    "rehab": rehab_table,
    "others": others_table,
    "streams": streams_table,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TABLES:
        print(f"\n{name}")
        for row in TABLES[name]():
            cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
            print("|", " | ".join(cells), "|", flush=True)
