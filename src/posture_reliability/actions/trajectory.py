"""Motions brought to one length, place, heading and body size, so that they can be compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posture_reliability.actions.motion import Motion
from skeleton_core.arrays import Floats
from skeleton_core.geometry import chest, leftward, length, pelvis, turn_to_body, unit
from skeleton_core.joints import MIRRORED, Joint, joint_indices

FRAMES = 32
PACE = 0.3  # the share of the frames that is spread by distance moved, not by time: pauses count less
IDLE = 0.002  # the share of a motion's energy that is cut from each end, with any waiting before and after
HEADING_FRAMES = 3
TURN_DEGREES = (4, 10, 10)  # degrees, standard deviations about the forward, sideways and vertical axes

_SEGMENT_METRES = {
    "shoulder_{0} elbow_{0}": 0.27,
    "elbow_{0} wrist_{0}": 0.25,
    "shoulder_{0} hip_{0}": 0.48,
    "hip_{0} knee_{0}": 0.44,
    "knee_{0} ankle_{0}": 0.38,
}
_SEGMENTS = np.array(
    [joint_indices(ends.format(side)) for side in ("left", "right") for ends in _SEGMENT_METRES]
)
_USUAL_LENGTHS = np.tile(list(_SEGMENT_METRES.values()), 2)


class Trajectories(NamedTuple):
    """A batch of motions of FRAMES frames each, centred on the chest and scaled to an adult's size."""

    points: Floats  # (N, FRAMES, J, 3) float32, x forward and y left; NaN for a joint that never shows
    trust: Floats  # (N, FRAMES, J)

    @classmethod
    def of(cls, motions: Sequence[Motion]) -> "Trajectories":
        sampled = [motion.at(frame_times(motion)) for motion in motions]
        points, trust = (np.array(part, np.float32) for part in zip(*sampled, strict=True))
        points[:, :, Joint.HIP_CENTER] = pelvis(points)
        trust[:, :, Joint.HIP_CENTER] = trust[:, :, [Joint.HIP_CENTER, Joint.HIP_LEFT]].max(axis=2)
        centred = points - chest(points).mean(axis=1)[:, None, None]
        turned = turn_to_body(centred, first_leftward(points))
        return cls(turned / _body_size(points, trust)[:, None, None, None], trust)

    @classmethod
    def concatenate(cls, parts: Sequence["Trajectories"]) -> "Trajectories":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def mirrored(self) -> "Trajectories":
        flip = np.array([1, -1, 1], np.float32)
        return Trajectories(self.points[:, :, MIRRORED] * flip, self.trust[:, :, MIRRORED])

    def randomly_turned(self, random: np.random.Generator) -> "Trajectories":
        """As if the camera's tilt and the person's heading had been misjudged."""
        from scipy.spatial.transform import Rotation  # needed only to train

        turns = Rotation.from_rotvec(random.normal(0, TURN_DEGREES, (len(self.points), 3)), degrees=True)
        return Trajectories(self.points @ turns.as_matrix()[:, None].astype(np.float32), self.trust)


def first_leftward(points: Floats) -> Floats:
    """(..., 1, 2) from (..., frames, J, 3). Turning is part of an action; its first heading is not."""
    return unit(leftward(points[..., :HEADING_FRAMES, :, :]).mean(axis=-2, keepdims=True))


def frame_times(motion: Motion) -> Floats:
    """When to sample the active part of a motion."""
    times, steps = motion.activity
    start, end = np.interp([IDLE, 1 - IDLE], _progress(np.square(steps)), times)
    progress = PACE * _progress(steps) + (1 - PACE) * (times - start) / (end - start + 1e-9)
    first, last = np.interp([start, end], times, progress)
    sampled: Floats = np.interp(np.linspace(first, last, FRAMES), progress, times)
    return sampled


def _progress(steps: Floats) -> Floats:
    return np.concatenate([[0], steps.cumsum() / steps.sum()])


def _body_size(points: Floats, trust: Floats) -> Floats:
    """About 1 for an adult, from whichever limbs can be trusted."""
    lengths = np.fmax(length(points[:, :, _SEGMENTS[:, 0]] - points[:, :, _SEGMENTS[:, 1]]), 0)
    weights = np.square(trust[:, :, _SEGMENTS].min(axis=3))
    measured, usual = ((weights * values).sum(axis=(1, 2)) + 0.01 for values in (lengths, _USUAL_LENGTHS))
    size: Floats = (measured / usual).clip(0.3, 3).astype(np.float32)
    return size
