"""What the shape of one body says about the vertical. Nothing here depends on how the camera is turned."""

import math
from dataclasses import dataclass

import numpy as np

from skeleton_core.arrays import Floats
from skeleton_core.geometry import chest, pelvis
from skeleton_core.joints import Joint

SURE = 0.55  # trackers give the legs that they guess a confidence of a half or less
STRAIGHT_KNEES, SEATED_KNEES = 40.0, (55.0, 120.0)  # degrees of flexion
STRAIGHT_HIPS, BOWED = 10.0, 24.0  # degrees between the legs and the trunk
SEATED_TRUNK = 70.0  # degrees from the shins; any more is lying with the knees bent

_KNEES = slice(Joint.KNEE_LEFT, None, Joint.KNEE_RIGHT - Joint.KNEE_LEFT)
_ANKLES = slice(Joint.ANKLE_LEFT, None, Joint.ANKLE_RIGHT - Joint.ANKLE_LEFT)


def direction(vector: Floats) -> Floats:
    """`geometry.unit` for a single vector, at a third of the cost."""
    return vector / (math.hypot(*vector.tolist()) + 1e-12)


def degrees_between(a: Floats, b: Floats) -> float:
    """For unit vectors; NaN if either is."""
    return math.degrees(math.acos(min(max(float(a @ b), -1), 1)))


@dataclass(frozen=True)
class Legs:
    """Both legs of one body, taken together."""

    ankles: Floats  # (2, 3)
    line: Floats  # unit vectors that point up the body: from the ankles to the pelvis,
    shin: Floats  # to the knees,
    thigh: Floats  # and on from there

    @property
    def knee_flexion(self) -> float:
        return degrees_between(self.shin, self.thigh)

    @property
    def straight(self) -> bool:
        return self.knee_flexion < STRAIGHT_KNEES


@dataclass(frozen=True)
class Stance:
    """One look at one body, in optical axes."""

    time: float
    chest: Floats
    pelvis: Floats
    trunk: Floats  # unit vector from the pelvis to the chest
    legs: Legs | None

    @classmethod
    def of(cls, time: float, joints: Floats, confidence: Floats) -> "Stance | None":
        """From (J, 3) joints in optical axes; None without a trunk of human size."""
        top, hips = chest(joints), pelvis(joints)
        if not 0.15 < math.dist(top.tolist(), hips.tolist()) < 0.9:
            return None
        legs = None
        if min(confidence[_KNEES].tolist() + confidence[_ANKLES].tolist()) > SURE:
            knees, ankles = joints[_KNEES], joints[_ANKLES]
            knee, ankle = (knees[0] + knees[1]) / 2, (ankles[0] + ankles[1]) / 2
            line, shin, thigh = direction(hips - ankle), direction(knee - ankle), direction(hips - knee)
            legs = Legs(ankles, line, shin, thigh)
        return cls(time, top, hips, direction(top - hips), legs)

    @property
    def leans(self) -> bool:
        """Whether the hips are bent further than the knees, so that the trunk is ahead of the shins."""
        legs = self.legs
        return (
            legs is not None and degrees_between(legs.thigh, self.trunk) > legs.knee_flexion + STRAIGHT_HIPS
        )

    def standing_axis(self) -> Floats | None:
        """The vertical if this body stands straight. Lying straight looks the same."""
        legs = self.legs
        if legs is None or not legs.straight:
            return None
        bow = degrees_between(legs.line, self.trunk)
        if bow > BOWED:
            return None
        # The trunk steadies the line of the legs, but has less say the further it leaves that line.
        say = 0.5 * min((BOWED - bow) / (BOWED - STRAIGHT_HIPS), 1)
        return direction(legs.line + say * self.trunk)

    def hints(self) -> Floats | None:
        """(3, 3): three rough verticals from a body that sits or bows, each spoilt by a different habit."""
        legs = self.legs
        if legs is None:
            return None
        if legs.straight:
            return np.array([legs.line, legs.shin, legs.thigh])
        seated = SEATED_KNEES[0] < legs.knee_flexion < SEATED_KNEES[1]
        if not seated or degrees_between(legs.shin, self.trunk) > SEATED_TRUNK:
            return None
        above_thighs = direction(legs.shin - (legs.shin @ legs.thigh) * legs.thigh)
        return np.array([self.trunk, legs.shin, above_thighs])
