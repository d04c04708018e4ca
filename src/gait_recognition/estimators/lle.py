"""Locally linear embedding (Sahak et al., Eq 6-8)."""

from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from sklearn.base import BaseEstimator, TransformerMixin

from gait_recognition.identification.chain import Embedding, reconstruction
from skeleton_core.arrays import Array, Floats, Ints


class LocallyLinearEmbedding(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """LLE to coordinates of zero mean and unit covariance. K and d shrink to what the data can bear.

    Beyond `landmarks` points, the eigenproblem is solved for that many, drawn evenly from the classes,
    and the others follow them linearly (Vladymyrov and Carreira-Perpiñán's locally linear landmarks).
    With a `share`, each point is kept, and its coordinates are appended at that typical length.
    """

    def __init__(
        self, neighbours: int = 88, dimensions: int = 76, *, landmarks: int = 2000, share: float = 0.0
    ) -> None:
        self.neighbours = neighbours
        self.dimensions = dimensions
        self.landmarks = landmarks
        self.share = share

    def fit(self, points: Floats, y: Array | None = None) -> Self:
        count = len(points)
        neighbours = max(1, min(self.neighbours, count // 2))
        dimensions = max(1, min(self.dimensions, count // 3))
        points = points.astype(np.float32)
        errors = sparse.identity(count) - _matrix(
            *reconstruction(points, points, neighbours, own=True), count
        )
        if count > self.landmarks:
            chosen = points[spread_evenly(np.zeros(count) if y is None else y, self.landmarks)]
            basis = _matrix(*reconstruction(points, chosen, min(neighbours, len(chosen))), len(chosen))
        else:
            basis = sparse.identity(count, format="csr")
        errors = errors @ basis
        cost = (errors.T @ errors).toarray()  # Eq 8
        # The constant solution must go. Separate clusters share its eigenvalue, so it need not come first.
        sums = np.asarray(basis.sum(axis=0)).ravel()
        cost += np.outer(sums, sums) * (1e3 / count)
        mass = (basis.T @ basis).toarray() + 1e-8 * np.eye(len(sums))
        vectors = eigh(cost, mass, subset_by_index=(0, dimensions - 1))[1]
        coordinates = (basis @ vectors * np.sqrt(count)).astype(np.float32)
        self.embedding_ = Embedding(points, coordinates, np.array(neighbours), np.array(self.share))
        return self

    def fit_transform(self, points: Floats, y: Array | None = None) -> Floats:
        embedding = self.fit(points, y).embedding_
        return embedding.joined(embedding.points, embedding.coordinates)

    def transform(self, points: Floats) -> Floats:
        return self.embedding_(points.astype(np.float32))


def spread_evenly(y: Array, total: int) -> Ints:
    """About `total` rows at most: an equal share for each class, evenly spaced among its rows."""
    members = [np.flatnonzero(y == label) for label in np.unique(y)]
    share = max(total // len(members), 1)
    spaced = [
        rows[np.linspace(0, len(rows) - 1, min(share, len(rows))).round().astype(int)] for rows in members
    ]
    return np.concatenate(spaced)


def _matrix(nearest: Ints, weights: Floats, width: int) -> sparse.csr_matrix:
    rows, count = nearest.shape
    return sparse.csr_matrix((weights.ravel(), nearest.ravel(), np.arange(rows + 1) * count), (rows, width))
