"""One gait cycle, and the axes of the body that walks it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeleton_core.arrays import Floats
from skeleton_core.geometry import chest, pelvis, unit
from skeleton_core.joints import Joint

KNEES = [Joint.KNEE_LEFT, Joint.KNEE_RIGHT]
ANKLES = [Joint.ANKLE_LEFT, Joint.ANKLE_RIGHT]


@dataclass(frozen=True, eq=False)
class Cycle:
    """Two steps, from heel strike to heel strike, as the tracker gave them."""

    times: Floats  # (T,) seconds from the cycle's start, increasing
    positions: Floats  # (T, J, 3) float32 metres in optical axes; hips, ankles and chest are never missing
    reliability: Floats  # (T, J) float32

    @property
    def centred(self) -> Floats:
        """(T, J, 3) joints about the pelvis."""
        points = self.positions.astype(float)
        centred: Floats = points - pelvis(points)[:, None]
        return centred

    @cached_property
    def axes(self) -> Floats:
        """(3, 3) rows that point forward, left and up.

        They come from the body alone, so they hold under an unknown floor and a camera that turns. Up is the
        body's long axis. Forward lies along the stride, on the side to which the knees bend: shoulders and
        hips cannot tell, because in a side view trackers turn them towards the camera.
        """
        joints = self.centred
        ankles = joints[:, ANKLES]
        up = unit(chest(joints).mean(axis=0) - ankles.mean(axis=(0, 1)))
        strides = ankles[:, 0] - ankles[:, 1]
        strides -= np.outer(strides @ up, up)
        strides -= 0.6 * strides.mean(axis=0)  # most of the stance's width, but not a swapped stride's length
        forward = np.linalg.eigh(strides.T @ strides)[1][:, -1]
        if np.nansum((joints[:, KNEES] - ankles / 2) @ forward) < 0:
            forward = -forward
        return np.array([forward, np.cross(up, forward), up])

    @property
    def body(self) -> Floats:
        """(T, J, 3) joints about the pelvis, in those axes."""
        return self.centred @ self.axes.T


@dataclass(frozen=True)
class Walk:
    """The cycles of one person in one recording."""

    person: str
    cycles: list[Cycle]
