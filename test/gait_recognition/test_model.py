from dataclasses import replace

import numpy as np
import pytest

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.evaluation import NOBODY, Trial
from gait_recognition.enrolment.training import fit
from gait_recognition.identification.features import rich_features
from gait_recognition.identification.paper_features import FRAMES, joint_trajectories
from gait_recognition.settings import METHODS
from skeleton_core.block import floor_pose
from skeleton_core.joints import MIRRORED, Joint, joint_indices
from walkers import CAMERA, PEOPLE, walk, walks

ARMS = "elbow_left wrist_left hand_left elbow_right wrist_right hand_right"


def without(joints, walk):
    mask = np.ones((len(Joint), 1), np.float32)
    mask[joint_indices(joints)] = np.nan
    return Walk(walk.person, [replace(cycle, positions=cycle.positions * mask) for cycle in walk.cycles])


def unseen(camera=CAMERA):
    return [walk(name, 9, camera) for name in PEOPLE]


def assert_all_right(pairs):
    truths, names = zip(*pairs, strict=True)
    assert names == truths


def test_features_ignore_how_the_camera_is_turned_and_which_side_it_sees():
    cycle = walk("Ada", 0).cycles[2]
    turned = replace(cycle, positions=cycle.positions @ floor_pose(0, 0.4, 0.2)[:, :3])
    reflected = replace(
        cycle, positions=cycle.positions[:, MIRRORED] * [-1, 1, 1], reliability=cycle.reliability[:, MIRRORED]
    )
    assert rich_features(turned) == pytest.approx(rich_features(cycle), abs=1e-5)
    assert rich_features(reflected) == pytest.approx(rich_features(cycle), abs=1e-5)


def test_an_unreliable_joint_counts_for_less():
    cycle = walk("Ada", 0).cycles[2]
    positions, reliability = cycle.positions.copy(), cycle.reliability.copy()
    positions[5:12, Joint.HEAD] += 0.5
    reliability[5:12, Joint.HEAD] = 0
    trusted = replace(cycle, positions=positions)
    errors = [
        np.abs(rich_features(c) - rich_features(cycle)).max()
        for c in (trusted, replace(trusted, reliability=reliability))
    ]
    assert errors[1] < errors[0] / 5


def test_the_papers_features_start_with_the_left_foot_ahead():
    for cycle in walk("Ada", 0).cycles:
        ahead = joint_trajectories(cycle).reshape(FRAMES, -1, 3)[..., 0]
        lead = ahead[:, Joint.ANKLE_LEFT] - ahead[:, Joint.ANKLE_RIGHT]
        assert lead[0] > 0.2 > -0.2 > lead[FRAMES // 2]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_names_unseen_walks(method):
    assert_all_right(Trial.run(walks(*PEOPLE), unseen(), method).by_walk())


@pytest.mark.parametrize("method", METHODS)
def test_every_method_fits_the_smallest_gallery(method):
    few = [Walk(name, walk(name, 0).cycles[:3]) for name in ("Ada", "Ben")]
    assert_all_right(Trial.run(few, few, method).by_walk())


@pytest.mark.parametrize("enrolled", [["Ada"], ["Ada", "Ben"], ["Ben", "Cy", "Di"]])
@pytest.mark.parametrize("tracker", ["kinect_v1", "openni"])
def test_strangers_are_unknown_from_one_enrolled_person_upwards(enrolled, tracker):
    camera = replace(CAMERA, tracker=tracker)
    trial = Trial.run(walks(*enrolled, camera=camera), unseen(camera), "default")
    assert [name for _, name in trial.verified()] == [name if name in enrolled else NOBODY for name in PEOPLE]


def test_a_hidden_arm_costs_no_name_and_lets_no_stranger_in():
    tests = [without("elbow_left wrist_left hand_left", each) for each in unseen()]
    assert_all_right(Trial.run(walks("Ada", "Ben"), tests, "default").verified())


def test_people_may_be_enrolled_with_different_joints():
    enrolled = [*walks("Ada"), *(without("hand_left hand_right foot_left", each) for each in walks("Ben"))]
    assert_all_right(Trial.run(enrolled, unseen(), "default").verified())


def test_a_cycle_with_too_few_joints_is_no_evidence():
    bare = without(f"{ARMS} head spine foot_left foot_right", walk("Ada", 9))
    assert fit(walks("Ada")).observe(bare.cycles[0]) is None


@pytest.mark.real_data
def test_real_walks_are_named_and_real_strangers_are_not():
    from bench.datasets import kgbd
    from gait_recognition.enrolment.collection import clip_walk

    clips = kgbd.clips(slice(100, 120))
    five = sorted({clip.subject for clip in clips})[:5]
    held = [clip.subject in five and clip.recording[-1] in "123" for clip in clips]
    train, test = (
        [clip_walk(c) for c, h in zip(clips, held, strict=True) if h == side] for side in (True, False)
    )
    answers = list(Trial.run(train, test, "default").verified())
    assert np.mean([name == truth for truth, name in answers if truth != NOBODY]) >= 0.9
    assert np.mean([name != truth for truth, name in answers if truth == NOBODY]) <= 0.02
