import numpy as np
import pytest
from scipy.ndimage import minimum_filter1d

from bench.rendered import daily_scene, fall_scene
from bench.rendered.mishaps import KINDS
from bench.rendered.plan import clearance
from skeleton_core.joints import Joint


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_each_kind_of_fall_ends_on_the_floor_as_its_truth_says(seed):
    scene = fall_scene(seed)
    (fall,), points = scene.falls, scene.people[0].points
    hips = points[:, Joint.HIP_CENTER]
    assert fall.kind == KINDS[seed]
    assert hips[scene.times < fall.start, 2].min() > 0.35
    assert hips[scene.times > fall.landing + 0.5, 2].max() < 0.3
    assert hips[-1, :2] == pytest.approx(fall.place, abs=0.3)
    assert scene.images.hidden_share(-1, 0) == pytest.approx(fall.hidden, abs=0.15)
    assert (0.25 <= fall.hidden <= 0.6) == (seed % 3 == 0)
    assert np.abs(np.diff(points, axis=0)).max() < 0.4 and points[..., 2].min() > -0.05


def test_the_seed_alone_decides_a_fall():
    assert fall_scene(1).falls == fall_scene(1, size=(80, 60), rate=15, down=30).falls != fall_scene(12).falls


@pytest.mark.parametrize("seed", range(3))
def test_in_daily_life_nobody_is_on_the_floor_or_walks_through_furniture(seed):
    scene = daily_scene(seed, rate=3, mocap=False)
    hips = scene.people[0].points[:, Joint.HIP_CENTER]
    assert np.nanmin(hips[:, 2]) > 0.26 and len({name for _, name in scene.events}) > 8
    upright = minimum_filter1d(np.nan_to_num(hips[:-1, 2]), 7) > 0.95 * scene.people[0].person.leg_length
    walking = upright & (np.hypot(*np.diff(hips[:, :2], axis=0).T) > 0.1)
    assert walking.sum() > 20
    for frame in np.flatnonzero(walking):
        boxes = np.vstack([thing.shape(scene.times[frame]).boxes for thing in scene.images.things])
        assert clearance(hips[frame], boxes[np.abs(boxes[:, 2] - 0.4) < boxes[:, 5]]) > 0


def test_skeletons_lie_on_the_true_joints_even_from_a_robot():
    scene = daily_scene(2, rate=3, seconds=200, mocap=False, robot=True)
    block = scene.skeletons()
    floor, rows = scene.floor[block.frame], block.body_ids % 2 == 0
    heads = np.einsum("nij,nj->ni", floor[:, :, :3], block.positions[:, Joint.HEAD]) + floor[:, :, 3]
    assert np.ptp(floor[:, 0, 3]) > 1
    assert np.abs(heads - scene.people[0].points[block.frame, Joint.HEAD])[rows].max() < 0.1
