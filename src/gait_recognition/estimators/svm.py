"""A support vector machine with the paper's kernels and its search for their parameters (section IV.B)."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from gait_recognition.identification.chain import OneVsOneSVM, kernel_matrix
from skeleton_core.arrays import Array, Floats

SEARCH_FOLDS = 3


class Candidate(NamedTuple):
    """One setting of the SVM and its kernel for the search to try."""

    penalty: float  # C
    sigma: float = 0.0
    degree: int = 0  # 0 means the RBF kernel


RBF_GRID = tuple(Candidate(penalty, sigma) for sigma in (10, 30, 100, 200) for penalty in (10, 100))
POLYNOMIAL_GRID = tuple(Candidate(10.0**power, degree=degree) for degree in (3, 2) for power in range(-5, -1))


class SearchedSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Fits the candidate that cross-validates best, or the first among equals.

    Each class's rows are cut into folds in the order given, so that a walk's cycles mostly stay together.
    """

    def __init__(self, candidates: Sequence[Candidate] = RBF_GRID) -> None:
        self.candidates = candidates

    def fit(self, points: Floats, y: Array) -> Self:
        self.classes_, classes = np.unique(y, return_inverse=True)
        self.best_ = self.candidates[0]
        if len(self.candidates) > 1 and np.bincount(classes).min() >= SEARCH_FOLDS:
            self.best_ = max(self.candidates, key=lambda candidate: _accuracy(candidate, points, classes))
        svm, gram = _machine(self.best_, points)
        svm.fit(gram, classes)
        count = len(self.classes_)
        sign = -1 if count == 2 else 1  # scikit-learn turns LIBSVM's signs round for two classes
        intercepts = np.zeros((count, count))
        intercepts[np.triu_indices(count, 1)] = sign * svm.intercept_
        self.one_vs_one_ = OneVsOneSVM(
            support=points[svm.support_],
            starts=np.cumsum(svm.n_support_) - svm.n_support_,
            coefficients=(sign * svm.dual_coef_).astype(points.dtype),
            intercepts=intercepts - intercepts.T,
            kernel=np.array([self.best_.sigma, self.best_.degree], float),
        )
        return self

    def decision_function(self, points: Floats) -> Floats:
        return self.one_vs_one_(points)

    def predict(self, points: Floats) -> Array:
        labels: Array = self.classes_[self.decision_function(points).argmax(axis=1)]
        return labels


def _machine(candidate: Candidate, points: Floats) -> tuple[SVC, Floats]:
    """One matrix product gives the kernel much faster than LIBSVM's loops do."""
    gram = kernel_matrix(points, points, candidate.sigma, candidate.degree)
    return SVC(C=candidate.penalty, kernel="precomputed"), gram


def _accuracy(candidate: Candidate, points: Floats, classes: Array) -> float:
    return float(cross_val_score(*_machine(candidate, points), classes, cv=SEARCH_FOLDS).mean())
