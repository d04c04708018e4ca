"""Latent inference (Eq 17) for many rows at once: the weights t in a box that maximise c·t / ‖t‖."""

from collections.abc import Callable

import numpy as np

from skeleton_core.arrays import Floats
from skeleton_core.geometry import dot

# Takes c = w * x, the score that each feature gains for a unit of weight, and both bounds, each (rows, D).
# Gives the best weights.
Solver = Callable[[Floats, Floats, Floats], Floats]

STEPS = 8  # fixed, so that a row's result does not depend on the rows beside it
TINY = 1e-20


def solve_fast(gains: Floats, low: Floats, high: Floats, steps: int = STEPS) -> Floats:
    weights = np.where(gains > 0, high, low)  # the greatest c·t, which has the optimum's sign
    positive = dot(gains, weights) > 0
    up, down = positive.nonzero()[0], (~positive).nonzero()[0]
    if len(up):
        weights[up] = _climb(gains[up], low[up], high[up], weights[up], steps)
    if len(down):
        weights[down] = _best_corner(gains[down], low[down], high[down])
    return weights


def _climb(gains: Floats, low: Floats, high: Floats, weights: Floats, steps: int) -> Floats:
    """A positive optimum is c itself, scaled by ‖t‖² / c·t and clipped. No step lowers the score."""
    for _ in range(steps):
        scale = dot(weights, weights) / (dot(gains, weights) + TINY)
        np.multiply(gains, scale[:, None], out=weights)
        np.minimum(np.maximum(weights, low, out=weights), high, out=weights)
    return weights


def _best_corner(gains: Floats, low: Floats, high: Floats) -> Floats:
    """A negative optimum lies at a corner, where a long t dilutes the features that speak against the class.

    Raising weight j buys length at the price -c / (low + high). Choosing which to raise is a knapsack
    problem: we raise the cheapest first and stop where the score is best, which misses the optimum by less
    than one weight's effect.
    """
    width, middle = high - low, high + low
    rows = np.arange(len(low))
    order = (gains / (-TINY - middle)).argsort(axis=1) + (rows * low.shape[1])[:, None]
    sums = np.zeros((2, len(low), low.shape[1] + 1), gains.dtype)
    sums[0, :, 0], sums[0, :, 1:] = dot(gains, low), (gains * width).take(order)
    sums[1, :, 0], sums[1, :, 1:] = dot(low, low) + TINY, (middle * width).take(order)
    products, squares = sums.cumsum(axis=2)
    raised = (products / np.sqrt(squares)).argmax(axis=1)
    chosen = np.empty(low.shape, bool)
    chosen.put(order, np.arange(low.shape[1]) < raised[:, None])
    return np.where(chosen, high, low)
