"""The paper's description of a pose: joint positions, or relative positions of all pairs (6.1 and 7.2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeleton_core.arrays import Floats, Ints
from skeleton_core.errors import InputError
from skeleton_core.geometry import chest, leftward, pelvis, turn_to_body
from skeleton_core.joints import Joint

UPPER_BODY = tuple(range(Joint.SHOULDER_CENTER, Joint.HIP_LEFT))  # the ten joints of section 7.4


def tracked_joints(points: Floats) -> tuple[int, ...]:
    """The joints that at least half of the (N, J, 3) training poses have."""
    sightings = (~np.isnan(points[..., 0])).sum(axis=0)
    joints = np.flatnonzero(sightings >= max(sightings.max() / 2, 1))
    if len(joints) < 2:
        raise InputError("The training recordings show no body; check their joint columns and times.")
    return tuple(joints.tolist())


@dataclass(frozen=True)
class PoseFeatures:
    """Turns joints into features: their positions, or if `relative` the offsets between all pairs."""

    joints: tuple[int, ...]
    relative: bool

    @cached_property
    def _pairs(self) -> Ints:
        return np.array(self.joints)[np.array(np.triu_indices(len(self.joints), 1))]

    @property
    def size(self) -> int:
        return 3 * (self._pairs.shape[1] if self.relative else len(self.joints))

    def values(self, points: Floats, left: Floats | None = None) -> Floats:
        """(N, J, 3) joints to (N, D) features, NaN where a joint is missing.

        Position is removed, and so is the heading: each pose's own, unless `left` gives one for all.
        """
        if self.relative:
            vectors = points[:, self._pairs[0]] - points[:, self._pairs[1]]
        else:
            has_hips = max(self.joints) >= Joint.HIP_LEFT
            vectors = points[:, self.joints] - (pelvis if has_hips else chest)(points)[:, None]
        turned = turn_to_body(vectors, leftward(points) if left is None else left)
        return turned.reshape(len(points), self.size).astype(np.float32)

    def terms(self, joint_terms: Floats) -> Floats:
        """(N, J, T) reliabilities of joints to (N, D, T) of features.

        A pair takes the mean of its joints', or the only one measured. The lower would discard too much:
        two limbs astray spoil half of all pairs, and most of those are still roughly right.
        """
        if self.relative:
            one, other = joint_terms[:, self._pairs[0]], joint_terms[:, self._pairs[1]]
            mean: Floats = (np.fmin(one, other) + np.fmax(one, other)) / 2
            return mean.repeat(3, axis=1)
        return joint_terms[:, self.joints].repeat(3, axis=1)
