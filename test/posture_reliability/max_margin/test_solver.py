from itertools import product

import numpy as np
import pytest

from posture_reliability.max_margin.exact_solver import solve_exact
from posture_reliability.max_margin.solver import solve_fast


def problems(rows, size, shift, seed=0):
    random = np.random.default_rng(seed)
    terms = random.random((rows, size, 3)) * (random.random((rows, size, 3)) > 0.1)
    return random.normal(shift, 1, (rows, size)), terms.min(axis=2), terms.max(axis=2)


def score(gains, weights):
    return (gains * weights).sum(axis=-1) / np.linalg.norm(weights, axis=-1)


@pytest.mark.parametrize("size", [30, 570])
@pytest.mark.parametrize(("shift", "sign"), [(0.2, 1), (-1.2, -1)])
def test_the_fast_solver_matches_cvxpy(size, shift, sign):
    gains, low, high = problems(6, size, shift)
    weights = solve_fast(gains, low, high)
    best = score(gains, solve_exact(gains, low, high))
    assert (np.sign(best) == sign).all()
    assert ((low <= weights) & (weights <= high)).all()
    assert score(gains, weights) == pytest.approx(best, rel=1e-4)


def test_cvxpy_finds_the_best_corner_of_a_negative_problem():
    gains, low, high = problems(12, 7, shift=-2)
    gains, low = -np.abs(gains), np.maximum(low, 0.01 * high)
    corners = np.where(np.array(list(product((False, True), repeat=7)))[:, None], high, low)
    best = score(gains, corners).max(axis=0)
    assert score(gains, solve_exact(gains, low, high)) == pytest.approx(best, rel=1e-5)
    assert (score(gains, np.random.default_rng(0).uniform(low, high, (500, 12, 7))) <= best).all()


def test_a_row_does_not_depend_on_its_neighbours():
    problem = problems(20, 40, shift=-0.4)
    alone = [solve_fast(*(part[[row]] for part in problem)) for row in range(20)]
    assert np.vstack(alone) == pytest.approx(solve_fast(*problem))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("solve", [solve_fast, solve_exact])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_degenerate_problems_give_allowed_weights(solve, dtype):
    cases = np.array(list(product((-1, 0, 1), (0, 1), (0, 1))), dtype)
    gains, low, high = (column[:, None].repeat(5, axis=1) for column in cases[cases[:, 1] <= cases[:, 2]].T)
    weights = solve(gains, low, high)
    assert ((low <= weights) & (weights <= high)).all()
