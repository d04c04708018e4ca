import numpy as np
import pytest

from kinect_monitor.simulator import (
    Actor,
    Blanket,
    Camera,
    Coat,
    Curtain,
    Dog,
    Figure,
    Film,
    Prop,
    carried,
    furniture,
    knocked,
    simulate,
)
from kinect_monitor.simulator.depth.shapes import NOTHING
from skeleton_core.joints import Joint

CAMERA = Camera(2, tilt=25)
TIMES = np.arange(100) / 10


def top(thing, time):
    capsules = thing.shape(time).capsules
    return (capsules[:, [2, 5]].max(axis=1) + capsules[:, 6]).max()


@pytest.mark.parametrize(
    ("move", "hips", "head"),
    [("kneel", 0.47, 1.2), ("all_fours", 0.47, 0.7), ("sit_on_floor", 0.1, 0.8), ("slide_down", 0.1, 0.8)],
)
def test_low_moves_end_at_their_heights_and_only_the_slide_is_a_fall(move, hips, head):
    scene = simulate(getattr(Actor(), move)().wait(0.1))
    assert scene.points[-1, [Joint.HIP_CENTER, Joint.HEAD], 2] == pytest.approx([hips, head], abs=0.08)
    assert len(scene.falls) == (move == "slide_down")


def test_crawling_goes_ahead_and_stays_low():
    actor = Actor(at=(4, 0)).all_fours()
    began = actor.time
    points = Figure.of(actor.crawl(1.2), np.linspace(began, actor.time, 50)).points
    assert actor.place == pytest.approx((2.8, 0))
    assert points[..., 2].max() < 0.85


def test_one_lies_onto_a_bed_without_floating_and_rolls_off_it_to_the_floor():
    scene = simulate(Actor().sit().lie_on((3.6, 0), 90, 0.5).wait(1).roll_out_of_bed(180).wait(0.1))
    (fall,), hips = scene.falls, scene.points[:, Joint.HIP_CENTER, 2]
    assert hips[48 : int(fall.start * 30)] == pytest.approx(0.58, abs=0.1)
    assert hips[int(fall.end * 30) + 1] < 0.15
    assert scene.points[-1, Joint.HEAD, 1] > 0.5


def test_a_prop_follows_its_script_and_then_stays():
    chair = Prop(furniture.chair(), (3, 0)).wait(1).move(2, (3, 1), heading=90)
    assert [chair.place(time) for time in (0.5, 2, 9)] == [(3, 0, 0, 0), (3, 0.5, 0, 45), (3, 1, 0, 90)]
    assert chair.shape(8) is chair.shape(9)


def test_a_dog_lies_down_and_jumps_onto_a_sofa():
    dog = Dog((3, 0), size=0.6).walk((3, 1))
    moments = [dog.time, dog.lie_down(1).time, dog.jump((3.6, 1), 0.45).time]
    assert [top(dog, time) for time in moments] == pytest.approx([0.75, 0.29, 1.2], abs=0.02)


def test_a_coat_falls_into_a_heap_and_is_taken_away():
    coat = Coat((3, 0), 0, dropped=2, during=(1, 5))
    assert top(coat, 1.5) > top(coat, 2.3) > 0.2 > top(coat, 3)
    assert coat.shape(0) is coat.shape(6) is NOTHING


def test_a_curtain_moves_only_in_a_gust():
    film = Film([furniture.room(), Curtain((4, 0), 180, [(2, 6)])], TIMES, CAMERA.floor)
    assert np.array_equal(film.true_depth(0), film.true_depth(70))
    assert (film.true_depth(0) - film.true_depth(40) > 0.1).sum() > 300


def test_a_blanket_hides_most_of_a_sleeper_and_stays_on_the_bed():
    sleeper = Figure.of(Actor().lie_on((3.5, 0), 90, 0.5, duration=0).wait(6).leave(), TIMES)
    blanket = Blanket(sleeper, (2, 5), 0.5)
    film = Film([sleeper, blanket], TIMES, CAMERA.floor)
    assert film.hidden_share(10, 0) == 0 and 0.5 < film.hidden_share(30, 0) < 0.95
    assert 0.5 < top(blanket, 9) < top(blanket, 3)


def test_a_knocked_camera_keeps_its_new_pose():
    poses = knocked(CAMERA, TIMES, at=5, tilt=8)
    assert np.allclose(poses[:50], CAMERA.floor) and np.allclose(poses[55:], Camera(2, tilt=33).floor)


def test_a_carried_camera_sees_the_wall_come_nearer():
    robot = Prop(NOTHING).drive((0, 1), speed=0.5)
    film = Film([furniture.room(x=(-1, 6), y=(-3, 3))], TIMES, carried(Camera(), TIMES, robot))
    assert [film.true_depth(frame)[60, 80] for frame in (0, 15, 99)] == pytest.approx([6, 3, 2], abs=0.01)
