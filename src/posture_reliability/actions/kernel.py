"""The default action classifier: ridge regression on trajectory descriptors, one output per class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posture_reliability.actions.descriptor import Descriptor
from posture_reliability.actions.motion import Motion
from posture_reliability.actions.trajectory import Trajectories
from skeleton_core.arrays import Array, Floats, Ints

MAX_AUGMENTED = 4000  # trajectories; with more there is variety enough


@dataclass(frozen=True)
class KernelClassifier:
    """Scores a motion by one linear map of its descriptor, so running it needs NumPy only."""

    arrays: dict[str, Array]  # the descriptor's, and the regression's

    @classmethod
    def fit(cls, motions: Sequence[Motion], classes: Ints, groups: Ints) -> "KernelClassifier":
        """Settings are chosen by leaving out each of `groups` in turn. Class -1 is none of the actions."""
        from posture_reliability.actions import ridge  # imports SciPy

        seen = Trajectories.of(motions)
        variants = [seen, seen.mirrored()]
        descriptor = Descriptor.fit(Trajectories.concatenate(variants))
        described = [descriptor.describe(variant) for variant in variants]
        choice = ridge.choose(*described, classes=classes, groups=groups)
        if not choice.mirror:
            del variants[1], described[1]
        if 2 * len(variants) * len(motions) <= MAX_AUGMENTED:
            random = np.random.default_rng(0)
            described += [descriptor.describe(variant.randomly_turned(random)) for variant in variants]
        return cls({**descriptor.arrays, **ridge.fit(described, classes, choice)})

    def assess(self, motions: Sequence[Motion]) -> tuple[Floats, Floats]:
        arrays = self.arrays
        described = np.hstack(Descriptor(arrays).describe(Trajectories.of(motions)))
        scores = described @ arrays["weights"].T + arrays["offsets"]
        return scores * arrays["sharpness"] + arrays["priors"], scores.clip(0) @ arrays["evidence"]
