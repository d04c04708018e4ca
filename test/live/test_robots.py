"""What a robot's software sees: places in its own frame, people under /humans, and a pause."""

import math

import numpy as np
import pytest

from kinect_bridge.transforms import encode_transform
from kinect_monitor.simulator import Actor, simulate
from kinect_monitor.simulator.demo import CAMERA, PEOPLE, enroll_people
from robot_scene import drive_in
from scenes import as_csv, as_messages
from skeleton_core.wire.messages import SKELETONS, TRANSFORMS, build, header, time_of


def pause(probe, paused):
    assert probe.call("std_srvs/srv/SetBool", "pause", data=paused).success


def open_alerts(probe):
    return [alert.kind for message in probe.received["alerts/active"][-1:] for alert in message.alerts]


def test_a_robot_gets_a_goal_in_its_own_frame_and_a_pause_clears_nothing(probe):
    """The input is a simulated tracker's skeletons and TF, with no images."""
    _, joints, poses, block = drive_in()
    suite = probe.command("run", "--plain", "--fixed-frame", "odom", **{"alerts.sensor_lost_seconds": 100})
    probe.collect("postures", "alerts", "alerts/active", "alerts/pose", "paused", "/diagnostics")
    outlets = probe.advertise("skeletons_in", SKELETONS), probe.advertise("/tf", TRANSFORMS, 100)
    probe.wait_for(lambda: all(one.get_subscription_count() for one in outlets) and probe.received["paused"])
    frames = list(zip(poses, as_messages(block), strict=True))

    def drive(pose, skeletons):
        probe.send(
            "/tf", build(TRANSFORMS, [encode_transform(pose, header(time_of(skeletons), "odom"), "camera")])
        )
        probe.pause(0.01)
        probe.send("skeletons_in", skeletons)
        probe.pause(0.01)

    for frame in frames[:-10]:
        drive(*frame)
    probe.wait_for(lambda: probe.received["alerts/pose"] and probe.received["alerts"])
    (alert,), goal, trunk = (
        probe.received["alerts"],
        probe.received["alerts/pose"][-1],
        joints[:3, :2].mean(0),
    )
    assert (alert.kind, alert.position.header.frame_id, goal.header.frame_id) == ("lying", "odom", "odom")
    assert math.dist((alert.position.point.x, alert.position.point.y), trunk) < 0.3
    spot, turn = np.array([goal.pose.position.x, goal.pose.position.y]), goal.pose.orientation
    assert 0.35 < np.linalg.norm(joints[:, :2] - spot, axis=1).min() < 1.4
    assert 2 * math.atan2(turn.z, turn.w) == pytest.approx(math.atan2(*(trunk - spot)[::-1]), abs=0.25)

    pause(probe, True)
    probe.wait_for(
        lambda: open_alerts(probe) == ["lying", "sensor_lost"] and probe.received["paused"][-1].data
    )
    answered, spent = len(probe.received["postures"]), suite.cpu_seconds
    drive(*frames[-10])
    probe.pause(2)
    assert suite.cpu_seconds - spent < 0.2
    assert (len(probe.received["postures"]), outlets[0].get_subscription_count()) == (answered, 0)
    assert all("paused" in probe.status(node) for node in ("kinect_bridge", "posture_classifier"))
    notice = probe.received["alerts"][-1]
    assert not probe.call("kinect_monitor_msgs/srv/ClearAlert", "alerts/clear", id=notice.id).success

    pause(probe, False)
    probe.wait_for(lambda: all(one.get_subscription_count() for one in outlets))
    for pose, skeletons in frames[-9:]:
        skeletons.header.stamp.sec += 3600
        drive(pose, skeletons)
    probe.wait_for(lambda: len(probe.received["postures"]) > answered and len(probe.received["alerts"]) > 2)
    probe.wait_for(lambda: open_alerts(probe) == ["lying"])
    assert [(one.id, one.state) for one in probe.received["alerts"][1:]] == [
        (notice.id, "raised"),
        (notice.id, "cleared"),
    ]


def test_ros4hri_tools_see_a_named_walker_until_the_suite_is_paused(probe, tmp_path):
    messages = pytest.importorskip("hri_msgs.msg")
    from std_msgs.msg import String

    from skeleton_core.ros.bus import LATCHED

    enroll_people(tmp_path / "g.npz")
    actor = Actor(PEOPLE["Worker"], at=(5, 1)).stand(1).walk(*[(2, 1), (2, -1), (5, -1), (5, 1)] * 20)
    recording = as_csv(tmp_path / "laps.csv", simulate([actor], CAMERA, seed=5).block)
    options = ("--replay", recording, "--lossless", "--speed", 8, "--gallery", tmp_path / "g.npz")
    probe.command("run", "--plain", "--hri", "true", *options)
    seen, body = probe.received, f"{probe.get_namespace()[1:]}_b0"
    probe.collect("/tf")
    for kind, topic, qos in (
        (messages.IdsList, "bodies/tracked", 10),
        (messages.IdsMatch, "candidate_matches", 10),
        (messages.BodyPosture, f"bodies/{body}/posture", 10),
        (String, "persons/Worker/name", LATCHED),
    ):
        probe.create_subscription(kind, f"/humans/{topic}", seen[kind].append, qos)
    probe.wait_for(lambda: all(seen.values()))
    match = seen[messages.IdsMatch][0]
    assert (match.id1, match.id1_type, match.id2, match.id2_type) == (
        body,
        match.BODY,
        "Worker",
        match.PERSON,
    )
    assert (match.confidence > 0.5, seen[String][0].data) == (True, "Worker")
    assert seen[messages.IdsList][-1].ids == [body]
    assert seen[messages.BodyPosture][-1].posture == messages.BodyPosture.STANDING
    parents = {one.child_frame_id: one.header.frame_id for tf in seen["/tf"] for one in tf.transforms}
    assert parents[f"head_{body}"] == f"body_{body}"
    assert parents[f"body_{body}"].endswith("depth_optical_frame")

    pause(probe, True)
    probe.wait_for(lambda: not seen[messages.IdsList][-1].ids and not seen[messages.IdsMatch][-1].confidence)
