"""What one blob looks like, by a small network. `python -m training.silhouettes` makes its weights."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinect_bridge.silhouettes.blobs import Blob
from kinect_bridge.silhouettes.measures import measures
from skeleton_core.arrays import Floats

WEIGHTS = Path(__file__).with_name("looks.npz")


class Look(NamedTuple):
    """Probabilities that add up to 1."""

    body: float
    part: float  # of a body, without its top
    pet: float
    thing: float

    @property
    def human(self) -> float:
        return self.body + self.part


@cache
def _weights() -> list[Floats]:
    """The measures' means and deviations, and then each layer, with its biases as the last row."""
    with np.load(WEIGHTS) as arrays:
        return list(arrays.values())


@lru_cache(maxsize=32)
def look_of(blob: Blob) -> Look:
    mean, deviation, *layers = _weights()
    values = (measures(blob) - mean) / deviation
    for layer in layers:
        scores = values @ layer[:-1] + layer[-1]
        values = np.maximum(scores, 0)
    odds = np.exp(scores - scores.max())
    return Look(*(odds / odds.sum()).tolist())
