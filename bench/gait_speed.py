"""The timings of bench/gait.py, and the chain of stock parts that ours is timed against."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, Normalizer
from sklearn.svm import SVC

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.gallery import Gallery
from gait_recognition.enrolment.training import pipeline
from gait_recognition.identification.chain import LLE_RIDGE
from gait_recognition.identification.features import rich_features
from gait_recognition.identifier import GaitIdentifier
from gait_recognition.settings import GaitSettings
from skeleton_core.block import Block
from skeleton_core.clip import Clip
from skeleton_core.results import Reliability


class GramSchmidtOLS(TransformerMixin, BaseEstimator):
    """Forward selection by error reduction ratio, as in the textbooks."""

    def __init__(self, channels: int) -> None:
        self.channels = channels

    def fit(self, features: np.ndarray, y: np.ndarray) -> "GramSchmidtOLS":
        inputs, targets = features - features.mean(axis=0), (y[:, None] == np.unique(y)).astype(float)
        self.ranking_ = []
        for _ in range(self.channels):
            energies = np.einsum("nc,nc->c", inputs, inputs)
            reductions = ((inputs.T @ targets) ** 2).sum(axis=1) / np.where(energies > 1e-9, energies, np.inf)
            best = reductions.argmax()
            self.ranking_.append(best)
            inputs -= np.outer(inputs[:, best], inputs[:, best] @ inputs / energies[best])
        return self

    def transform(self, features: np.ndarray) -> np.ndarray:
        return features[:, self.ranking_]


def stock_chain(ours: Pipeline, rows: int) -> Pipeline:
    (candidate,), lle = ours["svm"].candidates, ours["lle"]
    # Discriminant analysis gives one direction fewer than there are people, and this LLE cannot add any.
    embedding = make_pipeline(
        LocallyLinearEmbedding(
            n_neighbors=lle.neighbours, n_components=lle.dimensions - 1, reg=LLE_RIDGE, random_state=0
        ),
        FunctionTransformer(lambda coordinates: coordinates * lle.share * (rows / lle.dimensions) ** 0.5),
    )
    return make_pipeline(
        GramSchmidtOLS(ours["ols"].channels),
        LinearDiscriminantAnalysis(),
        Normalizer(),
        make_union(FunctionTransformer(), embedding),
        SVC(C=candidate.penalty, gamma=0.5 / candidate.sigma**2),
    )


def fitting(train: list[Walk], test: list[Walk]) -> Iterator[tuple[str, float, np.ndarray]]:
    """Each chain's time to fit, and whether it then names each test cycle rightly."""
    features, unseen = (
        np.array([rich_features(c) for w in part for c in w.cycles]) for part in (train, test)
    )
    y, truth = (np.array([w.person for w in part for _ in w.cycles]) for part in (train, test))
    ours = pipeline("default", len(set(y)))
    for name, chain in (("ours", ours), ("stock parts", stock_chain(ours, len(y)))):
        start = time.process_time()
        chain.fit(features, y)
        yield name, time.process_time() - start, chain.predict(unseen) == truth


def frames(walks: list[Walk], clips: list[Clip]) -> Iterator[tuple[str, float, float, float]]:
    """Median milliseconds of a frame without and with the end of a cycle, and the most of any."""
    people = sorted({walk.person for walk in walks})
    with tempfile.TemporaryDirectory() as folder:
        for size, crowds in ((5, (1, 6)), (len(people), (1,))):
            gallery = Gallery(Path(folder, f"{size}.npz"))
            gallery.enroll([walk for walk in walks if walk.person in people[:size]])
            for bodies in crowds:
                identifier = GaitIdentifier(GaitSettings(str(gallery.path)))
                costs, counts = [], []
                for block in _side_by_side(clips[:bodies]).split(1):
                    reliability, start = Reliability.from_confidence(block), time.process_time()
                    cycles = identifier.process(block, reliability).cycles
                    costs.append(1000 * (time.process_time() - start))
                    counts.append(cycles.sum())
                ending = np.diff(counts, prepend=0) > 0
                usual, cycle = (np.median(np.array(costs)[rows]) for rows in (~ending, ending))
                yield f"{size} enrolled, {bodies} in view", usual, cycle, max(costs)


def _side_by_side(clips: list[Clip]) -> Block:
    count = min(clip.block.frame_count for clip in clips)
    positions = np.stack(
        [clip.block.positions[:count] + np.array([2 * i, 0, 0]) for i, clip in enumerate(clips)], axis=1
    )
    frame, body_ids = np.divmod(np.arange(count * len(clips)), len(clips))
    return Block.create(clips[0].block.times[:count], positions, frame=frame, body_ids=body_ids)
