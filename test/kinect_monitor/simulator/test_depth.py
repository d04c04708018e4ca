import numpy as np
import pytest

from kinect_monitor.simulator import Actor, Camera, Film, Person, Prop, furniture, render, simulate
from kinect_monitor.simulator.depth.shapes import Shape

TIMES = np.arange(30) / 30


def cloud(film, frame):
    pixels = np.dstack(np.meshgrid(np.arange(film.lens.width), np.arange(film.lens.height)))
    return (
        film.lens.unproject(pixels, film.true_depth(frame)) @ film.floor[frame, :, :3].T
        + film.floor[frame, :, 3]
    )


def wall_at(distance, *others):
    return Film(
        [*others, Prop(furniture.cabinet(30, 1, 30), (distance + 0.5, 0), height=-9)], TIMES, Camera().floor
    )


def test_a_capsule_is_drawn_on_its_surface_from_any_side():
    for axis in np.random.default_rng(0).normal(0, 0.4, (20, 3)):
        start = np.array([2.5, 0, 1])
        film = Film(
            [Prop(Shape(capsules=np.array([[*start, *start + axis, 0.1]])))],
            TIMES,
            Camera(tilt=9, roll=5).floor,
        )
        points = cloud(film, 0)[film.owners(0) == 0] - start
        nearest = (points @ axis / (axis @ axis)).clip(0, 1)[:, None] * axis
        assert len(points) > 50
        assert np.linalg.norm(points - nearest, axis=1) == pytest.approx(0.1, abs=0.002)


def test_the_floor_and_a_bed_are_at_their_heights():
    things = [furniture.room(), Prop(furniture.bed(height=0.55), (3, 0), 30)]
    film = Film(things, TIMES, Camera(2.4, tilt=40, roll=4).floor)
    heights, owners = cloud(film, 0)[..., 2], film.owners(0)
    assert np.median(heights[owners == 0]) == pytest.approx(0, abs=0.001)
    assert np.median(heights[owners == 1]) == pytest.approx(0.55, abs=0.001)


def test_noise_and_steps_grow_with_distance_and_the_range_is_limited():
    near, far = (np.array([images.depth for images in wall_at(distance)], float) for distance in (2, 4))
    assert np.median(near) == pytest.approx(2000, abs=12)
    assert far[far > 0].std() / near[near > 0].std() == pytest.approx(4, rel=0.2)
    assert np.diff(np.unique(far[far > 0])).mean() == pytest.approx(46, abs=3)
    assert not wall_at(0.4)[0].depth.any() and not wall_at(9)[0].depth.any()


def test_a_shadow_falls_on_one_side_and_a_pane_gives_no_depth():
    film = wall_at(4, Prop(furniture.cabinet(0.3, 0.1, 3), (1.5, 0)))
    post, holes = (
        np.flatnonzero(film.owners(0)[60] == 0),
        np.flatnonzero((film[0].depth == 0).mean(axis=0) > 0.5),
    )
    assert 3 <= len(holes) <= 6 and holes.min() == post.max() + 1
    film = wall_at(4, Prop(furniture.pane(), (3.9, 0)))
    assert (film[0].depth[film.owners(0) == 0] == 0).mean() > 0.95


def test_frames_are_the_same_in_any_order_and_never_frozen():
    scene = simulate(Actor().walk((2, 1)).wait(1))
    things = [furniture.room(), Prop(furniture.chair(), (4, 0)).wait(0.5).move(1, (4, 1), 90)]
    in_order, film = [images.depth for images in render(scene, things)], render(scene, things)
    assert all(np.array_equal(film[frame].depth, in_order[frame]) for frame in (50, 3, 31, 30))
    assert (in_order[-1] != in_order[-2]).mean() > 0.2


def test_a_body_is_as_tall_and_as_broad_as_its_person():
    areas = []
    for person in (Person(height=1.1), Person(girth=0.8), Person(girth=1.4)):
        film = render(simulate(Actor(person).wait(0.1)))
        body = film.owners(0) == 0
        areas.append(body.sum())
        assert cloud(film, 0)[body][:, 2].max() == pytest.approx(person.height, rel=0.06)
    assert areas == sorted(areas)


def test_someone_lost_by_the_tracker_stays_in_depth_and_someone_who_left_does_not():
    camera = Camera(2, tilt=25)
    lost, left = (
        render(simulate(actor.wait(1), camera)) for actor in (Actor().fall(lost=True), Actor().leave())
    )
    assert (lost.owners(-1) == 0).sum() > 200
    assert not (left.owners(-1) == 0).any()


def test_furniture_hides_its_share_of_a_body():
    scene = simulate(Actor(at=(4, 0)).wait(0.1))
    assert render(scene).hidden_share(0, 0) < 0.02
    assert 0.3 < render(scene, [Prop(furniture.cabinet(), (3.4, 0))]).hidden_share(0, 0) < 0.6
