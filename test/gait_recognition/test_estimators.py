import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from sklearn import datasets, manifold
from sklearn.svm import SVC

from gait_recognition.estimators.lle import LocallyLinearEmbedding
from gait_recognition.estimators.ols import OLSSelector
from gait_recognition.estimators.svm import Candidate, SearchedSVM
from gait_recognition.estimators.whitening import class_means, whitening_matrix
from gait_recognition.identification.chain import LLE_RIDGE


def classes(seed, count=3, width=8, rows=60):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % count
    return rng.normal(size=(rows, width)) @ rng.normal(size=(width, width)) + rng.normal(
        0, 3, (count, width)
    )[y], y


def explained(inputs, y):
    """The share of the one-hot targets' variance that least squares explains."""
    targets = np.eye(y.max() + 1)[y]
    fitted = np.linalg.lstsq(np.c_[np.ones(len(y)), inputs], targets, rcond=None)
    return 1 - fitted[1].sum() / (targets.var(axis=0).sum() * len(y))


@given(st.integers(0, 1000), st.sampled_from([1, 2]))
def test_ols_picks_what_refitting_least_squares_would(seed, frames):
    features, y = classes(seed, width=6 * frames)
    ols = OLSSelector(4, frames=frames).fit(features, y)
    by_frame = features.reshape(len(y), frames, 6).transpose(1, 0, 2)
    for step in range(4):
        chosen = list(ols.ranking_[:step])
        gains = {
            c: np.mean([explained(f[:, [*chosen, c]], y) for f in by_frame]) for c in {*range(6)} - {*chosen}
        }
        assert ols.ranking_[step] == max(gains, key=gains.get)
        assert ols.ratios_[: step + 1].sum() == pytest.approx(max(gains.values()))
    assert np.array_equal(ols.transform(features), np.hstack(by_frame[..., ols.ranking_]))


def test_ols_ignores_numbering_and_ranks_copies_and_constants_last():
    features, y = classes(0, width=3)
    features = np.c_[features, features[:, 0], np.ones(len(y))]
    ols = OLSSelector(9).fit(features, y)
    assert sorted(ols.ranking_) == [0, 1, 2, 3, 4]
    assert ols.ratios_[3:] == pytest.approx(0)
    assert OLSSelector(9).fit(features, (y + 1) % 3).ratios_ == pytest.approx(ols.ratios_)


def test_whitening_makes_each_class_round():
    _, residuals = class_means(*classes(1))
    white = residuals @ whitening_matrix(residuals, 3, shrinkage=0, noise=0)
    assert white.T @ white / (len(white) - 3) == pytest.approx(np.eye(8), abs=1e-6)


@pytest.mark.parametrize(("landmarks", "degrees"), [(400, 0.1), (200, 15)])
def test_lle_agrees_with_scikit_learn_on_known_and_new_points(landmarks, degrees):
    points = datasets.make_s_curve(450, random_state=0)[0]
    known, new = points[:400], points[400:]
    ours = LocallyLinearEmbedding(12, 2, landmarks=landmarks)
    stock = manifold.LocallyLinearEmbedding(n_neighbors=12, reg=LLE_RIDGE, eigen_solver="dense")
    embedded = [np.r_[lle.fit_transform(known), lle.transform(new)] for lle in (ours, stock)]
    assert np.degrees(subspace_angles(*embedded)).max() < degrees
    assert embedded[0][:400].mean(axis=0) == pytest.approx(0, abs=1e-3)
    assert np.cov(embedded[0][:400].T, bias=True) == pytest.approx(np.eye(2), abs=1e-3)


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize(
    ("candidate", "stock"),
    [
        (Candidate(10, sigma=5), SVC(C=10, gamma=0.02)),
        (Candidate(0.01, degree=2), SVC(C=0.01, kernel="poly", degree=2, gamma=1, coef0=1)),
    ],
)
def test_the_numpy_svm_names_whoever_beats_all_others_in_libsvm(candidate, stock, count):
    points, y = classes(2, count, rows=300)
    margins = SearchedSVM([candidate]).fit(points[:100], y[:100]).decision_function(points)
    clear = margins.max(axis=1) > 0.01
    assert clear.mean() > 0.9
    assert np.array_equal(
        margins.argmax(axis=1)[clear], stock.fit(points[:100], y[:100]).predict(points[clear])
    )


def test_the_search_rejects_a_kernel_that_only_memorises():
    narrow, wide = Candidate(10, sigma=0.01), Candidate(10, sigma=10)
    assert SearchedSVM([narrow, wide]).fit(*classes(3)).best_ == wide
