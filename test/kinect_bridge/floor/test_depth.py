from dataclasses import replace

import numpy as np
import pytest

from bench.floor import degrees_off
from bench.floor_depth import found_in, is_wrong
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_monitor.simulator import Actor, Camera, Film, Prop, furniture, knocked, render, simulate
from skeleton_core.block import Block

HIGH = Camera(height=2.5, tilt=30, roll=4, rate=5)
TIMES = np.arange(45) / 15
ROOM = furniture.room()
BED, DESK = Prop(furniture.bed(width=1.6), (2.7, 0)), Prop(furniture.desk(), (1.3, 0))
ENDLESS_DESK = Prop(furniture.cabinet(20, 20, 0.75), (10.5, 0))


def seen(camera, *things):
    return found_in(Film(things, TIMES, camera.floor), TIMES)


@pytest.mark.parametrize(
    ("camera", "things"),
    [
        (Camera(height=1), [ROOM]),
        (HIGH, [ROOM, BED]),
        (Camera(height=1.6, tilt=22), [ROOM, DESK]),
        (Camera(height=0.5), [furniture.room((-1, 2.4), (-1, 1))]),
        (Camera(height=2.2, tilt=55), [furniture.room((-1, 2), (-1, 1))]),
        (Camera(1.3, 35), [furniture.room((-1, 2.2), (-1, 1)), Prop(furniture.table(), (1.7, 0.6))]),
    ],
    ids=["bare", "bed", "desk", "robot", "bathroom", "kitchen"],
)
def test_the_floor_is_found_in_the_first_frame(camera, things):
    block = seen(camera, *things)
    assert block.floor_known.all()
    assert np.allclose(block.floor, camera.floor, atol=0.04)


@pytest.mark.parametrize(
    ("camera", "things"),
    [
        (Camera(tilt=15), [furniture.room((-1, 1.2))]),
        (Camera(0.86, 3), [furniture.room((-1, 1.9)), Prop(furniture.table(3, 2), (0.8, 0))]),
        (Camera(1.3, 15), [furniture.room((-1, 2.2)), Prop(furniture.table(3, 1.4), (0.9, 0))]),
    ],
    ids=["wall", "on a desk", "over a desk"],
)
def test_no_floor_in_view(camera, things):
    assert not seen(camera, *things).floor_known.any()


@pytest.mark.parametrize("beyond", [0.06, 0.4])
def test_a_bed_that_fills_the_view_is_not_the_floor(beyond):
    scene = simulate(Actor(at=(1.4, 0.5), facing=90).lie_down(3, 0.5), Camera(1.4, 38, rate=5))
    walls = furniture.room((-1, 2.2 + beyond), (-1.06, 1.06))
    film = render(scene, [walls, Prop(furniture.bed(width=1.8), (1.3, 0), 90)])
    assert not found_in(film, film.times).floor_known.any()


@pytest.mark.parametrize("degrees", [(4, 0, 0), (-12, 0, 10), (0, 9, 0)])
def test_a_knock_is_followed_as_it_happens(degrees):
    film = Film([ROOM, BED], TIMES, knocked(HIGH, TIMES, 1.5, *degrees))
    block = found_in(film, TIMES)
    assert block.floor_known.all()
    assert is_wrong(block, film.floor).sum() <= 1
    assert degrees_off(block.floor, film.floor)[-1] < 1


def test_block_size_does_not_matter():
    film, estimator = Film([ROOM], TIMES, knocked(HIGH, TIMES, 1.5)), FloorEstimator()
    frames = replace(Block.create(TIMES, []), images=list(film)).split(1)
    assert np.array_equal(
        [estimator.process(frame).floor[0] for frame in frames], found_in(film, TIMES).floor
    )


def test_a_floor_that_a_knock_takes_out_of_view_is_unknown():
    camera = Camera(height=1.5, tilt=8)
    block = found_in(Film([furniture.room((-1, 4))], TIMES, knocked(camera, TIMES, 1.5, -18)), TIMES)
    assert block.floor_known[:22].all()
    assert not block.floor_known[30:].any()


def test_a_floor_that_is_only_hidden_is_kept():
    camera, sofa = Camera(height=1), Prop(furniture.sofa(2.6), (2, 4), 180).wait(1).move(0.5, (2, 0))
    images = list(Film([furniture.room(y=(-6, 6)), sofa], TIMES, camera.floor))
    images[-10:] = [replace(image, depth=0 * image.depth) for image in images[-10:]]
    block = found_in(images, TIMES)
    assert block.floor_known.all()
    assert np.allclose(block.floor, camera.floor, atol=0.04)


def over_an_endless_desk(actor):
    block = simulate(actor, HIGH).block
    return FloorEstimator().process(replace(block, images=Film([ENDLESS_DESK], block.times, HIGH.floor)))


def test_a_desk_as_wide_as_a_room_is_betrayed_by_the_hips_beneath_it():
    assert not over_an_endless_desk(Actor().leave().hide_legs().sit().enter().wait(3)).floor_known[-1]


def test_or_by_people_who_walk_beside_it():
    floor = over_an_endless_desk(Actor().walk((2, 1), (4, 0))).floor[-1]
    assert floor[2, 3] == pytest.approx(HIGH.height, abs=0.1)
