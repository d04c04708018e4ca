"""From landmarks in the colour image to joints in space.

The network's own idea of the body's shape says roughly how deep each joint should be, given its parent.
Only depth near that counts as a measurement, which keeps joints off walls, desks and other people.
"""

import math
import statistics
from bisect import bisect
from dataclasses import dataclass

import numpy as np

from kinect_bridge.tracker.landmarks import JOINT_MIX, Landmarks, Region
from kinect_bridge.tracker.surface import PatchSampler, Surface
from skeleton_core.arrays import Array, Floats
from skeleton_core.camera import Rig
from skeleton_core.joints import BONES, JOINT_COUNT, Joint, joint_indices

# Metres from an adult's skin to the joint, and by which its depth may differ from what its parent suggests.
INSET = [0, 0, 0, 0.09, *[0.05, 0.035, 0.025, 0.015] * 2, *[0.09, 0.055, 0.04, 0.02] * 2]
_TOLERANCE = [0, 0, 0, 0.3, *[0.35, 0.25, 0.28, 0.15] * 2, *[0.35, 0.3, 0.3, 0.18] * 2]
PAIR_TOLERANCE = 0.17  # for the further shoulder or hip, given the nearer

_SHOULDERS, _HIPS = joint_indices("shoulder_left shoulder_right"), joint_indices("hip_left hip_right")
TRUNK = _SHOULDERS + _HIPS
_LIMBS = [(parent, child) for parent, child in BONES.tolist() if child > Joint.HEAD and child not in TRUNK]
_UP_THE_TRUNK = np.array([0.2, 0.37, 1.28])  # Kinect v1's hip centre, spine and shoulder centre
_SPINE_MIX = np.column_stack([_UP_THE_TRUNK] * 2 + [1 - _UP_THE_TRUNK] * 2) / 2
_PATCH_SAMPLER = PatchSampler(0.09 + 2 * np.array(INSET))

MIN_VISIBILITY = 0.5
MIN_SAMPLES = 3
MIN_MEASURED = 3  # joints that a body needs
INFERRED = 0.3  # the confidence of a joint whose depth is the network's guess
SMALLEST, LARGEST = 0.45, 1.5  # a person's size against the network's average adult
TYPICAL_DISTANCE, NEAREST = 2.5, 0.2  # metres


@dataclass(frozen=True)
class Body:
    """One frame's skeleton in space, which has no id yet."""

    positions: Floats  # (J, 3) in the depth lens's axes; missing joints are guessed here
    confidence: Floats  # (J,) 0 if missing
    centre: Floats  # (3,) of the trunk
    region: Region
    headless: bool  # the camera sees through where the head should be, as above a coat or a chair


def lift(landmarks: Landmarks, depth: Array, rig: Rig, distance: float | None) -> Body | None:
    """None unless the depth shows a solid body of human size. `distance` is where its trunk is expected."""
    lens = rig.color
    pixels, shape = JOINT_MIX @ landmarks.pixels, JOINT_MIX @ landmarks.shape
    rays = (pixels - (lens.cx, lens.cy)) / (lens.fx, lens.fy)
    visibility = JOINT_MIX @ landmarks.visibility
    inside = ((pixels >= 0) & (pixels < (lens.width, lens.height))).all(axis=1)
    visibility *= inside & (visibility > MIN_VISIBILITY)
    offsets = shape[:, 2] - shape[TRUNK, 2].sum() / len(TRUNK)
    seen = np.flatnonzero(visibility).tolist()

    guess = distance or TYPICAL_DISTANCE
    for _ in range(2):  # a poor guess gives patches of the wrong size, in the wrong place
        surface = _PATCH_SAMPLER(depth, rig, rays, np.maximum(guess + offsets, NEAREST))
        found = _trunk_distance(surface, offsets.tolist(), seen, distance)
        if found is None:
            return None
        settled, guess = abs(found - guess) < 0.1 * guess, found
        if settled:
            break
    size = guess * _spread(rays[Joint.HEAD :]) / (_spread(shape[Joint.HEAD :, :2]) + 1e-9)
    if not SMALLEST < size < LARGEST:
        return None

    seen = [joint for joint in seen if surface.in_view[joint]]
    depths, support, headless = _joint_depths(surface, (offsets * size).tolist(), guess, min(size, 1), seen)
    if support.count(1) < MIN_MEASURED or not any(support[joint] == 1 for joint in TRUNK):
        return None
    positions = np.empty((JOINT_COUNT, 3))
    positions[:, 2] = depths
    positions[:, :2] = rays * (positions[:, 2:] + rig.depth_to_color[2]) - rig.depth_to_color[:2]
    trunk = positions[TRUNK]
    positions[: Joint.HEAD] = _SPINE_MIX @ trunk
    confidence = visibility * support * min(2 * landmarks.score, 1)
    for spinal, (left, right) in enumerate((_HIPS, _HIPS, _SHOULDERS)):
        confidence[spinal] = (confidence[left] + confidence[right]) / 2
    return Body(positions, confidence, trunk.sum(0) / len(TRUNK), landmarks.region, headless)


def _spread(points: Floats) -> float:
    centred = (points - points.sum(axis=0) / len(points)).ravel()
    return math.sqrt(centred @ centred)


def _trunk_distance(
    surface: Surface, offsets: list[float], seen: list[int], expected: float | None
) -> float | None:
    """The median of what the joints suggest; of those near `expected` if there are enough."""
    votes = []
    for joint in seen:
        patch = surface.patches[joint]
        nearest = bisect(patch, 0) + MIN_SAMPLES
        if nearest < len(patch) and patch[nearest] < surface.planes[joint]:
            votes.append(patch[nearest] / 1000 + INSET[joint] - offsets[joint])
    near_expected = [vote for vote in votes if expected and abs(vote - expected) < 0.4]
    votes = near_expected if len(near_expected) >= MIN_MEASURED else votes
    return max(statistics.median_low(votes), NEAREST) if len(votes) >= MIN_MEASURED else None


def _joint_depths(
    surface: Surface, offsets: list[float], distance: float, size: float, seen: list[int]
) -> tuple[list[float], list[float], bool]:
    """Each joint's depth; its support (1 measured, INFERRED, or 0 missing); and whether the head is air."""
    depths, support, headless = [distance] * JOINT_COUNT, [0.0] * JOINT_COUNT, False
    order: list[tuple[int | None, int, float]] = []
    for pair in (_SHOULDERS, _HIPS):
        nearer, further = sorted(pair, key=offsets.__getitem__)
        order += [(None, nearer, _TOLERANCE[nearer]), (nearer, further, PAIR_TOLERANCE)]
    order += [(parent, child, _TOLERANCE[child]) for parent, child in [(order[0][1], Joint.HEAD), *_LIMBS]]

    for parent, joint, tolerance in order:
        expected = offsets[joint] + (distance if parent is None else depths[parent] - offsets[parent])
        depths[joint] = max(expected, NEAREST)
        if joint not in seen:
            continue
        patch, plane, inset = surface.patches[joint], surface.planes[joint], INSET[joint] * size
        known = bisect(patch, 0)
        first = bisect(patch, (expected - inset - tolerance) * 1000, known)
        last = bisect(patch, min((expected - inset + tolerance) * 1000, plane), first)
        if last - first >= MIN_SAMPLES:
            if joint not in TRUNK:  # a limb is the nearest thing in its patch; before a hip may be a hand
                last = bisect(patch, patch[first + MIN_SAMPLES - 1] + 60, first, last)
            depths[joint], support[joint] = patch[(first + last) // 2] / 1000 + inset, 1
            continue
        covered, flat = first - known > len(patch) / 2, plane < math.inf
        if joint == Joint.HEAD:
            headless = not covered and (flat or len(patch) - last > len(patch) * 0.9)
        # The network invents legs under desks. The trunk must be somewhere, whatever hides it.
        invented = joint > Joint.HIP_LEFT and covered
        if joint in TRUNK or not (invented or flat):
            support[joint] = INFERRED
    return depths, support, headless
