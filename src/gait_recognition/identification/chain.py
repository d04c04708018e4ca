"""The fitted OLS-LLE-SVM chain as plain arrays, so that running it needs NumPy only."""

from dataclasses import dataclass

import numpy as np

from skeleton_core.arrays import Floats, Ints
from skeleton_core.geometry import dot, unit

LLE_RIDGE = 0.01  # as a share of the neighbours' summed squared distances


@dataclass(frozen=True)
class Projection:
    """Chosen features, centred, and then scaled one by one or whitened together."""

    columns: Ints
    centre: Floats
    factors: Floats  # (columns,) scales, or a (columns, directions) map on to the unit sphere

    def __call__(self, features: Floats) -> Floats:
        centred: Floats = np.nan_to_num(features[:, self.columns] - self.centre)
        return centred * self.factors if self.factors.ndim == 1 else unit(centred @ self.factors)


@dataclass(frozen=True)
class Embedding:
    """LLE for new points: the weights that rebuild one from known points also place it among them."""

    points: Floats
    coordinates: Floats
    neighbours: Ints  # () K
    share: Floats  # () if above 0, the result is the point itself, then its coordinates at this length

    def __call__(self, queries: Floats) -> Floats:
        nearest, weights = reconstruction(queries, self.points, int(self.neighbours))
        return self.joined(queries, np.einsum("nk,nkd->nd", weights, self.coordinates[nearest]))

    def joined(self, points: Floats, coordinates: Floats) -> Floats:
        if not self.share:
            return coordinates
        return np.hstack([points, coordinates * float(self.share / coordinates.shape[1] ** 0.5)])


@dataclass(frozen=True)
class OneVsOneSVM:
    """A one-against-one SVM, laid out as LIBSVM does."""

    support: Floats  # (S, D) person after person
    starts: Ints  # (P,) where each person's support vectors begin
    coefficients: Floats  # (P - 1, S) each vector's weight against each other person
    intercepts: Floats  # (P, P) antisymmetric
    kernel: Floats  # (2,) sigma and degree

    def __call__(self, points: Floats) -> Floats:
        """(N, P) each person's smallest margin against any other; positive for one who beats them all."""
        count = len(self.starts)
        others = ~np.eye(count, dtype=bool)
        signs = np.sign(np.arange(count) - np.arange(count)[:, None])
        kernel = kernel_matrix(points, self.support, *self.kernel)
        parts = np.zeros((len(points), count, count))
        for person, (start, stop) in enumerate(zip(self.starts, [*self.starts[1:], None], strict=True)):
            parts[:, person, others[person]] = kernel[:, start:stop] @ self.coefficients[:, start:stop].T
        margins = (parts + parts.transpose(0, 2, 1)) * signs + self.intercepts
        smallest: Floats = margins.min(axis=2, where=others, initial=np.inf)
        return smallest


def squared_distances(a: Floats, b: Floats) -> Floats:
    distances: Floats = a @ b.T
    distances *= -2
    distances += dot(a, a)[:, None]
    distances += dot(b, b)
    return distances


def kernel_matrix(a: Floats, b: Floats, sigma: float, degree: float) -> Floats:
    """The polynomial kernel of a degree above 0, and else the RBF kernel of width sigma."""
    if degree:
        return (1 + a @ b.T) ** int(degree)
    kernel = squared_distances(a, b)
    kernel *= -0.5 / sigma**2
    np.exp(kernel, out=kernel)
    return kernel


def reconstruction(queries: Floats, points: Floats, count: int, *, own: bool = False) -> tuple[Ints, Floats]:
    """Each query's nearest points, and the weights summing to one that best rebuild it from them (Eq 6).

    If `own`, the queries are the points, and none may rebuild itself.
    """
    nearest, weights = np.empty((len(queries), count), int), np.empty((len(queries), count))
    for start in range(0, len(queries), 128):  # bounds the memory
        rows = slice(start, start + 128)
        distances = squared_distances(queries[rows], points)
        if own:
            np.fill_diagonal(distances[:, rows], np.inf)
        nearest[rows] = distances.argpartition(count - 1, axis=1)[:, :count]
        offsets = points[nearest[rows]] - queries[rows, None]
        gram = offsets @ offsets.transpose(0, 2, 1)
        gram += np.eye(count) * (LLE_RIDGE * gram.trace(axis1=1, axis2=2) + 1e-12)[:, None, None]
        weights[rows] = np.linalg.solve(gram, np.ones((len(gram), count, 1)))[..., 0]
    return nearest, weights / weights.sum(axis=1, keepdims=True)
