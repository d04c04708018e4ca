"""Latent inference (Eq 17) by cvxpy, a row at a time: the fast solver's oracle and baseline."""

from functools import lru_cache
from typing import Any

import cvxpy
import numpy as np

from skeleton_core.arrays import Floats

cp: Any = cvxpy  # its atoms are untyped
TOLERANCE = 1e-6  # relative, on the square of a negative score


def solve_exact(gains: Floats, low: Floats, high: Floats) -> Floats:
    rows = zip(gains.astype(float), low.astype(float), high.astype(float), strict=True)
    return np.array([_solve_row(*row) for row in rows], gains.dtype).reshape(gains.shape)


def _solve_row(gains: Floats, low: Floats, high: Floats) -> Floats:
    corner = np.where(gains > 0, high, low)
    greatest = gains @ corner
    if greatest == 0 or (low == high).all():
        return corner
    if greatest < 0:
        return _negative_optimum(gains / -greatest, low, high, corner)
    problem = _cone_programme(len(gains))
    for name, value in (("gains", gains / np.linalg.norm(gains)), ("low", low), ("high", high)):
        problem.param_dict[name].value = value
    problem.solve(cp.CLARABEL)
    weights: Floats = problem.var_dict["direction"].value / problem.var_dict["scale"].value
    return weights.clip(low, high)


@lru_cache(maxsize=4)
def _cone_programme(size: int) -> Any:
    """With u = t / ‖t‖ a positive optimum is convex. Compiled once for each size."""
    gains, low, high = (cp.Parameter(size, name=name) for name in ("gains", "low", "high"))
    direction, scale = cp.Variable(size, name="direction"), cp.Variable(name="scale", nonneg=True)
    limits = [cp.norm(direction) <= 1, direction >= scale * low, direction <= scale * high]
    return cp.Problem(cp.Maximize(gains @ direction), limits)


def _negative_optimum(gains: Floats, low: Floats, high: Floats, best: Floats) -> Floats:
    """Search the corners with integer programmes, until none beats `best`.

    A corner is better if ‖t‖² / ‖best‖² exceeds (c·t)² / (c·best)². Both ‖t‖² and c·t are linear in the
    choice of corner, and tangents bound the remaining square from below.
    """
    raised, square = cp.Variable(len(low), boolean=True), cp.Variable()
    product = gains @ low + (gains * (high - low)) @ raised
    length = low @ low + (high**2 - low**2) @ raised
    visited: list[Floats] = [gains @ best]
    while True:
        improvement = length / (best @ best) - square / (gains @ best) ** 2
        tangents = [square >= 2 * point * product - point**2 for point in visited]
        bound = cp.Problem(cp.Maximize(improvement), tangents).solve(cp.SCIPY)
        corner = np.where(raised.value > 0.5, high, low)
        if corner @ corner / (best @ best) > (gains @ corner / (gains @ best)) ** 2:
            best = corner
        elif bound < TOLERANCE or gains @ corner in visited:
            return best
        visited.append(gains @ corner)
