"""One tilt for all the examples that one camera recorded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinect_bridge.floor.plane import Plane
from skeleton_core.arrays import Floats
from skeleton_core.clip import Clip
from skeleton_core.geometry import unit

_SAME_CAMERA = np.cos(np.radians(10))
_ROUNDS = 5
_MAX_ESTIMATES = 1000


def share_floors(clips: Sequence[Clip]) -> list[Clip]:
    """Give clips with like floors their mean tilt, and a clip without a floor the commonest.

    A few seconds of one person give a floor that is several degrees off, by the way they stand. A stream's
    floor settles, so a model should not learn that error, nor be judged on it.
    """
    known = np.array([clip.block.floor_known[-1] for clip in clips])
    if not known.any():
        return list(clips)
    ups = np.array([clip.block.floor[-1, 2, :3] for clip in clips], np.float32)
    estimates = np.random.default_rng(0).permutation(ups[known])[:_MAX_ESTIMATES]
    for _ in range(_ROUNDS):  # mean shift, which keeps cameras of clearly different tilt apart
        neighbours = ups[known] @ estimates.T > _SAME_CAMERA
        ups[known] = unit(neighbours @ estimates + 1e-3 * ups[known])  # one with no neighbours stays
    ups[~known] = ups[known][neighbours.sum(axis=1).argmax()]
    return [_tilted(clip, up) for clip, up in zip(clips, ups, strict=True)]


def _tilted(clip: Clip, up: Floats) -> Clip:
    floor = clip.block.floor
    pose = Plane(up, floor[-1, 2, 3]).pose()
    return replace(clip, block=replace(clip.block, floor=np.broadcast_to(pose, floor.shape)))
