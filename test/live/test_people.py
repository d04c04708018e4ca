"""Enrolling, listing and forgetting through ROS."""

from gait_recognition.enrolment.gallery import Gallery
from kinect_monitor.simulator import Actor, simulate
from kinect_monitor.simulator.demo import CAMERA, PEOPLE, enroll_people
from scenes import as_csv

NAME = "Zoë / 2nd floor"


def start(probe, tmp_path):
    actor = Actor(PEOPLE["Worker"], at=(5, 1)).stand(1).walk(*[(2, 1), (2, -1), (5, -1), (5, 1)] * 30)
    recording = as_csv(tmp_path / "laps.csv", simulate([actor], CAMERA, seed=5).block)
    probe.collect("identities")
    options = ("--replay", recording, "--loop", "--lossless", "--speed", 15, "--gallery", tmp_path / "g.npz")
    probe.command("run", "--plain", *options)
    probe.wait_for(lambda: probe.received["identities"])


def named(probe):
    return [body.person for body in probe.received["identities"][-1].bodies]


def enroll(probe, on_feedback=lambda feedback: None, cancel=False, **goal):
    from kinect_monitor_msgs.action import Enroll
    from rclpy.action import ActionClient

    client = ActionClient(probe, Enroll, "people/enroll")
    probe.wait_for(client.server_is_ready)
    probe.call("kinect_monitor_msgs/srv/ListPeople", "people/list")  # so that the server has found us too
    accepted = client.send_goal_async(Enroll.Goal(**goal), lambda sent: on_feedback(sent.feedback.message))
    probe.wait_for(accepted.done)
    if cancel:
        accepted.result().cancel_goal_async()
    finished = accepted.result().get_result_async()
    probe.wait_for(finished.done)
    client.destroy()
    return finished.result().result


def test_live_enrolment_names_the_walker_until_they_are_forgotten(probe, tmp_path):
    start(probe, tmp_path)
    assert named(probe) == [""]
    assert "Time ran out" in enroll(probe, name=NAME, cycles=1000, timeout=0.5).message
    assert "Cancelled" in enroll(probe, name=NAME, cycles=1000, cancel=True).message
    assert "no name" in enroll(probe, name=" ").message
    assert not (tmp_path / "g.npz").exists()

    feedback = []
    assert enroll(probe, feedback.append, name=NAME).success
    assert "4 of 10 cycles" in feedback
    people = probe.call("kinect_monitor_msgs/srv/ListPeople", "people/list")
    assert (people.names, list(people.cycles)) == ([NAME], [10])
    probe.wait_for(lambda: named(probe) == [NAME])

    for enrolled in (True, False):
        assert (
            probe.call("kinect_monitor_msgs/srv/ForgetPerson", "people/forget", name=NAME).success == enrolled
        )
    probe.wait_for(lambda: named(probe) == [""])
    assert Gallery(tmp_path / "g.npz").people() == []

    enroll_people(tmp_path / "g.npz")  # another process changes the gallery
    probe.wait_for(lambda: named(probe) == ["Worker"])


def test_a_damaged_gallery_is_reported_and_stops_nothing(probe, tmp_path):
    (tmp_path / "g.npz").write_text("half a file")
    probe.collect("/diagnostics")
    start(probe, tmp_path)
    probe.wait_for(lambda: "g.npz is damaged" in probe.status("gait_identifier"))
    assert named(probe) == [""]
