"""Feature selection by orthogonal least squares (Sahak et al., Eq 1-5)."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from skeleton_core.arrays import Array, Floats


class OLSSelector(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the channels that most reduce the error of predicting the class, each given those before it.

    A row holds `frames` frames of the same channels, and a channel's error reduction ratio is averaged over
    them. Classes are one-hot targets, so their numbering does not matter. `noise` is added in quadrature to
    every channel, which stops one from winning by differences too small to measure.
    """

    def __init__(self, channels: int = 46, *, frames: int = 1, noise: float = 0.0) -> None:
        self.channels = channels
        self.frames = frames
        self.noise = noise

    def fit(self, features: Floats, y: Array) -> Self:
        inputs = (features - features.mean(axis=0)).reshape(len(features), self.frames, -1).transpose(1, 0, 2)
        inputs = np.ascontiguousarray(inputs)
        targets = (np.asarray(y)[:, None] == np.unique(y)).astype(float)
        targets -= targets.mean(axis=0)
        width = inputs.shape[2]
        count = min(self.channels, width)

        # Orthogonalising the inputs is a Cholesky factorisation of their Gram matrix, pivoted by the ratio.
        # After these two products no step depends on the number of rows.
        gram = inputs.transpose(0, 2, 1) @ inputs + len(features) * self.noise**2 * np.eye(width)
        overlaps = inputs.transpose(0, 2, 1) @ targets
        energies = gram.diagonal(axis1=1, axis2=2).copy()
        negligible = 1e-9 * energies.max() + 1e-30
        factor = np.zeros((self.frames, count, width))
        self.ranking_, self.ratios_ = np.zeros(count, int), np.zeros(count)
        for step in range(count):
            inverses = 1 / np.where(energies > negligible, energies, np.inf)
            reductions = (np.einsum("fct,fct->fc", overlaps, overlaps) * inverses).mean(axis=0)  # Eq 3-5
            reductions[self.ranking_[:step]] = -1
            best = self.ranking_[step] = reductions.argmax()
            self.ratios_[step] = reductions[best]
            norm = np.sqrt(inverses[:, best, None])
            row = (gram[:, best] - (factor[:, None, :step, best] @ factor[:, :step])[:, 0]) * norm
            overlaps -= row[:, :, None] * (overlaps[:, best] * norm)[:, None]
            energies -= row**2
            factor[:, step] = row
        self.ratios_ /= (targets**2).sum()
        self.columns_ = (np.arange(self.frames)[:, None] * width + self.ranking_).ravel()
        return self

    def transform(self, features: Floats) -> Floats:
        return features[:, self.columns_]
