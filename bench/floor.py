"""The floor from skeletons: python -m bench.floor [design | held-out | all]"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from bench.datasets import hepach, intellirehab, nuitrack, part_of, utkinect
from bench.perturbations import PERTURBATIONS
from bench.postures import classify
from bench.rooms import random_room
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_monitor.simulator import Actor, simulate
from posture_reliability.postures.model import PostureModel
from skeleton_core.arrays import Floats
from skeleton_core.block import LEVEL_CAMERA, Block, floor_pose
from skeleton_core.geometry import chest, dot, pelvis, unit

SCENES = 100
MOMENTS = (0.0, 1.0, 3.0)  # seconds

# Each opening is played out of sight up to the first frame.
OPENINGS: dict[str, Callable[[Actor, tuple[float, float]], Actor]] = {
    "standing": lambda actor, _: actor.wait(4),
    "walking": lambda actor, goal: actor.walk(goal).wait(4),
    "walking, legs hidden": lambda actor, goal: actor.hide_legs().walk(goal).wait(4),
    "seated": lambda actor, _: actor.leave().sit().enter().wait(4),
    "seated, slouching": lambda actor, _: actor.leave().sit(flexion=35).enter().wait(4),
    "bowing": lambda actor, _: actor.leave().bend().enter().wait(4),
    "lying": lambda actor, _: actor.leave().lie_down().enter().wait(4),
}


def degrees_off(floors: Floats, truth: Floats) -> Floats:
    return np.degrees(np.arccos(dot(floors[..., 2, :3], truth[..., 2, :3]).clip(-1, 1)))


def spread(values: list[float] | Floats) -> str:
    return "{:.1f} ({:.1f})".format(*np.percentile(values, [50, 95]))


def remounted(block: Block, tilt: float, lift: float) -> Block:
    """The same skeletons from a camera that is `lift` metres higher and looks `tilt` degrees further down."""
    pose = floor_pose(LEVEL_CAMERA[2, 3] + lift, np.radians(tilt))
    return replace(block, positions=((block.points - pose[:, 3]) @ pose[:, :3]).astype(np.float32))


def knocked(block: Block, at: float, degrees: ArrayLike, seconds: float = 0.0) -> Block:
    """The same skeletons from a camera that turns about its lens, by a rotation vector in optical axes."""
    progress = np.clip((block.row_times - at) / (seconds + 1e-9), 0, 1)
    turns = np.array([cv2.Rodrigues(share * np.radians(degrees))[0] for share in progress])
    return replace(block, positions=(block.positions @ turns.transpose(0, 2, 1)).astype(np.float32))


def report_openings() -> None:
    print(f"| Synthetic, {SCENES} rooms; median (95th percentile) | Degrees off at 0 s | 1 s | 3 s ", end="")
    print("| Hips off at 3 s, cm | Floor known | Level camera, degrees off at 3 s |\n" + "|---" * 7 + "|")
    for name, opening in OPENINGS.items():
        rows = []
        for seed in range(SCENES):
            actor, camera, goal = random_room(seed)
            opening(actor, goal)
            scene = simulate(actor, camera, seed)
            block = FloorEstimator().process(scene.block)
            at = np.searchsorted(block.row_times, block.row_times[0] + MOMENTS)
            frames = block.frame[at]
            height = pelvis(block.points[at[-1]] - scene.block_with_floor.points[at[-1]])[2]
            level = FloorEstimator().process(simulate(actor, replace(camera, tilt=0, roll=0), seed).block)
            skew = degrees_off(level.floor[frames[-1]], LEVEL_CAMERA)
            angles = degrees_off(block.floor[frames], camera.floor)
            rows.append([*angles, 100 * abs(height), skew, block.floor_known[frames[-1]]])
        *errors, skews, known = np.transpose(rows)
        print(f"| {name} | {' | '.join(map(spread, errors))} | {known.mean():.0%} | {spread(skews)} |")


def report_moved_camera() -> None:
    delays = []
    for seed in range(SCENES):
        actor, camera, goal = random_room(seed)
        actor.walk(goal, (3, 1.5), (4, -1.5), (2, 0), (4, 1), (3, -1))
        moved = replace(camera, tilt=camera.tilt + 15, height=camera.height + 0.5)
        before, after = (simulate(actor, each, seed).block for each in (camera, moved))
        cut = int(5 * camera.rate)
        joined = Block.concatenate([before.frames(0, cut), after.frames(cut, after.frame_count)])
        wrong = degrees_off(FloorEstimator().process(joined).floor, moved.floor) > 5
        delays.append(joined.times[wrong][-1] - 5)
    print(f"\nSynthetic: back within 5 degrees {spread(delays)} s after the camera is moved.")


def report_knocks() -> None:
    """Someone lies on a bed or the floor; the camera turns by 3 to 20 degrees about any axis."""
    rows = []
    for seed in range(SCENES):
        (actor, camera, _), rng = random_room(seed), np.random.default_rng(seed)
        actor.wait(1)
        (actor.fall() if seed % 2 else actor.lie_down(0, 0.55)).wait(4)
        raw = simulate(actor, camera, seed).block
        degrees, seconds = rng.uniform(3, 20) * unit(rng.normal(size=3)), rng.choice([0, 0.2, 0.4])
        before = FloorEstimator().process(raw)
        after = FloorEstimator().process(knocked(raw, actor.time - 2, degrees, seconds))
        errors, unfollowed = (
            100 * np.abs(chest(each.points - before.points)[:, 2])
            for each in (after, replace(after, floor=before.floor))
        )
        rows.append([errors.max(), errors[-1], unfollowed[-1]])
    worst, last, unfollowed = map(spread, np.transpose(rows))
    print(f"Synthetic knocks move a lying chest by {worst} cm at most and {last} for good, not {unfollowed}.")


def report_nuitrack(part: str) -> None:
    for name in ("as recorded", "1 cm of jitter"):
        degrees, centimetres = [], []
        for recording in part_of(nuitrack.recordings(), part):
            block = PERTURBATIONS[name].apply(recording.block)
            chests = chest(block.positions)[recording.activities == nuitrack.Activity.STAND_OR_WALK]
            near = np.isfinite(chests).all(axis=1)
            for _ in range(10):  # the plane in which the chest of an upright person moves, with hindsight
                centre = chests[near].mean(axis=0)
                normal = np.linalg.eigh(np.cov(chests[near].T))[1][:, 0]
                off = np.abs((chests - centre) @ normal)
                near = off < np.nanpercentile(off, 80)
            degrees += np.degrees(np.arccos(np.abs(block.floor[block.floor_known, 2, :3] @ normal))).tolist()
            heights = chest(block.points)[:, 2] - chest(block.positions) @ block.floor[-1, 2, :3]
            errors = 100 * np.abs(heights - block.floor[-1, 2, 3])
            centimetres += errors[block.floor_known & np.isfinite(errors)].tolist()
        print(
            f"Nuitrack, {name}: {spread(degrees)} degrees from a plane fitted to the whole recording; ",
            end="",
        )
        print(f"the chest is {spread(centimetres)} cm from its height over the final floor.")


def report_hepach() -> None:
    for clip in hepach.recordings():
        by_depth = FloorEstimator().process(replace(clip.sdk, images=clip.images)).floor[-1]
        by_people = FloorEstimator().process(clip.sdk).floor[-1]
        gap = f"{degrees_off(by_people, by_depth):.1f} degrees and {abs(by_people - by_depth)[2, 3]:.2f} m"
        print(f"Hepach {clip.name}: the floors from skeletons and from depth differ by {gap}.")


def report_remounting(part: str) -> None:
    seated = [clip for clip in intellirehab.clips() if clip.recording.endswith(("_sit", "_chair"))]
    model = PostureModel.shipped()
    for name, takes in (("UTKinect", utkinect.recordings()), ("IntelliRehab, seated", seated[::5])):
        people, same = part_of(sorted({take.subject for take in takes}), part), []
        for raw in (take.block for take in takes if take.subject in people):
            low, high = (
                classify(FloorEstimator().process(each), model) for each in (raw, remounted(raw, 30, 1.3))
            )
            same += (np.array(low.labels) == high.labels).tolist()
        print(f"{name}, 1.3 m higher and 30 degrees down: {np.mean(same):.1%} of labels equal.")


def report_cost() -> None:
    skeletons, clip = nuitrack.recordings()[3].block, hepach.recordings()[0]
    for name, blocks in (
        ("one-frame blocks", list(skeletons.split(1))),
        ("one block", [skeletons]),
        ("one-frame blocks with VGA depth", list(replace(clip.sdk, images=clip.images).split(1))),
    ):
        estimator, start = FloorEstimator(), time.process_time()
        frames = sum(estimator.process(block).frame_count for block in blocks)
        print(f"{name}: {(time.process_time() - start) / frames * 1e6:.0f} us a frame")


if __name__ == "__main__":
    chosen = sys.argv[1] if sys.argv[1:] else "all"
    report_openings()
    report_moved_camera()
    report_knocks()
    report_nuitrack(chosen)
    report_hepach()
    report_remounting(chosen)
    report_cost()
