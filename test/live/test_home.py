"""Against a real Mosquitto."""

import os
import signal
import subprocess
import time
from contextlib import ExitStack, closing
from unittest.mock import Mock

import psutil
import pytest

from bench.home import MOSQUITTO, Mosquitto, Subscriber, wait_until
from kinect_monitor.home.broker import Broker
from kinect_monitor.home.courier import Courier
from kinect_monitor.simulator import Actor, Camera, simulate
from posture_reliability.alerts.journal import Journal
from posture_reliability.alerts.settings import AlertSettings
from scenes import as_csv, as_messages, fall_scene
from skeleton_core.wire.messages import MOBILITY, build, header, stamp

PASSWORD = "open sesame"


@pytest.fixture
def broker(nodes_may_start, tmp_path):
    """Its guarded port wants TLS and a password."""
    if not MOSQUITTO:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the package mosquitto")
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
    certify += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem"
    for command in (certify.split(), ["mosquitto_passwd", "-c", "-b", "users", "ada", PASSWORD]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "password").touch(0o600)
    (tmp_path / "password").write_text(PASSWORD + "\n")
    files = {"certfile": "ca.pem", "keyfile": "key.pem", "password_file": "users"}
    broker = Mosquitto(tmp_path, *(f"{setting} {tmp_path / name}" for setting, name in files.items()))
    broker.untrusting_url = f"mqtts://ada@127.0.0.1:{broker.guarded_port}?password_file={tmp_path}/password"
    broker.guarded_url = f"{broker.untrusting_url}&ca_file={tmp_path}/ca.pem"
    yield broker
    broker.kill()


@pytest.fixture
def family(broker):
    with closing(Subscriber(broker)) as family:
        yield family


def courier(url, desk=None):
    return closing(Courier(Broker.from_url(url), "/", "", AlertSettings(), desk or Mock()))


def test_a_wrong_password_and_an_unknown_certificate_are_named(broker, family, tmp_path):
    (tmp_path / "password").write_text("barley")
    for url, cause in ((broker.guarded_url, "check the user"), (broker.untrusting_url, "certificate")):
        with courier(url) as ours:
            (problem,) = wait_until(lambda: ours.problems)
        assert cause in problem and "barley" not in problem
    assert not family.payloads("/availability")


def test_a_retained_or_malformed_command_does_nothing(broker, family):
    def press(payload, **options):
        family.client.publish("kinect_monitor/camera/command", payload, **options)

    press("snooze", retain=True)
    family.catch_up()
    with courier(broker.url, desk := Mock()):
        wait_until(lambda: family.payloads("kinect_monitor/camera/availability"))
        press("snooze", retain=True)
        press(b"\xff" * 100_000)
        press("test")
        wait_until(lambda: desk.mock_calls)
    assert [call[0] for call in desk.mock_calls] == ["test"]
    wait_until(lambda: family.payloads("/availability") == [b"online", b"offline"])


def test_a_fall_outlives_the_broker_and_our_node(probe, broker, family):
    def start():
        return probe.command("run", "--node", "mqtt_publisher", "--mqtt", broker.guarded_url)

    def show(until):
        while not until():
            probe.send("skeletons", frames.pop(0))
            probe.pause(0.03)

    node, _ = start(), probe.command("run", "--node", "posture_classifier", patience=0.01)
    probe.collect("alerts")
    scene = simulate(Actor().stand(2).fall().wait(2).get_up().stand(3), Camera(rate=15))
    frames, room = as_messages(scene.block_with_floor), f"kinect_monitor{probe.get_namespace()}"
    probe.wait_for(
        lambda: probe.send("skeletons", frames[0]) or probe.pause(0.1) or family.state.get("problem") is False
    )
    names = probe.call("rcl_interfaces/srv/ListParameters", "mqtt_publisher/list_parameters").result.names
    values = probe.call("rcl_interfaces/srv/GetParameters", "mqtt_publisher/get_parameters", names=names)
    process = psutil.Process(node.process.pid)
    assert PASSWORD not in str([values, process.cmdline(), process.environ()])
    walk = (header(1, ""), "walk", 1, "Ada", "skeleton", stamp(0), stamp(1), 3.0, 2.4, 0.8, 100.0, 1.0)
    probe.wait_for(
        lambda: probe.send("mobility", build(MOBILITY, *walk)) or len(family.payloads("/walk")) > 1
    )
    show(until=lambda: family.alerts)

    broker.kill()
    show(until=lambda: len(probe.received["alerts"]) == 2)
    node.stop(signal.SIGKILL)
    test = probe.call("kinect_monitor_msgs/srv/TestAlert", "alerts/test")
    Journal().forget("Ada")
    broker.start()
    family.catch_up()
    theirs = {one.topic for one in family.heard if b"Ada" in one.payload}
    again = start()
    probe.wait_for(lambda: family.alerts[-1]["id"] == test.id and "test" in family.state["message"])
    changes = list(dict.fromkeys((one["kind"], one["reason"]) for one in family.alerts))
    assert changes == [("fall", None), ("fall", "recovered"), ("test", None)]
    assert "has fallen" in family.state["message"]
    assert [family.payloads(topic)[-1] for topic in theirs] == [b"", b""]

    probe.wait_for(
        lambda: family.client.publish(f"{room}/command", "acknowledge") and family.alerts[-1]["reason"]
    )
    assert family.alerts[-1]["reason"] == "acknowledged"
    probe.wait_for(lambda: not family.state["attention"])
    assert PASSWORD not in node.output + again.output
    again.stop(signal.SIGKILL)
    wait_until(lambda: family.payloads(f"{room}/availability")[-1] == b"offline", timeout=2)


def test_a_stuck_broker_delays_no_frame_and_gets_the_fall_later(probe, broker, family, tmp_path):
    recording = as_csv(tmp_path / "fall.csv", (scene := fall_scene(lying=1.0)))
    options = ("--replay", recording, "--lossless", "--speed", 10, "--mqtt", broker.url)
    probe.command("run", "--plain", *options, await_subscribers=4, start_delay=0.5)
    probe.collect("postures")
    probe.wait_for(lambda: family.state)
    with ExitStack() as stack:
        stack.callback(broker.process.send_signal, signal.SIGCONT)
        broker.process.send_signal(signal.SIGSTOP)
        probe.collect("skeletons")
        probe.wait_for(lambda: probe.received["postures"])
        began = time.monotonic()
        probe.wait_for(lambda: len(probe.received["postures"]) == scene.frame_count)
        assert time.monotonic() - began < 4
    probe.wait_for(lambda: len(family.alerts) == 2)
    assert all(one["replay"] and one["message"].startswith("REPLAY") for one in family.alerts)

    command = f"kinect_monitor{probe.get_namespace()}/command"
    family.client.publish(command, "snooze")
    probe.wait_for(lambda: family.state["snoozed"])
    family.client.publish(command, "test")
    probe.wait_for(lambda: family.alerts[-1]["kind"] == "test")
    broker.kill()
    probe.call("kinect_monitor_msgs/srv/ClearAlert", "alerts/clear", id=family.alerts[-1]["id"])
    broker.start()
    probe.wait_for(lambda: family.alerts[-1]["reason"] == "acknowledged")


def test_without_mqtt_nothing_opens_a_connection(probe):
    suite = probe.command("run", "--plain")
    probe.collect("/diagnostics")
    probe.wait_for(lambda: probe.status("posture_classifier"))
    assert psutil.Process(suite.process.pid).net_connections("tcp") == []
