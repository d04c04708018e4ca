import re

import numpy as np
import pytest

from kinect_monitor.live.rep155 import body_frames, body_name, person_name, posture_name
from kinect_monitor.simulator import Actor, simulate
from skeleton_core.joints import Joint


def test_a_body_frame_points_forward_and_to_the_head():
    joints = simulate(Actor(at=(3, 1), facing=90).stand(1)).points[-1].copy()
    joints[Joint.WRIST_RIGHT] = np.nan
    frames = body_frames(joints)
    assert pytest.approx(np.array([[0, 1, 0], [0, 0, 1]]), abs=0.1) == frames["body"][:, [0, 2]].T
    assert frames["body"] @ [*frames["l_knee"][:, 3], 1] == pytest.approx(joints[Joint.KNEE_LEFT], abs=1e-5)
    assert frames["l_shoulder"][1, 3] > 0 > frames["r_shoulder"][1, 3]
    assert "r_wrist" not in frames
    joints[Joint.HIP_LEFT] = np.nan
    assert body_frames(joints) == {}


def test_ids_are_distinct_and_fit_a_topics_name():
    bodies = [body_name(room, body_id) for room in ("/", "/flat/hall") for body_id in (7, -7)]
    people = list(map(person_name, ["Resident", "Zoë / 2nd floor", "Zoé / 2nd floor", "2"]))
    assert len({*bodies, *people}) == 8
    assert all(re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name) for name in bodies + people)
    assert list(map(posture_name, ["sit_bend_neck", "lie", "unknown"])) == ["SITTING", "LAYING", "OTHER"]
