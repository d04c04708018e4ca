from dataclasses import replace

import numpy as np
import pytest

from bench.floor import knocked
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_monitor.simulator import Actor, Camera, simulate
from skeleton_core.geometry import chest

CAMERA = Camera(height=2, tilt=20, rate=15)
WAYS = ["forward", "backward", "left", "right"]


def chest_heights(block):
    return chest(FloorEstimator().process(block).points)[:, 2]


def sleeper():
    return Actor().wait(1).lie_down(4, 0.55)


@pytest.mark.parametrize(("rate", "seconds"), [(30, 0), (30, 0.4), (5, 0.3)])
@pytest.mark.parametrize("degrees", [(3, 0, 0), (-8, 0, 0), (12, 10, -10), (-5, -5, 15)])
@pytest.mark.parametrize("actor", [sleeper(), Actor().wait(1).fall("left").wait(4)], ids=["bed", "floor"])
def test_a_knock_leaves_people_at_their_height(actor, degrees, rate, seconds):
    block = simulate(actor, replace(CAMERA, rate=rate)).block
    errors = np.abs(chest_heights(knocked(block, actor.time - 2, degrees, seconds)) - chest_heights(block))
    assert errors.max() < 0.15
    assert errors[-1] < 0.07


def test_the_tracker_may_lose_the_body_in_the_knock():
    block = simulate(sleeper(), CAMERA).block
    at = block.times[-1] - 2
    lost = replace(knocked(block, at, (8, 0, 0)), body_ids=(block.row_times > at).astype(int))
    lost = lost.rows(np.abs(block.row_times - at) > 0.4)
    assert chest_heights(lost)[-1] == pytest.approx(chest_heights(block)[-1], abs=0.05)


def test_someone_may_walk_by_meanwhile():
    block = simulate([sleeper(), Actor(at=(4, 2)).wait(6).walk((4, -2))], CAMERA).block
    asleep = block.body_ids == 0
    assert np.abs(chest_heights(knocked(block, 8, (-8, 0, 0))) - chest_heights(block))[asleep].max() < 0.1


def test_a_body_that_stays_put_belies_a_knock():
    block = simulate([sleeper(), Actor(at=(4, 1)).wait(1)], CAMERA).block
    swung = knocked(block, block.times[-1] - 2, (-8, 0, 0)).positions
    block = replace(block, positions=np.where(block.body_ids[:, None, None] == 0, swung, block.positions))
    assert np.ptp(FloorEstimator().process(block).floor[-45:], axis=0).max() < 0.02


@pytest.mark.parametrize("seconds", [0.01, 0.35])
@pytest.mark.parametrize("camera", [CAMERA, Camera(height=0.6, rate=5)])
def test_dropping_off_a_bed_in_one_piece_is_no_knock(camera, seconds):
    block = simulate(sleeper(), camera).block
    drop = 0.5 * np.clip((block.row_times - block.times[-1] + 2) / seconds, 0, 1) ** 2
    dropped = replace(block, positions=block.positions - drop[:, None, None] * camera.floor[2, :3])
    assert chest_heights(dropped)[-1] == pytest.approx(chest_heights(block)[-1] - 0.5, abs=0.02)


@pytest.mark.parametrize("lost", [False, True])
@pytest.mark.parametrize("way", WAYS)
def test_a_fall_is_no_knock(way, lost):
    block = simulate(Actor().wait(3).fall(way, lost=lost).wait(2), CAMERA).block
    floors = FloorEstimator().process(block).floor
    assert np.abs(floors[-1] - floors[44]).max() < 0.03
