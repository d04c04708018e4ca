from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.floor import knocked
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_bridge.floor.settings import FloorSettings
from kinect_monitor.simulator import TRACKERS, Actor, Camera, simulate
from posture_reliability.reliability.stage import ReliabilityEstimator
from skeleton_core.block import LEVEL_CAMERA, Block, floor_pose
from skeleton_core.geometry import length, pelvis
from skeleton_core.results import Term

HIGH = Camera(height=2.5, tilt=30)


def estimate(actors, camera=HIGH):
    return FloorEstimator().process(simulate(actors, camera).block)


def degrees_off(floors, truth):
    return np.degrees(np.arccos((floors[..., 2, :3] @ truth[2, :3]).clip(-1, 1)))


def stroll():
    return Actor().walk((3, 1.5), (4, -1.5), (2, 0), (4, 1))


@pytest.mark.parametrize("tracker", TRACKERS)
def test_a_standing_person_gives_the_floor_in_the_first_frame(tracker):
    block = estimate(Actor().wait(2), replace(HIGH, tracker=tracker))
    assert block.floor_known.all()
    assert degrees_off(block.floor, HIGH.floor).max() < 3
    assert block.floor[-1, 2, 3] == pytest.approx(2.5, abs=0.1)


def test_a_high_tilted_camera_sees_the_same_bodies_as_a_level_one():
    actor = stroll().bend(1).sit(1)
    high, level = (estimate(actor, replace(camera, noise=0)) for camera in (HIGH, Camera()))
    assert np.abs(high.points - level.points)[..., 2].max() < 0.01


@pytest.mark.parametrize("hidden_legs", ["missing", "invented"])
def test_walking_gives_the_floor_without_legs(hidden_legs):
    block = estimate(Actor().hide_legs().wait(1).walk((2, 1), (4, 0)), replace(HIGH, hidden_legs=hidden_legs))
    assert not block.floor_known[:30].any()
    assert block.floor_known[-1]
    assert degrees_off(block.floor[-1], HIGH.floor) < 3


@pytest.mark.parametrize("facing", [0, 90, 180])
@pytest.mark.parametrize(
    "move", [Actor.sit, lambda actor: actor.sit(flexion=40), Actor.bend, Actor.crouch, Actor.lie_down]
)
def test_someone_who_never_stands_does_not_skew_a_level_camera(move, facing):
    block = estimate(move(Actor(facing=facing).leave()).enter().wait(3), Camera())
    assert not block.floor_known.any()
    assert degrees_off(block.floor, LEVEL_CAMERA).max() < 2


def test_a_seated_person_reveals_a_steep_tilt():
    block = estimate(Actor().leave().sit().enter().wait(3))
    assert degrees_off(block.floor[-1], HIGH.floor) < 7


def test_rolling_a_chair_on_hidden_legs_does_not_lower_the_floor():
    scene = simulate(stroll().hide_legs().sit(10), HIGH)
    rolled = 0.45 * np.maximum(scene.block.times - (scene.block.times[-1] - 8), 0)
    positions = scene.block.positions + rolled[:, None, None] * HIGH.floor[1, :3]
    block = FloorEstimator().process(replace(scene.block, positions=positions))
    assert block.floor[-1, 2, 3] == pytest.approx(2.5, abs=0.1)


def sunk(block, metres):
    """As a tracker draws someone who sits or has fallen: upright, with straight legs through the floor."""
    return replace(block, positions=block.positions - metres * HIGH.floor[2, :3])


@pytest.mark.parametrize("order", [(0, 0.45), (0.45, 0)])
def test_the_floor_is_where_someone_stands_tallest(order):
    estimator, still = FloorEstimator(), simulate(Actor().wait(20), HIGH).block
    for index, metres in enumerate(order):
        block = estimator.process(replace(sunk(still, metres), times=still.times + 21 * index))
    assert block.floor[-1, 2, 3] == pytest.approx(2.5, abs=0.1)


@pytest.mark.parametrize(("joints", "degrees"), [(slice(1, 12), 15), ([13, 14, 15, 17, 18, 19], -20)])
def test_neither_a_stoop_nor_slanting_legs_tilt_the_floor_under_a_walker(joints, degrees):
    points = simulate(Actor(at=(5, 0)).walk((1.5, 0), pace=0.7), HIGH).block_with_floor.points
    points[:, joints, 0] -= np.radians(degrees) * (points[:, joints, 2] - pelvis(points)[:, 2:])
    block = Block.create(np.arange(len(points)) / 30, (points - HIGH.floor[:, 3]) @ HIGH.floor[:, :3])
    assert degrees_off(FloorEstimator().process(block).floor[-1], HIGH.floor) < 5


def test_squats_towards_the_camera_do_not_tilt_it():
    actor = Actor().leave()
    for thigh, knee in [(45, 75), (10, 20)] * 4:
        actor.move(
            1, flexion=50, thigh_left=thigh, thigh_right=thigh, knee_left=knee, knee_right=knee
        ).enter()
    assert degrees_off(estimate(actor, Camera()).floor, LEVEL_CAMERA).max() < 2


def test_standing_on_a_stool_does_not_raise_the_floor():
    assert estimate(stroll().stand(15, support=0.45)).floor[-1, 2, 3] == pytest.approx(2.5, abs=0.1)


def test_it_recovers_when_the_camera_is_moved():
    before, after = (simulate(stroll(), camera).block for camera in (Camera(), HIGH))
    block = FloorEstimator().process(Block.concatenate([before.frames(0, 150), after.frames(150, 999)]))
    assert degrees_off(block.floor[149], LEVEL_CAMERA) < 2
    assert degrees_off(block.floor[240:], HIGH.floor).max() < 4


def test_refinements_read_as_neither_jitter_nor_motion():
    scene = simulate([stroll(), Actor(at=(4, 0)).wait(1)], replace(HIGH, noise=0, mistracking=0))
    block = FloorEstimator().process(scene.block)
    bystander = block.body_ids == 1
    assert length(np.diff(pelvis(block.points[bystander]), axis=0)).max() < 0.05
    assert ReliabilityEstimator().process(block).terms[bystander, :, Term.BEHAVIOR].min() == 1


def test_settings_and_known_frames_are_taken_as_they_are():
    block = simulate(Actor().wait(1), HIGH).block
    given_pose, known = floor_pose(0.4), np.arange(block.frame_count) % 2 == 0
    block = replace(block, floor=np.broadcast_to(given_pose, block.floor.shape), floor_known=known)
    fixed = FloorEstimator(FloorSettings(height=2, tilt=10, roll=3)).process(block)
    assert fixed.floor_known.all()
    assert np.allclose(fixed.floor[~known], floor_pose(2, np.radians(10), np.radians(3)))
    assert (fixed.floor[known] == given_pose).all()
    assert (FloorEstimator().process(block).floor[known] == given_pose).all()


def test_a_camera_on_its_side_needs_only_a_rough_roll():
    camera = Camera(height=1.5, tilt=12, roll=90)
    raw = simulate(stroll(), camera).block
    assert not FloorEstimator().process(raw).floor_known.any()
    assert degrees_off(FloorEstimator(FloorSettings(roll=85)).process(raw).floor[-1], camera.floor) < 3


@pytest.mark.parametrize("size", [1, 7])
def test_block_size_does_not_matter(size):
    raw = knocked(simulate([stroll(), Actor(at=(4, 0)).sit(2)], HIGH).block, 6, (8, 0, 0), 0.3)
    estimator = FloorEstimator()
    pieces = Block.concatenate([estimator.process(piece) for piece in raw.split(size)])
    assert np.array_equal(pieces.floor, FloorEstimator().process(raw).floor)


@pytest.mark.parametrize("jump", [3600, -3600])
def test_a_jump_in_time_neither_forgets_the_floor_nor_stalls_it(jump):
    estimator = FloorEstimator()
    found = estimator.process(simulate(stroll(), HIGH).block).floor[-1]
    later = simulate(Actor().leave().lie_down().enter().wait(2), HIGH).block
    assert (estimator.process(replace(later, times=later.times + jump)).floor == found).all()
    moved = simulate(stroll(), Camera()).block
    assert (
        degrees_off(estimator.process(replace(moved, times=moved.times + jump)).floor[-1], LEVEL_CAMERA) < 3
    )


@given(st.integers(0, 10**6))
def test_broken_skeletons_and_stamps_give_a_proper_pose(seed):
    rng = np.random.default_rng(seed)
    positions = simulate(Actor().walk((2, 1)), replace(HIGH, rate=10)).block.positions
    positions[rng.random(positions.shape[:2]) < rng.choice([0, 0.1, 1])] = np.nan
    positions[rng.random(len(positions)) < 0.2] = rng.choice([0, 1, np.inf])
    positions += rng.normal(0, rng.choice([0, 1]), positions.shape)
    times = rng.choice([0, 0.1, 0.3, -2], len(positions), p=[0.1, 0.6, 0.25, 0.05]).cumsum()
    with np.errstate(all="raise"):
        rotations = FloorEstimator().process(Block.create(times, positions)).floor[:, :, :3]
    assert np.allclose(rotations @ rotations.transpose(0, 2, 1), np.eye(3))


def test_an_empty_block():
    assert FloorEstimator().process(Block.create([], [])).frame_count == 0
