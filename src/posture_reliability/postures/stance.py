"""What the shipped model sees: a few quantities that mean the same for every tracker, heading and build.

Stored models depend on these cues. To change them, add a method beside STANCE.
"""

from enum import IntEnum, auto

import numpy as np

from posture_reliability.ergonomics.limbs import CHEST, PELVIS, Limb, Limbs
from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.geometry import dot
from skeleton_core.joints import Joint
from skeleton_core.results import Angle, Angles
from skeleton_core.tracks import Tracks

RECENT_SECONDS = 0.6  # over which travel and twist are judged
STATURE_SECONDS = 1800.0
FLOOR_JUMP = 0.1  # metres of camera height; statures measured under the old floor are then void


class Cue(IntEnum):
    """The shipped model's features, in the order of its columns."""

    # Upper body
    FLEXION = 0
    LEAN = auto()  # in any direction, since some trackers take a back for a front
    STOOP = auto()  # the lean again, magnified where upright ends
    TWIST = auto()
    NECK = auto()
    HEAD_UPRIGHTNESS = auto()  # only for skeletons without hips
    HIGHER_ARM = auto()
    TRAVEL = auto()
    # Legs
    STRAIGHTER_KNEE = auto()
    OTHER_KNEE = auto()
    STEEPER_THIGH = auto()
    OTHER_THIGH = auto()
    FLATTER_SHIN = auto()
    HIP_OPENING = auto()  # unlike the lean, a tilted camera does not change it
    # Once the floor is known
    ANKLE_HEIGHT = auto()  # invented legs reach below the floor
    PELVIS_HEIGHT = auto()
    HEAD_HEIGHT = auto()
    HEAD_DROP = auto()  # below the highest that this body has held it
    # Until then
    GUESSED_HEAD_HEIGHT = auto()
    LEAN_FROM_CAMERA = auto()  # what a tilted camera adds


# In degrees, metres or components of unit vectors: the range in which a cue tells postures apart, with its
# usual value in the middle, and the change in it that matters.
_SCALES = {
    Cue.FLEXION: (-60, 10, 60, 60),
    Cue.LEAN: (0, 18, 100, 35),
    Cue.STOOP: (10, 15, 32, 13),
    Cue.TWIST: (10, 12, 40, 20),
    Cue.NECK: (10, 15, 45, 28),
    Cue.HEAD_UPRIGHTNESS: (-0.2, 0.85, 1, 0.4),
    Cue.HIGHER_ARM: (30, 40, 70, 45),
    Cue.TRAVEL: (0, 0.05, 0.35, 0.35),
    Cue.STRAIGHTER_KNEE: (10, 40, 140, 50),
    Cue.OTHER_KNEE: (20, 45, 140, 100),
    Cue.STEEPER_THIGH: (-1, -0.6, 0.6, 0.5),
    Cue.OTHER_THIGH: (-1, -0.6, 0.6, 1),
    Cue.FLATTER_SHIN: (-1, -0.8, 0.2, 0.7),
    Cue.HIP_OPENING: (-1, -0.5, 0.8, 0.7),
    Cue.ANKLE_HEIGHT: (-0.3, 0.08, 0.6, 0.35),
    Cue.PELVIS_HEIGHT: (0.1, 0.7, 1, 0.35),
    Cue.HEAD_HEIGHT: (0.2, 1.3, 1.6, 0.5),
    Cue.HEAD_DROP: (0, 0.15, 0.6, 0.4),
    Cue.GUESSED_HEAD_HEIGHT: (0.3, 1.3, 2, 1),
    Cue.LEAN_FROM_CAMERA: (-0.8, -0.1, 0.8, 0.6),
}
_LOW, _USUAL, _HIGH, _STEP = np.array([_SCALES[cue] for cue in Cue]).T
_THIGHS = slice(Limb.THIGH_LEFT, Limb.THIGH_RIGHT + 1)


def stance(block: Block, angles: Angles, limbs: Limbs, tracks: Tracks) -> tuple[Floats, Floats]:
    """(N, cues) values, centred and scaled, and their reliabilities. A value may be NaN."""
    values, weights = np.empty((2, len(Cue), block.row_count))
    _upper_body(values, weights, limbs, angles, tracks)
    _legs(values, weights, limbs, angles)
    _heights(values, weights, limbs, block, tracks)
    return (np.maximum(np.minimum(values.T, _HIGH), _LOW) - _USUAL) / _STEP, weights.T


def _upper_body(values: Floats, weights: Floats, limbs: Limbs, angles: Angles, tracks: Tracks) -> None:
    degrees, trust = angles.degrees.T, angles.reliability.T
    chest = limbs.points[:, CHEST].T
    now = np.array([chest[0], chest[1], degrees[Angle.TRUNK_TWIST]])
    recent = tracks.mean("recent", now.T, RECENT_SECONDS).T
    lean = np.degrees(np.arccos(limbs.directions[:, Limb.TRUNK, 2] * (1 - 1e-9)))

    values[Cue.FLEXION] = degrees[Angle.TRUNK_FLEXION]
    values[Cue.LEAN : Cue.TWIST] = lean
    values[Cue.TWIST] = np.minimum(np.abs(now[2]), np.abs(recent[2]))  # turning round is no twisted posture
    values[Cue.NECK] = degrees[Angle.NECK_FLEXION]
    values[Cue.HEAD_UPRIGHTNESS] = limbs.directions[:, Limb.NECK, 2]
    values[Cue.HIGHER_ARM] = np.fmax(degrees[Angle.UPPER_ARM_LEFT], degrees[Angle.UPPER_ARM_RIGHT])
    values[Cue.TRAVEL] = np.hypot(now[0] - recent[0], now[1] - recent[1])
    weights[: Cue.TWIST] = trust[Angle.TRUNK_FLEXION]
    weights[Cue.TWIST] = trust[Angle.TRUNK_TWIST]
    weights[Cue.NECK] = trust[Angle.NECK_FLEXION]
    weights[Cue.HEAD_UPRIGHTNESS] = limbs.reliability[:, Limb.NECK] * np.isnan(lean)
    weights[Cue.HIGHER_ARM] = np.maximum(trust[Angle.UPPER_ARM_LEFT], trust[Angle.UPPER_ARM_RIGHT])
    weights[Cue.TRAVEL] = chest[3]


def _legs(values: Floats, weights: Floats, limbs: Limbs, angles: Angles) -> None:
    knees = angles.degrees[:, Angle.KNEE_LEFT], angles.degrees[:, Angle.KNEE_RIGHT]
    rise, trust = limbs.directions[..., 2].T, limbs.reliability.T
    thighs = rise[Limb.THIGH_LEFT], rise[Limb.THIGH_RIGHT]
    hips = dot(limbs.directions[:, _THIGHS], limbs.directions[:, Limb.TRUNK, None])

    values[Cue.STRAIGHTER_KNEE], values[Cue.OTHER_KNEE] = np.fmin(*knees), np.fmax(*knees)
    values[Cue.STEEPER_THIGH], values[Cue.OTHER_THIGH] = np.fmin(*thighs), np.fmax(*thighs)
    values[Cue.FLATTER_SHIN] = np.fmax(rise[Limb.SHIN_LEFT], rise[Limb.SHIN_RIGHT])
    values[Cue.HIP_OPENING] = np.fmin(hips[:, 0], hips[:, 1])
    weights[Cue.STRAIGHTER_KNEE : Cue.PELVIS_HEIGHT] = np.maximum(
        trust[Limb.THIGH_LEFT], trust[Limb.THIGH_RIGHT]
    )


def _heights(values: Floats, weights: Floats, limbs: Limbs, block: Block, tracks: Tracks) -> None:
    height, trust = limbs.points[..., 2].T, limbs.points[..., 3].T
    floor_known = block.floor_known[block.frame]
    stature = _stature(height[Joint.HEAD], trust[Joint.HEAD] * floor_known, block, tracks)

    values[Cue.ANKLE_HEIGHT] = np.fmin(height[Joint.ANKLE_LEFT], height[Joint.ANKLE_RIGHT])
    values[Cue.PELVIS_HEIGHT] = height[PELVIS]
    values[Cue.HEAD_HEIGHT] = values[Cue.GUESSED_HEAD_HEIGHT] = height[Joint.HEAD]
    values[Cue.HEAD_DROP] = stature - height[Joint.HEAD]
    values[Cue.LEAN_FROM_CAMERA] = limbs.directions[:, Limb.TRUNK, 0]
    weights[Cue.PELVIS_HEIGHT :] = trust[CHEST]
    weights[Cue.ANKLE_HEIGHT : Cue.GUESSED_HEAD_HEIGHT] *= floor_known
    weights[Cue.GUESSED_HEAD_HEIGHT :] *= ~floor_known


def _stature(head: Floats, trust: Floats, block: Block, tracks: Tracks) -> Floats:
    """A mean whose weights grow steeply with the height: a maximum that a few wild frames cannot set."""
    camera = block.floor[block.frame, 2, 3]
    keep = tracks.decay(STATURE_SECONDS) * (np.abs(camera - tracks.previous("camera", camera)) < FLOOR_JUMP)
    head = np.fmin(np.fmax(head, 0), 2)
    weight = np.exp(15 * head) * trust**4
    total_weight = tracks.recur("stature/weight", keep, weight)
    return tracks.recur("stature", keep, head * weight) / (total_weight + 1e-9)
