"""What everything in a rendered room is made of: upright boxes and capsules, in the floor frame."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from skeleton_core.arrays import Floats

Span = tuple[float, float]
Place = tuple[float, float]
_NONE = np.zeros((0, 7))


class Shape(NamedTuple):
    """The solids of one thing at one moment."""

    boxes: Floats = _NONE  # (B, 7) centre, half of each side, heading in degrees
    capsules: Floats = _NONE  # (C, 7) one end, the other end, radius
    dark: bool = False  # it returns no light, as glass and black cloth do

    def placed(self, x: float, y: float, z: float, heading: float) -> "Shape":
        """Turned about the vertical through its origin, and then moved."""
        turn, boxes, capsules = turning(heading).T, self.boxes.copy(), self.capsules.copy()
        for points in (boxes[:, :3], capsules[:, :3], capsules[:, 3:6]):
            points[:] = points @ turn + (x, y, z)
        boxes[:, 6] += heading
        return Shape(boxes, capsules, self.dark)


NOTHING = Shape()


class Thing(Protocol):
    """Anything that can be filmed. One that keeps still should return the same object, to save drawing."""

    def shape(self, time: float) -> Shape: ...


def boxes(*spans: Sequence[Span]) -> Floats:
    """(B, 7) boxes, each given by its extent along x, y and z."""
    ends = np.array(spans, float)
    return np.column_stack([ends.mean(axis=2), np.ptp(ends, axis=2) / 2, np.zeros(len(ends))])


def turning(heading: float) -> Floats:
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
