from pathlib import Path

import numpy as np
import pytest

from kinect_monitor.learning.shared_floor import share_floors
from skeleton_core.block import Block, floor_pose
from skeleton_core.clip import Clip
from skeleton_core.errors import InputError
from skeleton_core.results import Reliability
from skeleton_core.tables.clips import cut_clips
from skeleton_core.tables.manifest import ManifestRow


def recording(times, floor=None):
    joints = np.random.default_rng(0).uniform(1, 2, (len(times), 20, 3))
    return Block.create(times, joints, confidence=joints[..., 0] / 2, floor=floor)


def cut(block, frames_each, *spans):
    rows = [ManifestRow(Path("a.csv"), "s", "", *span, where="m.csv, line 2") for span in spans]
    return cut_clips(((part, Reliability.from_confidence(part)) for part in block.split(frames_each)), rows)


@pytest.mark.parametrize("frames_each", [1, 3, 100])
def test_clips_do_not_depend_on_block_size(frames_each):
    block = recording(np.arange(20))
    clips = cut(block, frames_each, (2, 9), (None, 3.5), (8, None))
    for clip, rows in zip(clips, (slice(2, 10), slice(4), slice(8, None)), strict=True):
        np.testing.assert_array_equal(clip.block.positions, block.positions[rows])
        np.testing.assert_array_equal(clip.reliability.combined, block.confidence[rows])
        assert not np.shares_memory(clip.reliability.combined, block.confidence)


@pytest.mark.parametrize("frames_each", [1, 100])
@pytest.mark.parametrize(("span", "cause"), [((2, 4), "occur twice"), ((40, 50), "between 0.00 and 9.00")])
def test_times_that_are_ambiguous_or_absent_are_refused_with_the_manifest_s_line(frames_each, span, cause):
    with pytest.raises(InputError, match=f"m.csv, line 2: .*{cause}"):
        cut(recording(np.arange(20) % 10), frames_each, span)


def test_each_camera_s_clips_share_a_tilt_and_one_without_a_floor_takes_the_commonest():
    floors = [floor_pose(1.5, np.radians(tilt), 0.1) for tilt in (1, 5, 9, 28, 32)]
    blocks = [recording([0, 1], floor) for floor in [*floors, None]]
    shared = share_floors([Clip(block, Reliability.from_confidence(block), "s") for block in blocks])
    for clip, tilt in zip(shared, (5, 5, 5, 30, 30, 5), strict=True):
        expected = floor_pose(0, np.radians(tilt), 0.1)[:, :3]
        np.testing.assert_allclose(clip.block.floor[-1, :, :3], expected, atol=1e-4)
