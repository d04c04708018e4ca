from dataclasses import replace

import numpy as np
import pytest

from gait_recognition.cycles.cutter import CycleCutter
from kinect_monitor.simulator import Actor, Camera, Person, simulate
from kinect_monitor.simulator.pose import both
from skeleton_core.block import Block
from skeleton_core.joints import Joint
from walkers import CAMERA, filmed, scored

PERSON = Person()
LENGTH = 8.0
STRIDES = LENGTH / (PERSON.stride * PERSON.height)
LEGS_SWAPPED = np.r_[0:13, 17:20, 16, 13:16]


def cycles_in(block, reliability):
    return list(CycleCutter().process(block, reliability)[1].values())


def crossing(bearing=90, pace=1.0):
    half = LENGTH / 2 * np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing))])
    middle = np.array([5.5, 0])
    return Actor(PERSON, at=tuple(middle - half)).walk(tuple(middle + half), pace=pace).stand(1)


def assert_strides(cycles, pace=1.0):
    assert int(STRIDES) - 2 <= len(cycles) <= STRIDES
    assert np.median([cycle.times[-1] for cycle in cycles]) == pytest.approx(PERSON.cycle / pace, rel=0.1)


@pytest.mark.parametrize("rate", [10, 15, 30, 120])
@pytest.mark.parametrize("bearing", [0, 45, 90, 180])
def test_a_cycle_is_two_steps_in_any_view_and_at_any_rate(bearing, rate):
    assert_strides(cycles_in(*filmed(crossing(bearing), Camera(rate=rate))))


@pytest.mark.parametrize("pace", [0.4, 1.3])
def test_slow_and_brisk_walks(pace):
    assert_strides(cycles_in(*filmed(crossing(pace=pace))), pace)


def test_dropped_frames_swapped_legs_and_fifteen_joints():
    block = simulate(crossing(), Camera(tracker="openni")).block
    swapped = block.times % 2.5 > 1.9
    positions = np.where(swapped[:, None, None], block.positions[:, LEGS_SWAPPED], block.positions)
    kept = np.random.default_rng(0).random(block.frame_count) > 0.3
    assert_strides(cycles_in(*scored(Block.create(block.times[kept], positions[kept]))))


@pytest.mark.parametrize("bearing", [0, 90, 180, 270])
def test_axes_follow_the_walker_under_a_tilted_camera(bearing):
    camera = Camera(height=2.5, tilt=35, roll=5)
    forward, _, up = cycles_in(*filmed(crossing(bearing), camera))[1].axes @ camera.floor[:, :3].T
    assert forward[:2] @ [np.cos(np.radians(bearing)), np.sin(np.radians(bearing))] > 0.98
    assert up[2] > 0.98


def test_a_camera_that_follows_the_walker_sees_the_same_cycles():
    block = simulate(crossing()).block
    following = block.positions - block.positions[:, Joint.HIP_CENTER, None] + [0, 0, 3]
    assert_strides(cycles_in(*scored(Block.create(block.times, following))))


def test_finding_the_floor_in_mid_walk_changes_nothing():
    block, reliability = filmed(crossing())
    known = block.times > 3
    floor = np.where(known[:, None, None], CAMERA.floor, block.floor)
    found = replace(block, floor=floor, floor_known=known)
    assert (
        CycleCutter().process(found, reliability)[1].keys()
        == CycleCutter().process(block, reliability)[1].keys()
    )


def by_turns(rest=None, **angles):
    """Poses in which each leg in turn takes the angles, with a rest between."""
    rest = rest or {}
    left, right = ({f"{name}_{side}": angles[name] for name in angles} for side in ("left", "right"))
    return [rest | left, rest, rest | right, rest]


EXERCISES = {
    "jumping jacks": [{"legs_apart": 22, **both(arm=150)}, {}] * 2,
    "marching": by_turns(thigh=70, knee=90),
    "kicking": by_turns(thigh=45),
    "toe taps": by_turns(thigh=25),
    "heel flicks": by_turns(knee=100),
    "scissors, lying": by_turns({"pitch": -90, **both(thigh=0)}, thigh=40),
}


@pytest.mark.parametrize("poses", EXERCISES.values(), ids=EXERCISES)
def test_exercise_on_the_spot_is_not_walking(poses):
    actor = Actor(PERSON)
    for pose in poses * 8:
        actor.move(0.3, **pose)
    assert cycles_in(*filmed(actor)) == []


def test_standing_sitting_and_invented_legs_are_not_walking():
    actor = Actor(PERSON).stand(5).bend(2).crouch(2).sit(3).hide_legs().wait(30)
    assert cycles_in(*filmed(actor, Camera(hidden_legs="invented", mistracking=0.05))) == []
