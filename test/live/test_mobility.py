"""The gait node tells of the same walks and rises as `analyze`, by day and in the dark."""

from dataclasses import replace

import numpy as np
import polars as pl

from kinect_bridge.silhouettes.stage import SilhouetteFinder
from kinect_monitor import NODE_NAMES
from kinect_monitor.analysis.recording import analyze_recording
from kinect_monitor.inputs import Inputs
from kinect_monitor.simulator import Actor, Camera, render, simulate
from skeleton_core.wire.bags import write_bag
from skeleton_core.wire.silhouettes import encode_silhouettes
from skeleton_core.wire.skeletons import Frame, encode_skeletons

FIGURES = ("duration", "distance", "speed", "cadence", "stride_length")


def evening(path):
    """Someone rises and crosses the room, and comes back once the light is off."""
    actor = Actor(at=(2.8, -0.8)).leave().wait(1).enter().sit(2).stand(1).walk((5, 1.2)).stand(2)
    lights_off = actor.time
    scene = simulate(actor.walk((2.6, -0.8)), Camera(height=2, tilt=20, rate=15))
    block = scene.block_with_floor.rows(scene.block.row_times < lights_off)
    block = replace(SilhouetteFinder().process(replace(block, images=render(scene))), images=None)
    messages = []
    for frame in (Frame(single, "camera") for single in block.split(1)):
        messages.append(
            ("/silhouettes", frame.stamp, encode_silhouettes(frame.header, *frame.block.silhouettes))
        )
        messages.append(("/skeletons", frame.stamp, encode_skeletons(frame)))
    write_bag(path, messages)
    return path


def test_lossless_replay_equals_offline(probe, tmp_path):
    recording = evening(tmp_path / "evening")
    analyze_recording(recording, tmp_path / "out", Inputs())
    table = pl.read_csv(tmp_path / "out/mobility.csv")
    expected = [("rise", "skeleton"), ("walk", "skeleton"), ("walk", "silhouette")]
    assert table.select("kind", "seen_as").rows() == expected

    options = ("--replay", recording, "--lossless", "--speed", 1000)
    probe.start_separately(NODE_NAMES, *options, await_subscribers=4, start_delay=0.2)
    probe.collect("mobility", "/diagnostics")
    probe.wait_for(lambda: all(map(probe.status, NODE_NAMES)))
    probe.collect("skeletons")
    told = probe.received["mobility"]
    probe.wait_for(lambda: len(told) == len(table))
    assert [(one.kind, one.seen_as, one.body_id) for one in told] == table[
        "kind", "seen_as", "body_id"
    ].rows()
    live = [
        [one.start.sec + one.start.nanosec / 1e9, *(getattr(one, name) for name in FIGURES)] for one in told
    ]
    np.testing.assert_allclose(live, table["start", *FIGURES].to_numpy(), atol=1e-3)
