"""The floor from depth alone: python -m bench.floor_depth [design | held-out | all]"""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bench.datasets import urfall
from bench.floor import degrees_off, spread
from bench.rendered import UNSEEN
from bench.rendered.home import Home
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_monitor.simulator import Actor, Camera, Film, Person, Prop, furniture, knocked, render, simulate
from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.camera import Images

SCENES, RATE = 200, 15
TIMES = np.arange(RATE) / RATE
WRONG_DEGREES, WRONG_METRES = 3.0, 0.12


def found_in(images: Sequence[Images] | Film, times: Floats) -> Block:
    return FloorEstimator().process(replace(Block.create(times, []), images=images))


def is_wrong(block: Block, truth: Floats) -> np.ndarray:
    """For each frame, whether a floor is given as known and is not the true one."""
    raised = np.abs(block.floor - truth)[:, 2, 3]
    return block.floor_known & ((degrees_off(block.floor, truth) > WRONG_DEGREES) | (raised > WRONG_METRES))


def home(seed: int) -> Film:
    room = Home(np.random.default_rng(seed), RATE)
    return Film(room.props, TIMES, room.camera.floor, seed=seed)


def low_camera(seed: int) -> Film:
    """The same rooms from a robot or a low shelf."""
    rng = np.random.default_rng(seed)
    props = Home(rng, RATE).props
    return Film(props, TIMES, Camera(rng.uniform(0.45, 0.7), rng.uniform(-8, 15)).floor, seed=seed)


def bedside(seed: int) -> Film:
    """A camera within a metre of a bed and aimed at its sleeper. The walls often hide what floor there is."""
    rng = np.random.default_rng(seed)
    height, width, heading = rng.uniform(0.4, 0.65), rng.choice([0.9, 1.4, 1.6, 2]), 90 * rng.integers(4)
    half_x, half_y = (width / 2, 1) if heading % 180 else (1, width / 2)
    middle = np.array([half_x + rng.uniform(-0.2, 1), rng.uniform(-0.3, 0.3)])
    beyond, left, right = rng.choice([0.06, 0.06, 0.5, 2], 3)
    walls = (-0.5, middle[0] + half_x + beyond), (middle[1] - half_y - right, middle[1] + half_y + left)
    above = rng.uniform(0.3, 1.5)
    tilt = min(np.degrees(np.arctan2(above, middle[0])) + rng.uniform(-10, 10), 58)
    foot = middle + 0.55 * np.array([np.cos(np.radians(heading)), np.sin(np.radians(heading))])
    sleeper = Actor(Person.random(seed), tuple(foot), heading).leave()
    sleeper.lie_down(0, height, rng.choice(["backward", "left"])).enter().wait(1.1)
    things = [furniture.room(*walls), Prop(furniture.bed(2, width, height), tuple(middle), heading)]
    film = render(simulate(sleeper, Camera(height + above, tilt, rng.normal(0, 2), RATE), seed), things)
    return Film(film.things, film.times[-RATE:], film.floor[0], seed=seed)


def report_rooms(seeds: range) -> None:
    print(f"| Synthetic, {len(seeds)} rooms, after 1 s | Right | Unknown | Wrong | Degrees off |")
    print("|---" * 5 + "|")
    for name, draw in (("Homes", home), ("From 0.45 to 0.7 m", low_camera), ("Bedsides", bedside)):
        rows = []
        for film in map(draw, seeds):
            block = found_in(film, film.times)
            off = degrees_off(block.floor, film.floor)
            rows.append([block.floor_known[-1], is_wrong(block, film.floor)[-1], off[-1]])
        known, wrong, degrees = np.transpose(rows)
        counts = f"{sum(known - wrong):.0f} | {sum(1 - known):.0f} | {sum(wrong):.0f}"
        print(f"| {name} | {counts} | {spread(degrees[known > 0])} |")


def report_knocks(seeds: range) -> None:
    times, stale, lost = np.arange(4 * RATE) / RATE, [], 0
    for seed in seeds:
        rng = np.random.default_rng(seed)
        room = Home(rng, RATE)
        poses = knocked(room.camera, times, 1.5, *rng.uniform(-1, 1, 3) * (18, 10, 12))
        block = found_in(Film(room.props, times, poses, seed=seed), times)
        stale.append(is_wrong(block, poses).sum() / RATE)
        lost += not block.floor_known[-1]
    print(f"\nSynthetic knocks: wrong for {spread(stale)} s, {max(stale):.1f} at most; lost in {lost}.")


def report_urfall(part: str) -> None:
    known, turns = [], []
    for recording in urfall.recordings(part):
        images = recording.images()
        block = found_in(images, np.arange(len(images)) / urfall.RATE)
        known.append(block.floor_known.all())
        turns.append(degrees_off(block.floor[block.floor_known], block.floor[-1]).max(initial=0))
    print(f"UR Fall: known in every frame of {sum(known)} of {len(known)} clips, ", end="")
    print(f"and at most {spread(turns)} degrees from its last value.")


if __name__ == "__main__":
    chosen = sys.argv[1] if sys.argv[1:] else "all"
    first = 0 if chosen == "design" else UNSEEN
    report_rooms(range(first, first + SCENES))
    report_knocks(range(first, first + SCENES))
    report_urfall(chosen)
