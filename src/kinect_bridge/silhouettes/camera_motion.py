"""Whether the camera has moved since the background was learnt."""

import math

import numpy as np

from kinect_bridge.silhouettes.background import UNSEEN
from kinect_bridge.silhouettes.view import View, tolerance
from skeleton_core.arrays import Floats

MOST_SHIFT, MOST_TURN = 0.02, math.radians(0.5)  # of a robot that stands still
MOST_CHANGED = 0.2  # of the image
SLIGHT = 0.12  # of the depth


def pose_moved(before: Floats, now: Floats) -> bool:
    change = np.abs(now - before)
    return bool(change[:, 3].max() > MOST_SHIFT or change[:, :3].max() > MOST_TURN)


def room_moved(view: View, background: Floats) -> bool:
    """People come well in front of the room. Only the camera takes much of it further, or a little nearer."""
    depth, room = view.depth[::7], background[::7]
    gap = np.where(room < UNSEEN, depth - room, np.nan)
    changed = (np.abs(gap) > tolerance(depth)) & (gap > -SLIGHT * depth)
    return bool(np.count_nonzero(changed) > MOST_CHANGED * np.count_nonzero(gap == gap))
