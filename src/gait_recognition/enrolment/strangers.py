"""Synthetic strangers: an enrolled person's own cycles, walked by a body of another build.

They show how far from the enrolled people somebody else would be, without anybody else's gait.
"""

import numpy as np

from gait_recognition.cycles.cycle import Cycle
from skeleton_core.arrays import Floats
from skeleton_core.joints import BONES, JOINT_COUNT, MIRRORED

# Standard deviations among adults, roughly.
STATURE, PROPORTION, SWING, CADENCE = 0.05, 0.04, 0.15, 0.07  # shares
POSTURE = 0.01  # metres


def rebuilt(cycle: Cycle, rng: np.random.Generator) -> Cycle:
    growths = rng.normal(0, STATURE) + _symmetric(rng.normal(0, PROPORTION, JOINT_COUNT))
    swings = _symmetric(rng.normal(0, SWING, JOINT_COUNT))
    shifts = rng.normal(0, POSTURE, (JOINT_COUNT, 3))
    # Changes add up along each limb. A missing joint counts as lying at the pelvis.
    changes = np.zeros(cycle.positions.shape)
    offsets = np.nan_to_num(cycle.centred)
    for parent, child in BONES:
        bone = offsets[:, child] - offsets[:, parent]
        stretch = bone * growths[child] + (bone - bone.mean(axis=0)) * swings[child]
        changes[:, child] = changes[:, parent] + stretch + shifts[child]
    return Cycle(cycle.times * (1 + rng.normal(0, CADENCE)), cycle.positions + changes, cycle.reliability)


def _symmetric(values: Floats) -> Floats:
    alike: Floats = values[np.minimum(np.arange(JOINT_COUNT), MIRRORED)]
    return alike
