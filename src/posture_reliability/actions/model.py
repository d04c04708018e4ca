"""A trained action model, whatever its method, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from posture_reliability.actions.kernel import KernelClassifier
from posture_reliability.actions.motion import Motion
from posture_reliability.actions.templates import TemplateClassifier
from posture_reliability.actions.trajectory import frame_times
from posture_reliability.max_margin.methods import DEFAULT_METHOD, METHOD_NAMES
from posture_reliability.performer import performer
from skeleton_core.arrays import Array, Floats, Ints
from skeleton_core.clip import Clip
from skeleton_core.errors import InputError
from skeleton_core.evaluation import require_two_labels
from skeleton_core.joints import JOINT_COUNT
from skeleton_core.model_file import ModelFormat
from skeleton_core.results import Term

FORMAT = ModelFormat("action model", version=1)
MAX_EXAMPLES = 5000
MAX_LABELS = 200
DURATIONS = (0.3, 30.0)  # seconds; the shortest and the longest action that is looked for in a stream
MAX_GROUPS = 40


class Classifier(Protocol):
    """What ActionModel needs of a method: scores for motions, and arrays to store."""

    @property
    def arrays(self) -> dict[str, Array]: ...

    def assess(self, motions: Sequence[Motion]) -> tuple[Floats, Floats]:
        """(N, labels) each: scores that rank the actions, and confidences, 1 for a typical example."""


@dataclass(frozen=True)
class ActionModel:
    """A classifier of whole actions, with the durations and travel that help to find them in a stream."""

    method: str
    labels: tuple[str, ...]
    classifier: Classifier
    shortest: float  # seconds that the examples take, without waiting before and after
    longest: float
    least_travel: float  # metres; see Motion.travel

    @classmethod
    def train(
        cls, clips: Sequence[Clip], method: str = DEFAULT_METHOD, *, for_streams: bool = True
    ) -> "ActionModel":
        """Learn from clips of one action each. A model for streams also learns what is no action."""
        from posture_reliability.actions.background import background  # imports SciPy

        labels = sorted({clip.label for clip in clips})
        _check(clips, labels, method)
        motions = [Motion.from_clip(actor(clip)) for clip in clips]
        shortest, longest = np.quantile([np.ptp(frame_times(motion)) for motion in motions], (0.05, 0.95))
        least_travel = np.quantile([motion.travel for motion in motions], 0.05)
        others = background(motions) if for_streams else []
        classes = np.array([labels.index(clip.label) for clip in clips] + [-1] * len(others))
        classifier: Classifier = (
            KernelClassifier.fit(motions + others, classes, _groups(clips))
            if method == DEFAULT_METHOD
            else TemplateClassifier.fit(motions + others, classes, method)
        )
        durations = np.clip([shortest, longest], *DURATIONS).tolist()
        return cls(method, tuple(labels), classifier, durations[0], durations[1], float(least_travel))

    def predict(self, clips: Sequence[Clip]) -> list[str]:
        """The action that each clip shows."""
        preferences, _ = self.classifier.assess([Motion.from_clip(actor(clip)) for clip in clips])
        return [self.labels[best] for best in preferences.argmax(axis=1)]

    def save(self, path: Path) -> None:
        header = {name: value for name, value in vars(self).items() if name != "classifier"}
        FORMAT.save(path, header, self.classifier.arrays)

    @classmethod
    def load(cls, path: Path) -> "ActionModel":
        header, arrays = FORMAT.load(path)
        try:
            method = header["method"]
            model = cls(
                method,
                tuple(map(str, header["labels"])),
                KernelClassifier(arrays) if method == DEFAULT_METHOD else TemplateClassifier(method, arrays),
                *(float(header[name]) for name in ("shortest", "longest", "least_travel")),
            )
            model._try_out()
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged; restore it from a copy or train it again.") from error
        return model

    def _try_out(self) -> None:
        """Fail now, and not at the first movement, if the parts do not fit together."""
        trust = np.ones((2, JOINT_COUNT, len(Term)))
        points = np.random.default_rng(0).random((2, JOINT_COUNT, 3))
        answer = np.array(self.classifier.assess([Motion(np.arange(2.0), points, trust[..., 0], trust)]))
        fits = answer.shape == (2, 1, len(self.labels)) and np.isfinite(answer).all()
        if not (fits and DURATIONS[0] <= self.shortest <= self.longest <= DURATIONS[1]):
            raise ValueError("inconsistent model")


def _check(clips: Sequence[Clip], labels: list[str], method: str) -> None:
    if method not in METHOD_NAMES:
        raise InputError(f"There is no method '{method}'; choose one of {', '.join(METHOD_NAMES)}.")
    require_two_labels(labels)
    if len(clips) > MAX_EXAMPLES or len(labels) > MAX_LABELS:
        raise InputError(
            f"There are {len(clips):,} examples of {len(labels):,} actions, and the limits are "
            f"{MAX_EXAMPLES:,} and {MAX_LABELS}; leave some out."
        )


def actor(clip: Clip) -> Clip:
    """The clip without bystanders, who move less."""
    return performer(clip, lambda body: Motion.from_clip(body).travel)


def _groups(clips: Sequence[Clip]) -> Ints:
    """What to leave out when choosing settings: people, or single examples if there are too few people."""
    people, groups = np.unique([clip.subject for clip in clips], return_inverse=True)
    return (groups if len(people) > 2 else np.arange(len(clips))) % MAX_GROUPS
