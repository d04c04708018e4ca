"""Replays through real processes give a subscriber what offline analysis gives."""

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from bench.datasets import kgbd, utkinect
from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.collection import recorded_cycles
from gait_recognition.enrolment.gallery import Gallery
from kinect_monitor import NODE_NAMES, examples
from kinect_monitor.cli import main
from kinect_monitor.simulator import Actor, Person, simulate
from kinect_monitor.simulator.demo import CAMERA, demo_scene, enroll_people
from scenes import as_csv, fall_scene
from skeleton_core.block import Block
from skeleton_core.joints import JOINT_NAMES
from skeleton_core.wire.bags import write_bag
from skeleton_core.wire.messages import deserialize, time_of
from skeleton_core.wire.topics import TYPES

OUTPUTS = ("skeletons", "reliability", "postures", "identities")
GATED = {"await_subscribers": 4, "start_delay": 0.2}


def open_gate(probe, *topics):
    """Subscribe to `skeletons` last, once every node has found the other subscriptions."""
    probe.collect(*topics, "/diagnostics", qos=5000)
    probe.wait_for(lambda: all(map(probe.status, NODE_NAMES)))
    probe.collect("skeletons", qos=5000)


def play(probe, recording, *options, separately=True):
    options = ("--replay", recording, "--lossless", "--speed", 1000, *options)
    if separately:
        probe.start_separately(NODE_NAMES, *options, **GATED)
    else:
        probe.command("run", "--plain", *options, **GATED)
    open_gate(probe, *OUTPUTS[1:], "alerts", "markers", "/tf")
    seen = probe.received
    probe.wait_for(
        lambda: (
            seen["skeletons"]
            and seen["skeletons"][-1].ends_recording
            and len({len(seen[topic]) for topic in OUTPUTS}) == 1
        ),
        timeout=90,
    )
    probe.pause(0.3)
    return seen


def analyze(recording, out, *options):
    result = CliRunner().invoke(main, list(map(str, ["analyze", recording, "--out", out, *options])))
    assert result.exit_code == 0, result.output
    return pl.read_csv(out / "frames.csv", infer_schema_length=None), pl.read_csv(out / "alerts.csv")


def bodies(messages):
    return [body for message in messages for body in message.bodies]


def assert_same(seen, frames, alerts):
    postures = bodies(seen["postures"])
    assert [body.label for body in postures] == frames["label"].to_list()
    assert [body.reba for body in postures] == frames["reba"].fill_null(0).to_list()
    assert [body.person or None for body in bodies(seen["identities"])] == frames["person"].to_list()
    combined = np.concatenate([message.combined for message in seen["reliability"]]).reshape(-1, 20)
    np.testing.assert_allclose(
        combined, frames.select(f"{name}_reliability" for name in JOINT_NAMES), atol=6e-3
    )
    raised = [alert for alert in seen["alerts"] if alert.state == "raised"]
    alerts = alerts.sort("raised")
    assert [(alert.kind, alert.message) for alert in raised] == alerts.select("kind", "message").rows()
    assert [time_of(alert) for alert in raised] == pytest.approx(alerts["raised"].to_list(), abs=1e-3)


def test_four_processes_equal_offline_on_a_simulated_recording(probe, tmp_path):
    enroll_people(gallery := tmp_path / "gallery.npz")
    recording = as_csv(tmp_path / "scene.csv", demo_scene().block)
    seen = play(probe, recording, "--gallery", gallery)
    assert_same(seen, *analyze(recording, tmp_path / "out", "--gallery", gallery))
    assert {(alert.kind, alert.person) for alert in seen["alerts"]} == {
        ("bad_posture", "Worker"), ("fall", "Resident"), ("lying", "Resident"),
    }  # fmt: skip
    floor = f"{probe.get_namespace()[1:]}/floor"
    assert seen["/tf"][-1].transforms[0].child_frame_id == floor
    _, bones, caption, *_ = seen["markers"][-1].markers
    assert (bones.header.frame_id, len(bones.points), len(bones.colors)) == (floor, 38, 38)
    assert caption.text == "Worker\nsit_straight"
    for program in probe.programs:
        assert program.stop() == 0
        assert "Traceback" not in program.output


@pytest.mark.real_data
def test_four_processes_equal_offline_on_utkinect(probe, tmp_path):
    take = utkinect.recordings()[0]
    recording = as_csv(tmp_path / "take.csv", take.block)
    frames, alerts = analyze(recording, tmp_path / "out")
    assert_same(play(probe, recording), frames, alerts)
    spans = {interval.label: interval for interval in take.intervals}

    def labels(start, end):
        return frames.filter(pl.col("time").is_between(start, end))["label"]

    assert labels(*spans["walk"][1:]).mode()[0] == "stand_straight"
    assert labels(spans["sitDown"].end - 0.3, spans["standUp"].start).mode()[0].startswith("sit")
    assert {"stand_bend_back", "stand_bend_extend", "crouch"} & set(labels(*spans["pickUp"][1:]))


@pytest.mark.real_data
def test_five_real_people_are_named_live_and_offline(probe, tmp_path):
    clips = kgbd.clips(slice(5))
    held_out = {clip.subject: clip for clip in clips}
    walks = [
        Walk(clip.subject, recorded_cycles([(clip.block, clip.reliability)], clip.recording))
        for clip in clips
        if clip is not held_out[clip.subject]
    ]
    Gallery(gallery := tmp_path / "gallery.npz").enroll(walks)
    positions = [clip.block.positions for clip in held_out.values()]
    body_ids = np.repeat(range(5), list(map(len, positions)))
    one_by_one = Block.create(np.arange(len(body_ids)) / 30, np.concatenate(positions), body_ids=body_ids)
    recording = as_csv(tmp_path / "walks.csv", one_by_one)
    seen = play(probe, recording, "--gallery", gallery, separately=False)
    assert_same(seen, *analyze(recording, tmp_path / "out", "--gallery", gallery))
    named = {(body.body_id, body.person) for body in bodies(seen["identities"]) if body.person}
    assert named == set(enumerate(held_out))


def test_recorded_outputs_replay_through_the_nodes_again(new_probe, tmp_path):
    from rclpy.serialization import serialize_message

    first = play(new_probe(), as_csv(tmp_path / "fall.csv", fall_scene()), separately=False)
    entries = [
        (f"/hall/{topic}", time_of(message), deserialize(serialize_message(message), TYPES[topic]))
        for topic in (*OUTPUTS, "alerts")
        for message in first[topic]
    ]
    write_bag(tmp_path / "bag", sorted(entries, key=lambda entry: entry[1]))
    second = play(new_probe(), tmp_path / "bag", separately=False)
    assert [alert.state for alert in first["alerts"]] == ["raised", "cleared"]
    for alert in (*first["alerts"], *second["alerts"]):  # the two rooms differ in name alone
        alert.camera = alert.position.header.frame_id = ""
    assert second["alerts"] == first["alerts"]
    assert_same(second, *analyze(tmp_path / "bag", tmp_path / "out"))


def test_a_trained_model_gives_the_same_actions_live_and_offline(probe, tmp_path):
    examples.main([str(tmp_path)], standalone_mode=False)
    model = tmp_path / "lifts.npz"
    main(["train", "action", str(tmp_path / "lifts.csv"), "--out", str(model)], standalone_mode=False)
    actor = Actor(Person.random(40)).stand(3).crouch(0.3).stand(5).bend(0.3, 70).stand(0.5)
    recording = as_csv(tmp_path / "shift.csv", simulate(actor, CAMERA, seed=9).block)
    probe.collect("actions")
    live = play(probe, recording, "--action-model", model, separately=False)["actions"]
    analyze(recording, tmp_path / "out", "--action-model", model)
    offline = pl.read_csv(tmp_path / "out/actions.csv")["label"].to_list()
    assert [action.label for action in live] == offline == ["lift_safely", "lift_stooping"]


def test_a_looping_replay_raises_and_clears_on_every_pass(probe, tmp_path):
    recording = as_csv(tmp_path / "fall.csv", fall_scene().frames(0, 150))  # ends on the floor
    probe.command("run", "--replay", recording, "--loop", "--lossless", "--speed", 1000, **GATED)
    open_gate(probe, "alerts")
    probe.wait_for(lambda: len(probe.received["alerts"]) >= 6)
    assert [alert.state for alert in probe.received["alerts"][:6]] == ["raised", "cleared"] * 3


def test_the_end_of_a_recording_is_not_a_lost_sensor(probe, tmp_path):
    recording = as_csv(tmp_path / "still.csv", fall_scene().frames(0, 15))
    suite = probe.command(
        "run", "--plain", "--replay", recording, **GATED, **{"alerts.sensor_lost_seconds": 1}
    )
    open_gate(probe, "alerts")
    probe.wait_for(lambda: "has ended" in suite.output)
    probe.pause(1.5)
    assert (len(probe.received["skeletons"]), probe.received["alerts"]) == (15, [])


def test_run_tells_what_happens_and_exits_at_the_end(probe, tmp_path):
    suite = probe.command("run", "--replay", as_csv(tmp_path / "fall.csv", fall_scene()), "--speed", 8)
    probe.wait_for(lambda: not suite.running)
    assert suite.stop() == 0
    assert "stand_straight" in suite.output
    assert "ALERT fall" in suite.output


@pytest.mark.parametrize(
    ("options", "parameters", "cause"),
    [
        (["--replay", "absent.csv"], {}, "absent.csv does not exist"),
        ([], {"floor.tilt": 200}, "floor.tilt"),
        (["--lossless"], {}, "only with a replay"),
    ],
)
def test_a_bad_start_gives_one_line(probe, options, parameters, cause):
    suite = probe.command("run", *options, **parameters)
    probe.wait_for(lambda: not suite.running)
    assert suite.stop() == 1
    assert cause in suite.output
    assert len(suite.output.splitlines()) == 1
