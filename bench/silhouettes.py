"""The silhouette stage alone, in the dark and without skeletons: whom it finds, what else, and its cost."""

import argparse
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bench.datasets import PARTS, hepach, kitchen, urfall
from bench.rendered import UNSEEN, RenderedScene, daily_scene, fall_scene
from bench.tracker import run_stock
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_bridge.silhouettes.stage import SilhouetteFinder
from skeleton_core.arrays import Bools, Floats
from skeleton_core.block import Block
from skeleton_core.camera import Images
from skeleton_core.silhouettes import Silhouettes

RELIABLE = 0.4
ON_A_PERSON = 0.7  # metres along the floor from a silhouette's place to the nearest true joint
SIZE, RATE = (160, 120), 15


def frames_of(times: Iterable[float], images: Iterable[Images]) -> Iterator[Block]:
    for moment, pair in zip(times, images, strict=False):
        yield replace(Block.create([moment], [], frame=[]), images=[replace(pair, color=None)])


def watch(images: list[Images], rate: float) -> list[Silhouettes]:
    """With the floor estimated from depth."""
    floor, finder = FloorEstimator(), SilhouetteFinder()
    frames = frames_of(np.arange(len(images)) / rate, images)
    return [finder.process(floor.process(frame)).silhouettes[0] for frame in frames]


def watch_scene(scene: RenderedScene) -> list[Silhouettes]:
    """With the true floor, so that places can be compared with the truth."""
    finder, known = SilhouetteFinder(), np.ones(1, bool)
    frames = zip(frames_of(scene.times, scene.images), scene.floor, strict=True)
    return [
        finder.process(replace(frame, floor=pose[None], floor_known=known)).silhouettes[0]
        for frame, pose in frames
    ]


def are_down(seen: Silhouettes) -> Bools:
    return (seen.top < 1) & (seen.middle < 0.5) & ~(seen.support > 0) & (seen.reliability >= RELIABLE)


def ends_down(found: list[Silhouettes], frames: int) -> bool:
    return np.mean([are_down(seen).any() for seen in found[-frames:]]) > 0.5


def are_nobody(seen: Silhouettes, joints: Floats) -> Bools:
    gaps = np.linalg.norm(seen.places[:, None] - joints[:, :2], axis=2)
    return ~(gaps < ON_A_PERSON).any(axis=1)


def print_recorded(part: str) -> None:
    falls, down = [clip for clip in urfall.recordings(part) if clip.is_fall], {30: 0, 15: 0, 5: 0}
    for images in (clip.images() for clip in falls):
        for rate in down:
            down[rate] += ends_down(watch(images[:: urfall.RATE // rate], rate), max(rate // 5, 1))
    for rate, count in down.items():
        print(f"| UR Fall at {rate} Hz: falls that end on the floor | {count} of {len(falls)} |")
    found = watch(kitchen.images(), kitchen.RATE)
    people, standing_down = sum(len(seen.top) > 0 for seen in found), sum(s.standing_down for s in found)
    print(f"| Kitchen, {len(found)} frames: with a person; standing down | {people}; {standing_down} |")


def print_rendered(first: int, falls: int, days: int) -> None:
    scenes = (fall_scene(seed, SIZE, RATE) for seed in range(first, first + falls))
    down = sum(ends_down(watch_scene(scene), RATE) for scene in scenes)
    print(f"| Synthetic falls that end on the floor | {down} of {falls} |")
    frames = false = false_and_down = 0
    for scene in (daily_scene(seed, SIZE, RATE) for seed in range(first, first + days)):
        for frame, seen in enumerate(watch_scene(scene)):
            nobody = are_nobody(seen, np.vstack([person.points[frame] for person in scene.people]))
            false += nobody.any()
            false_and_down += (nobody & are_down(seen)).any()
        frames += len(scene.times)
    if frames:
        shares = f"{false / frames:.2%}; {false_and_down / frames:.2%}"
        hours = frames / RATE / 3600
        print(
            f"| {hours:.1f} synthetic hours: frames with a false person; with one on the floor | {shares} |"
        )


def print_cost(stock: str | None) -> None:
    seconds, occupied, baseline = [], [], []
    for clip in hepach.recordings():
        block, finder = FloorEstimator().process(replace(clip.sdk, images=clip.images)), SilhouetteFinder()
        for frame in block.split(1):
            start = time.process_time()
            (seen,) = finder.process(frame).silhouettes
            seconds.append(time.process_time() - start)
            occupied.append(len(seen.top) > 0)
        baseline += list(run_stock(stock, clip).seconds[clip.sdk.frame]) if stock else []
    busy, idle = (1000 * np.mean(seconds, where=np.equal(occupied, state)) for state in (True, False))
    print(f"| Milliseconds of CPU a VGA frame: with a person; without | {busy:.2f}; {idle:.2f} |")
    if stock:
        print(f"| The first, as a share of stock MediaPipe Pose's | {busy / 1000 / np.mean(baseline):.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="design")
    parser.add_argument("--falls", type=int, default=99, help="how many rendered falls")
    parser.add_argument("--days", type=int, default=12, help="how many rendered scenes of ten minutes")
    parser.add_argument("--stock", metavar="PYTHON", help="an interpreter that has mediapipe==0.10.14")
    options = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    print_recorded(options.part)
    print_rendered(1000 if options.part == "design" else UNSEEN, options.falls, options.days)
    print_cost(options.stock)


if __name__ == "__main__":
    main()
