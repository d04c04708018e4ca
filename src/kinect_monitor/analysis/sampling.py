"""An even sample of a recording's rows, small enough to keep and large enough to plot."""

import numpy as np

from skeleton_core.arrays import Array, Ints
from skeleton_core.results import Angle

MAX_SAMPLES = 120_000
SAMPLE = np.dtype(
    [
        ("time", "f8"),
        ("ordinal", "i4"),  # counts the rows of one track from 0
        ("track", "i4"),
        ("visit", "i4"),
        ("label", "O"),
        ("reba", "i1"),
        ("angles", "f4", len(Angle)),
        ("distance", "f4"),  # metres from the lens
        ("facing", "f4"),  # the cosine of the angle between the person's front and the way to the camera
    ]
)


class RowSample:
    """Keeps every row at first, then every second row of each track, every fourth, and so on."""

    def __init__(self) -> None:
        self._parts = [np.empty(0, SAMPLE)]
        self._count = 0
        self._stride = 1

    def wanted(self, ordinals: Ints) -> Ints:
        return np.flatnonzero(ordinals % self._stride == 0)

    def add(self, samples: Array) -> None:
        if len(samples):
            self._parts.append(samples)
            self._count += len(samples)
        if self._count > MAX_SAMPLES and self._stride < MAX_SAMPLES:
            self._stride *= 2
            everything = self.samples
            self._parts = [everything[self.wanted(everything["ordinal"])]]
            self._count = len(self._parts[0])

    @property
    def samples(self) -> Array:
        return np.concatenate(self._parts)
