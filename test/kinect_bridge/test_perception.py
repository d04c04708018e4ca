from contextlib import suppress
from dataclasses import replace

import pytest

from bench.datasets import hepach
from kinect_bridge.perception import Perception
from kinect_bridge.settings import BridgeSettings
from kinect_monitor.simulator import Actor, Camera, render, simulate
from skeleton_core.block import Block
from skeleton_core.errors import InputError
from skeleton_core.settings import updated


def seen(perception, times, frames):
    return [
        perception.process(replace(Block.create([time], []), images=[images]), untracked=True)
        for time, images in zip(times, frames, strict=True)
    ]


def test_depth_still_finds_people_when_the_tracker_cannot_start(tmp_path):
    settings = updated(BridgeSettings(), {"tracker.weights": str(tmp_path)})
    film = render(simulate(Actor(at=(5, 2)).walk((3, 0)), Camera(height=2, tilt=20, rate=10)))
    with pytest.raises(InputError):
        seen(Perception(settings), film.times, film)
    last = seen(Perception(settings, lambda: suppress(InputError)), film.times, film)[-1]
    assert (last.row_count, len(last.silhouettes[0].body_ids)) == (0, 1)


@pytest.mark.real_data
def test_new_settings_reach_a_running_tracker():
    clip, counts = hepach.recordings()[0], []
    for changes in ({}, {"tracker.min_score": 0.99}):
        perception = Perception(BridgeSettings())
        seen(perception, clip.times[:1], clip.images[:1])
        perception.settings = updated(perception.settings, changes)
        counts.append(sum(block.row_count for block in seen(perception, clip.times[1:], clip.images[1:])))
    assert counts[1] < counts[0]
