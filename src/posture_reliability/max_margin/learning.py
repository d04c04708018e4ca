"""Learning hyperplanes and latent weights in turn (Eq 18 and Algorithm 2)."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from posture_reliability.max_margin.hyperplanes import CHUNK, Hyperplanes, observed, weighted
from posture_reliability.max_margin.solver import TINY, Solver, solve_fast
from skeleton_core.arrays import Bools, Floats

MAX_GRAM_ROWS = 2000  # with more samples than this, an SVM is quicker without a Gram matrix
STEP_SIZES = (1.0, 0.5, 0.2)


class _Candidate(NamedTuple):
    objective: float
    plane: Floats  # w, then b
    latent: Floats  # every sample's best representation under that plane


@dataclass(frozen=True)
class Learner:
    """Trains one-against-all SVMs whose samples each choose their feature weights within bounds."""

    cost: float = 1.0  # C
    restarts: int = 3
    max_rounds: int = 10
    tolerance: float = 0.01  # a round that lowers the objective by a smaller share is the last
    solve: Solver = solve_fast
    seed: int | None = 0

    def fit(
        self, features: Floats, low: Floats, high: Floats, members: Bools, importance: Floats | None = None
    ) -> tuple[Hyperplanes, Floats]:
        """One plane for each row of `members` (K, N) against the other samples, and the objectives."""
        importance = np.ones(len(features)) if importance is None else importance
        values, _, trust = observed(features, high, high)
        centre = (importance @ (values * trust) / (importance @ trust + TINY)).astype(features.dtype)
        samples = observed(features - centre, low, high)
        random = np.random.default_rng(self.seed)
        objectives, planes = [], []
        for positive in members:
            task = _Task(self, *samples, np.where(positive, 1, -1), importance)
            starts = range(1 if low is high else self.restarts)
            best = min((task.descend(random) for _ in starts), key=lambda found: found.objective)
            objectives.append(best.objective)
            planes.append(best.plane)
        stacked = np.array(planes, features.dtype)
        return Hyperplanes(centre, stacked[:, :-1].copy(), stacked[:, -1].copy()), np.array(objectives)


@dataclass(frozen=True)
class _Task:
    """One class against the rest."""

    learner: Learner
    centred: Floats
    low: Floats
    high: Floats
    signs: Floats
    importance: Floats

    def descend(self, random: np.random.Generator) -> _Candidate:
        if self.low is self.high:
            latent = weighted(self.centred, self.low)
            return self._judge(self._svm(latent), latent)
        start = self.low + (self.high - self.low) * random.random(self.low.shape, np.float32)
        best = self._infer(self._svm(weighted(self.centred, start)))
        for _ in range(self.learner.max_rounds):
            # The SVM cannot see that negative samples will choose new weights against it, so a whole step
            # often overshoots and plain alternation oscillates. Its direction is still downhill.
            direction = self._svm(best.latent) - best.plane
            trials = (self._infer(best.plane + size * direction) for size in STEP_SIZES)
            enough = best.objective * (1 - self.learner.tolerance)
            better = next((trial for trial in trials if trial.objective < enough), None)
            if better is None:
                break
            best = better
        return best

    def _infer(self, plane: Floats) -> _Candidate:
        normal = plane[:-1].astype(self.centred.dtype)
        latent = np.empty_like(self.centred)
        step = max(CHUNK // len(normal), 1)
        for start in range(0, len(latent), step):
            rows = slice(start, start + step)
            weights = self.learner.solve(self.centred[rows] * normal, self.low[rows], self.high[rows])
            latent[rows] = weighted(self.centred[rows], weights)
        return self._judge(plane, latent)

    def _judge(self, plane: Floats, latent: Floats) -> _Candidate:
        normal = plane[:-1].astype(latent.dtype)
        slack = np.maximum(1 - self.signs * (latent @ normal + plane[-1]), 0)
        objective = normal @ normal / 2 + self.learner.cost * self.importance @ slack  # Eq 18
        return _Candidate(float(objective), plane, latent)

    def _svm(self, latent: Floats) -> Floats:
        if len(latent) <= MAX_GRAM_ROWS:
            svm = SVC(C=self.learner.cost, kernel="precomputed")
            svm.fit(latent @ latent.T, self.signs, self.importance)
            return np.append(svm.dual_coef_ @ latent[svm.support_], svm.intercept_)
        svm = LinearSVC(C=self.learner.cost, loss="hinge", tol=0.01, intercept_scaling=3, random_state=0)
        with warnings.catch_warnings():  # the objective judges the plane, converged or not
            warnings.simplefilter("ignore", ConvergenceWarning)
            svm.fit(latent, self.signs, self.importance)
        return np.append(svm.coef_, svm.intercept_)
