"""A fitted classifier: one hyperplane per class, scored with NumPy alone."""

from dataclasses import dataclass

import numpy as np

from posture_reliability.max_margin.solver import TINY, Solver, solve_fast
from skeleton_core.arrays import Floats
from skeleton_core.geometry import dot

CHUNK = 2**16  # numbers solved at once, to stay in the processor's cache


@dataclass(frozen=True)
class Hyperplanes:
    """Store `vars(planes)`, and rebuild with `Hyperplanes(**arrays)`."""

    centre: Floats  # (D,) the mean feature, which an unreliable one falls back to
    normals: Floats  # (K, D) w
    offsets: Floats  # (K,) b

    def scores(self, features: Floats, low: Floats, high: Floats, solve: Solver = solve_fast) -> Floats:
        """(N, K) decision scores (Eq 16-17) of (N, D) features, NaN if absent, with weights in a range.

        Pass the same array as `low` and `high` for fixed weights, which need no inference.
        """
        centred, low, high = observed(features - self.centre, low, high)
        if low is high:
            return weighted(centred, low) @ self.normals.T + self.offsets
        classes, size = self.normals.shape
        scores = np.empty((len(centred), classes))
        step = max(CHUNK // self.normals.size, 1)
        for start in range(0, len(centred), step):
            rows = slice(start, start + step)
            gains = (centred[rows, None] * self.normals).reshape(-1, size)
            weights = solve(gains, low[rows].repeat(classes, axis=0), high[rows].repeat(classes, axis=0))
            scores[rows] = (dot(gains, weights) * _stretch(weights)).reshape(-1, classes)
        return scores + self.offsets


def observed(centred: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """An absent feature becomes zero with no weight (Eq 11)."""
    present = np.isfinite(centred)
    ceiling = high * present
    return np.where(present, centred, 0), ceiling if low is high else low * present, ceiling


def weighted(centred: Floats, weights: Floats) -> Floats:
    """The latent representation of Eq 14."""
    return centred * weights * _stretch(weights)[:, None]


def _stretch(weights: Floats) -> Floats:
    """1 / ‖t‖, times sqrt(D) so that equal weights leave the features, and the meaning of C, unchanged."""
    stretch: Floats = np.sqrt(weights.shape[1] / (dot(weights, weights) + TINY))
    return stretch
