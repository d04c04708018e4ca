"""Alerts as a user's program meets them."""

import json
import signal
import subprocess
from itertools import chain

import numpy as np
import polars as pl
import pytest

from bench.datasets import urfall
from bench.drivers import kinect_ros2
from bench.falls import held, in_the_dark
from kinect_monitor import NODE_NAMES
from kinect_monitor.analysis.recording import analyze_recording
from kinect_monitor.inputs import Inputs
from scenes import as_csv, fall_scene
from skeleton_core.wire.bags import write_bag
from skeleton_core.wire.messages import time_of

SERVICES = "kinect_monitor_msgs/srv/"


def test_testing_snoozing_and_a_journal_that_survives_a_kill(probe, tmp_path):
    from bench.ros_tools import COMMAND

    on_the_floor = as_csv(tmp_path / "fall.csv", fall_scene().frames(0, 120))
    suite = probe.command("run", "--plain", "--replay", on_the_floor, "--speed", 4, await_subscribers=4)
    probe.collect("alerts", "alerts/pose", "/diagnostics")
    alerts = probe.received["alerts"]
    probe.wait_for(lambda: probe.count_publishers(probe.resolve_topic_name("alerts")))
    assert not probe.call(SERVICES + "SnoozeAlerts", "alerts/snooze", seconds=60.0, kinds=["fire"]).success
    assert "fall for 60 s" in probe.call(SERVICES + "SnoozeAlerts", "alerts/snooze", seconds=60.0).message
    probe.wait_for(lambda: "snoozed: fall" in probe.status("posture_classifier"))
    test = probe.call(SERVICES + "TestAlert", "alerts/test")
    probe.collect("skeletons")
    probe.wait_for(lambda: "has ended" in suite.output)
    assert [alert.id for alert in alerts] == [test.id]
    assert probe.received["alerts/pose"] == []

    probe.call(SERVICES + "SnoozeAlerts", "alerts/snooze", seconds=0.0)
    probe.call(SERVICES + "ClearAlert", "alerts/clear", id=test.id)
    probe.wait_for(lambda: len(alerts) == 3 and probe.received["alerts/pose"])
    fall, room = alerts[1], probe.get_namespace()
    assert (fall.kind, fall.camera, fall.position.header.frame_id) == ("fall", room, f"{room[1:]}/floor")
    assert (fall.position.point.x, fall.position.point.y) == pytest.approx((3, -0.9), abs=0.4)
    suite.stop(signal.SIGKILL)
    journal = json.loads(subprocess.check_output([COMMAND, "alerts", "--json"]))
    assert [(entry["kind"], entry["reason"]) for entry in journal] == [
        ("test", None), ("fall", None), ("test", "acknowledged"),
    ]  # fmt: skip


@pytest.fixture
def real_fall_in_the_dark():
    frames = in_the_dark(urfall.recordings("design")[0].images())
    frames += held(frames, 30)
    return list(kinect_ros2(np.arange(len(frames)) / urfall.RATE, frames))


@pytest.mark.real_data
def test_a_real_fall_in_the_dark_goes_live_through_four_nodes(probe, real_fall_in_the_dark):
    probe.start_separately(NODE_NAMES, patience=5.0)
    probe.collect("alerts", "postures", "identities", "/diagnostics")
    seen = probe.received

    def show(entries):
        for topic, _, message in entries:
            probe.send(topic, message)

    probe.wait_for(
        lambda: (
            show(real_fall_in_the_dark[0]) or probe.pause(0.1) or (seen["postures"] and seen["identities"])
        )
    )
    for entries in real_fall_in_the_dark[1:]:
        show(entries)
        probe.pause(1 / urfall.RATE)
    probe.wait_for(lambda: "fall" in [alert.kind for alert in seen["alerts"]], timeout=5)


@pytest.mark.real_data
def test_its_lossless_replay_equals_analyze(probe, tmp_path, real_fall_in_the_dark):
    write_bag(bag := tmp_path / "bag", chain.from_iterable(real_fall_in_the_dark))
    probe.start_separately(NODE_NAMES, "--replay", bag, "--lossless", "--speed", 1000, await_subscribers=4)
    probe.collect("alerts", "/diagnostics")
    probe.wait_for(lambda: all(map(probe.status, NODE_NAMES)))
    probe.collect("skeletons")
    skeletons = probe.received["skeletons"]
    probe.wait_for(lambda: skeletons and skeletons[-1].ends_recording, timeout=60)
    probe.pause(0.3)
    analyze_recording(bag, tmp_path, Inputs())
    (offline,), (live,) = pl.read_csv(tmp_path / "alerts.csv").to_dicts(), probe.received["alerts"]
    assert (live.kind, live.body_id, time_of(live)) == (
        "fall",
        offline["body_id"],
        pytest.approx(offline["raised"], abs=1e-4),
    )
    assert (live.position.point.x, live.position.point.y) == pytest.approx(
        (offline["x"], offline["y"]), abs=1e-3
    )
