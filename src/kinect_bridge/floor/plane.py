"""A floor as the camera sees it."""

import math
from typing import NamedTuple

from skeleton_core.arrays import Bools, Floats
from skeleton_core.block import floor_pose

# How far a camera may be from its stated mounting. Walls, ceilings and lying people fall outside.
LEAST_TILT, MOST_TILT, MOST_ROLL = math.radians(-25), math.radians(60), math.radians(25)


class Plane(NamedTuple):
    """A level surface under the lens."""

    up: Floats  # (3,) unit normal in optical axes
    height: float  # of the lens

    def heights(self, points: Floats) -> Floats:
        return points @ self.up + self.height

    def turned(self, turn: Floats) -> "Plane":
        """The same surface after the camera has turned, by a (3, 3) rotation from its old axes to its new."""
        return Plane(turn @ self.up, self.height)

    def pose(self) -> Floats:
        x, y, z = self.up.tolist()
        return floor_pose(self.height, math.atan2(-z, math.hypot(x, y)), math.atan2(-x, -y))


def could_be_up(directions: Floats, mounting: Floats) -> Bools:
    """Whether each (..., 3) unit vector may be the vertical, given the (3, 4) pose that is expected."""
    back, left, up = (directions @ mounting[:, :3].T * (-1, 1, 1)).T
    plausible: Bools = (
        (back > math.sin(LEAST_TILT)) & (back < math.sin(MOST_TILT)) & (abs(left) < up * math.tan(MOST_ROLL))
    )
    return plausible
