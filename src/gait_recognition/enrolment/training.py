"""Fitting a gait model by one of the four methods."""

from collections.abc import Sequence

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from gait_recognition.cycles.cycle import Cycle, Walk
from gait_recognition.enrolment import strangers
from gait_recognition.estimators.lle import LocallyLinearEmbedding, spread_evenly
from gait_recognition.estimators.ols import OLSSelector
from gait_recognition.estimators.svm import POLYNOMIAL_GRID, RBF_GRID, Candidate, SearchedSVM
from gait_recognition.estimators.whitening import Whitener, class_means, whitening_matrix
from gait_recognition.identification.chain import Projection
from gait_recognition.identification.features import rich_features
from gait_recognition.identification.model import GaitModel, Step
from gait_recognition.identification.paper_features import FRAMES, joint_trajectories
from gait_recognition.identification.verifier import Verifier
from skeleton_core.arrays import Bools, Floats, Ints

MAX_FITTED_CYCLES = 8000  # the SVM's memory grows with their square
STRANGERS = 64

# The paper's best settings (section IV): channels kept by OLS, LLE's K and d, and the SVM's candidates.
PAPER_METHODS = {
    "paper": (46, (88, 76), RBF_GRID),
    "paper-poly": (28, (84, 56), POLYNOMIAL_GRID),
    "ols-svm": (46, None, RBF_GRID),
}


def pipeline(method: str, people: int) -> Pipeline:
    if method == "default":
        size = max(people, 8)
        return Pipeline(
            [
                ("ols", OLSSelector(500, noise=0.0005)),
                ("scale", Whitener(size, shrinkage=0.01, noise=0.0005)),
                ("lle", LocallyLinearEmbedding(8, size, landmarks=max(8 * people, 300), share=1 / 3)),
                ("svm", SearchedSVM([Candidate(10, sigma=1.3)])),
            ]
        )
    channels, lle, candidates = PAPER_METHODS[method]
    steps = [("ols", OLSSelector(channels, frames=FRAMES)), ("scale", StandardScaler())]
    if lle:
        steps.append(("lle", LocallyLinearEmbedding(*lle)))
    return Pipeline([*steps, ("svm", SearchedSVM(candidates))])


def fit(walks: Sequence[Walk], method: str = "default") -> GaitModel:
    people = sorted({walk.person for walk in walks if walk.cycles})
    cycles = [cycle for walk in walks for cycle in walk.cycles]
    y = np.array([people.index(walk.person) for walk in walks for _ in walk.cycles])
    kept = spread_evenly(y, MAX_FITTED_CYCLES) if len(y) > MAX_FITTED_CYCLES else y.argsort(kind="stable")
    cycles, y = [cycles[index] for index in kept], y[kept]
    features = np.array([rich_features(cycle) for cycle in cycles])
    chain = []
    if len(people) > 1:
        inputs = features if method == "default" else np.array([joint_trajectories(c) for c in cycles])
        chain = fit_chain(inputs, y, method)
    return GaitModel(method, people, chain, fit_verifier(cycles, features, y))


def fit_chain(inputs: Floats, y: Ints, method: str) -> list[Step]:
    shared, filled = _shared_features(inputs, y)
    # Features that somebody lacks are blanked, not removed, as OLS needs the same channels in every frame.
    steps = pipeline(method, y.max() + 1).fit(filled * shared, y).named_steps
    columns, scale = steps["ols"].columns_, steps["scale"]
    factors = scale.factors_ if isinstance(scale, Whitener) else 1 / scale.scale_
    used = shared[columns]
    projection = Projection(columns, scale.mean_, (factors.T * used).T)
    return [projection, *([steps["lle"].embedding_] if "lle" in steps else []), steps["svm"].one_vs_one_]


def fit_verifier(cycles: Sequence[Cycle], features: Floats, y: Ints) -> Verifier:
    shared, filled = _shared_features(features, y)
    means, residuals = class_means(filled[:, shared], y)
    whitening = whitening_matrix(residuals, len(means), shrinkage=0.15, noise=0.003)
    rng = np.random.default_rng(0)
    rows = np.linspace(0, len(cycles) - 1, STRANGERS).astype(int)
    changes = np.array([rich_features(strangers.rebuilt(cycles[row], rng)) - features[row] for row in rows])
    distance = ((np.nan_to_num(changes[:, shared]) @ whitening) ** 2).sum(axis=1).mean()
    centre = means.mean(axis=0)
    return Verifier(
        np.flatnonzero(shared), centre, whitening, (means - centre) @ whitening, np.array(distance)
    )


def _shared_features(features: Floats, y: Ints) -> tuple[Bools, Floats]:
    """Which features everybody has, and the features with each gap filled by that person's mean."""
    present = ~np.isnan(features)
    shares, _ = class_means(present.astype(float), y)
    sums, _ = class_means(np.where(present, features, 0), y)
    return shares.min(axis=0) > 0, np.where(present, features, (sums / np.maximum(shares, 1e-9))[y])
