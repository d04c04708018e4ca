"""The paper's features: 60 joint coordinates at each of 26 instants of a cycle (section III)."""

import numpy as np

from gait_recognition.cycles.cycle import ANKLES, Cycle
from skeleton_core.arrays import Floats

FRAMES = 26  # the paper's 1,196 features are 46 coordinates in 26 frames


def joint_trajectories(cycle: Cycle) -> Floats:
    """(FRAMES * 60,) frame after frame, about the pelvis, from the left heel's strike.

    The paper normalises away the skeleton's growth in the image as it nears. Ours is in metres and does not
    grow, so only its position and heading are removed.
    """
    body = cycle.body
    channels = body.reshape(len(body), -1).T
    left, right = body[0, ANKLES, 0]
    phases = (np.arange(FRAMES) / FRAMES + (0.0 if left > right else 0.5)) % 1
    trajectories = np.full((FRAMES, len(channels)), np.nan)
    for index, channel in enumerate(channels):
        present = ~np.isnan(channel)
        if present.mean() > 0.5:
            trajectories[:, index] = np.interp(
                phases * cycle.times[-1], cycle.times[present], channel[present]
            )
    return trajectories.ravel()
