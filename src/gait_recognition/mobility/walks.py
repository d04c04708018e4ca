"""Finding the steady, nearly straight stretches of a path, and their speed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gait_recognition.mobility.trail import RATE, median_filtered, runs
from skeleton_core.arrays import Floats
from skeleton_core.geometry import dot, length, unit

SLOWEST, FASTEST = 0.15, 2.3  # metres a second
SHORTEST, BRIEFEST = 1.2, 1.0  # metres and seconds
STEADY = 0.8  # of the usual speed; anything slower is setting off or stopping
SHARPEST_TURN = np.radians(40)  # in a second
LEAP = 0.3  # metres between two samples, which is a tracker's jump
_HALF_STRIDE = RATE // 2  # samples; over a whole stride, the sway and the surge of each step cancel
_AVERAGED = 5  # samples


class Stretch(NamedTuple):
    """Part of a path that was covered at an even pace."""

    samples: slice
    speed: float
    headings: Floats  # (samples, 3) unit vectors

    @property
    def seconds(self) -> float:
        return (len(self.headings) - 1) / RATE


def steady_stretches(path: Floats) -> Iterator[Stretch]:
    """Distances are taken in space, so they hold while the floor's tilt is unknown."""
    path = median_filtered(path, 2) + 0 * path  # holes stay holes
    for whole in runs(length(np.diff(path, axis=0)) < LEAP):
        if whole.stop - whole.start >= BRIEFEST * RATE:
            yield from _stretches(path[whole], whole.start)


def _stretches(path: Floats, offset: int) -> Iterator[Stretch]:
    index = np.arange(len(path))
    before, after = np.maximum(index - _HALF_STRIDE, 0), np.minimum(index + _HALF_STRIDE, len(path) - 1)
    velocities = (path[after] - path[before]) * (RATE / (after - before))[:, None]
    speeds, headings = length(velocities), unit(velocities)
    straight = dot(headings[before], headings[after]) > np.cos(SHARPEST_TURN)
    for moving in runs(straight & (speeds > SLOWEST)):
        usual = np.average(speeds[moving], weights=speeds[moving])  # by distance, so dawdling counts little
        for steady in runs(speeds[moving] > STEADY * usual):
            start, stop = moving.start + steady.start, moving.start + steady.stop
            seconds = (stop - start - 1) / RATE
            if seconds >= BRIEFEST and SHORTEST / seconds <= (speed := _speed(path[start:stop])) <= FASTEST:
                yield Stretch(slice(offset + start, offset + stop), speed, headings[start:stop])


def _speed(path: Floats) -> float:
    """Along chords of a stride or two between averaged places, so that noise and sway add no distance."""
    chords = max(len(path) // (2 * _HALF_STRIDE), 1)
    marks = np.linspace(0, len(path) - _AVERAGED, chords + 1).astype(int)
    places = path[marks[:, None] + np.arange(_AVERAGED)].mean(axis=1)
    return float(length(np.diff(places, axis=0)).sum() * RATE / marks[-1])
