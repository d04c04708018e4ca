"""The suite carries on through silence, bad messages and restarts."""

import itertools
import signal
from dataclasses import replace

import numpy as np
import pytest

from kinect_monitor import NODE_NAMES
from scenes import as_messages, fall_scene
from skeleton_core.wire.messages import SKELETONS, header, time_of

FALL = as_messages(fall_scene(lying=3))
STANDING, ON_THE_FLOOR = 45, 120  # frames


def connect(probe, topic="skeletons_in"):
    """Repeat the first frame until it comes out of both ends."""
    probe.collect("alerts", "/diagnostics", "postures", "identities")  # found in this order
    probe.advertise(topic, SKELETONS)
    resume(probe, FALL[1], topic)


def resume(probe, message, topic="skeletons_in"):
    stamps = itertools.count(time_of(message), 1e-5)

    def answered():
        probe.send(topic, replace(message, header=header(next(stamps), "camera")))
        probe.pause(0.1)
        return probe.received["postures"] and probe.received["identities"]

    probe.pause(0.1)
    probe.received["postures"].clear()
    probe.received["identities"].clear()
    probe.wait_for(answered)


def feed(probe, messages, topic="skeletons_in"):
    for message in messages:
        try:
            send_and_await(probe, message, topic, timeout=2)
        except TimeoutError:  # one can be lost while the bridge changes over to the publisher's QoS
            send_and_await(probe, message, topic, timeout=30)
    probe.pause(0.2)


def send_and_await(probe, message, topic, timeout):
    probe.send(topic, message)
    probe.wait_for(lambda: time_of(probe.received["postures"][-1]) == time_of(message), timeout)


def changes(probe):
    return [(alert.kind, alert.state) for alert in probe.received["alerts"]]


def set_parameter(probe, name, value):
    from rclpy.parameter import Parameter

    parameters = [Parameter(name, value=value).to_parameter_msg()]
    service = "posture_classifier/set_parameters"
    return probe.call("rcl_interfaces/srv/SetParameters", service, parameters=parameters).results[0]


def test_labels_go_on_without_reliability_and_diagnostics_say_so(probe):
    probe.start_separately(("posture_classifier", "gait_identifier"))
    connect(probe, "skeletons")
    feed(probe, FALL[2:STANDING], "skeletons")
    assert probe.received["postures"][-1].bodies[0].label == "stand_straight"
    nodes = ("posture_classifier", "gait_identifier")

    def both_say_so():
        resume(probe, FALL[STANDING], "skeletons")
        return all("reliability" in probe.status(node) for node in nodes)

    probe.wait_for(both_say_so)


def test_reliability_goes_on_without_the_promised_images(probe):
    probe.command("run", "--node", "joint_reliability")
    probe.collect("reliability", "/diagnostics")

    def said_so():
        probe.send("skeletons", replace(FALL[1], has_color=True, has_depth=True))
        probe.pause(0.1)
        return "color/image" in probe.status("joint_reliability")

    probe.wait_for(said_so)
    latest = probe.received["reliability"][-1]
    assert np.isnan(latest.color).all()
    assert np.mean(latest.combined) > 0.5


def test_an_open_alert_survives_the_killing_of_every_node(probe):
    from skeleton_core.ros.bus import LATCHED

    patient = {"alerts.sensor_lost_seconds": 100}
    nodes = probe.start_separately(NODE_NAMES, **patient)
    connect(probe)
    feed(probe, FALL[2:ON_THE_FLOOR])
    assert changes(probe) == [("fall", "raised")]
    for offset, name in enumerate(NODE_NAMES):
        nodes[name].stop(signal.SIGKILL)
        probe.start_separately((name,), **patient)
        resume(probe, FALL[ON_THE_FLOOR + offset])
    probe.collect("alerts/active", qos=LATCHED)
    probe.wait_for(lambda: probe.received["alerts/active"])
    assert [alert.id for alert in probe.received["alerts/active"][-1].alerts] == [
        probe.received["alerts"][0].id
    ]
    feed(probe, FALL[ON_THE_FLOOR + len(NODE_NAMES) :])
    assert changes(probe) == [("fall", "raised"), ("fall", "cleared")]


def test_bad_messages_silence_and_new_thresholds(probe):
    suite = probe.command("run", "--plain")
    connect(probe)
    probe.send("skeletons_in", replace(FALL[2], positions=FALL[2].positions[:7]))
    probe.wait_for(lambda: "'positions' has 7 values" in probe.status("kinect_bridge"))
    probe.send("skeletons", replace(FALL[2], body_ids=np.arange(99)))
    probe.wait_for(lambda: "99 bodies" in probe.status("posture_classifier"))

    assert not set_parameter(probe, "alerts.sensor_lost_seconds", -1.0).successful
    assert not set_parameter(probe, "model", "another.npz").successful
    assert set_parameter(probe, "alerts.sensor_lost_seconds", 1).successful
    probe.wait_for(lambda: changes(probe) == [("sensor_lost", "raised")], timeout=3)
    assert set_parameter(probe, "alerts.sensor_lost_seconds", 60).successful
    feed(probe, FALL[2:ON_THE_FLOOR])
    assert changes(probe)[1:] == [("sensor_lost", "cleared"), ("fall", "raised")]

    for known in (True, False):
        answer = probe.call(
            "kinect_monitor_msgs/srv/ClearAlert", "alerts/clear", id=probe.received["alerts"][2].id
        )
        assert answer.success == known
    probe.wait_for(lambda: changes(probe)[-1] == ("fall", "cleared"))
    assert suite.stop() == 0


def test_two_cameras_in_two_namespaces_do_not_disturb_each_other(new_probe):
    hall, kitchen = new_probe(), new_probe()
    for room in (hall, kitchen):
        room.command("run", "--plain", **{"alerts.sensor_lost_seconds": 100})
    for room in (hall, kitchen):
        connect(room)
    feed(kitchen, FALL[2:STANDING])
    feed(hall, FALL[2:ON_THE_FLOOR])
    assert (changes(hall), changes(kitchen)) == ([("fall", "raised")], [])
    assert time_of(kitchen.received["postures"][-1]) == pytest.approx(time_of(FALL[STANDING - 1]))


def test_record_adds_an_example_that_training_can_read(probe, tmp_path):
    from kinect_monitor.inputs import Inputs

    probe.command("run", "--plain")
    connect(probe)
    manifest = tmp_path / "examples.csv"
    options = ("--subject", "s1", "--label", "at ease", "--manifest", manifest, "--seconds", 1, "--delay", 0)
    recorder = probe.command("record", *options)
    frames = itertools.count(2)

    def finished():
        probe.send("skeletons_in", replace(FALL[2], header=header(next(frames) / 30, "camera")))
        probe.pause(0.03)
        return not recorder.running

    probe.wait_for(finished)
    assert recorder.stop() == 0, recorder.output
    (clip,) = Inputs().clips(manifest)
    assert (clip.subject, clip.label) == ("s1", "at ease")
    assert 10 <= clip.block.row_count <= 31
    assert np.nanmean(clip.reliability.terms) > 0.8
