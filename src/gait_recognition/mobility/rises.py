"""Timing each rise from a chair by the height of the hips."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gait_recognition.mobility.trail import RATE, median_filtered, runs
from skeleton_core.arrays import Bools, Floats
from skeleton_core.geometry import length, unit

TIMED = (0.1, 0.9)  # shares of the climb; its very ends are too slow to be told from a tracker's drift
LEAST_CLIMB, MOST_CLIMB = 0.18, 0.65  # metres; more is from the floor
SECONDS = (0.25, 10.0)
SEATED_SECONDS = 0.5
LOWEST_SEAT = 0.22  # metres from the ankles up to the hips
CROUCHING = 0.38  # metres between them, within which someone is on their heels
_LEVEL_SAMPLES = 4 * RATE
# Cosines of the angle to the vertical.
SEATED_THIGH, STANDING_THIGH, UPRIGHT_TRUNK = 0.65, 0.85, 0.8


class Rise(NamedTuple):
    """Seconds into the trace."""

    start: float
    end: float


def rises(
    hips: Floats, chest: Floats, left_thigh: Floats, right_thigh: Floats, feet: Floats
) -> Iterator[Rise]:
    """Each argument is (T, 3); a thigh points from the knee to the hip."""
    heights = median_filtered(hips[:, 2], 3)
    if not np.fmax.reduce(heights) - np.fmin.reduce(heights) > LEAST_CLIMB:
        return
    thigh = median_filtered(np.fmax(unit(left_thigh)[:, 2], unit(right_thigh)[:, 2]), 3)
    upright = unit(chest - hips)[:, 2] > UPRIGHT_TRUNK
    too_low = (length(hips - feet) < CROUCHING) | ((hips - feet)[:, 2] < LOWEST_SEAT)
    seated, stood = (thigh < SEATED_THIGH) & upright & ~too_low & _is_still(hips), 0
    for standing in runs((thigh > STANDING_THIGH) & upright):
        sitting = stood + np.flatnonzero(seated[stood : standing.start])
        if len(sitting) >= SEATED_SECONDS * RATE and standing.stop - standing.start > RATE // 5:
            # Quartiles, since a slow rise reaches well into both the sitting and the standing.
            first = sitting[-_LEVEL_SAMPLES:][0]
            low = np.quantile(heights[sitting[-_LEVEL_SAMPLES:]], 0.25)
            high = np.quantile(heights[standing][:_LEVEL_SAMPLES], 0.75)
            if LEAST_CLIMB < high - low < MOST_CLIMB:
                if rise := _timed((heights[first : standing.stop] - low) / (high - low), first):
                    yield rise
                stood = standing.stop


def _is_still(hips: Floats) -> Bools:
    """A squat passes through the shape of sitting, but does not stay in it."""
    index = np.arange(len(hips))
    return length(hips[np.minimum(index + RATE // 2, len(hips) - 1)] - hips[index]) < 0.06


def _timed(climbed: Floats, offset: int) -> Rise | None:
    up = int(np.argmax(climbed >= TIMED[1]))
    down = np.flatnonzero(climbed[:up] <= TIMED[0])
    if not len(down) or np.isnan(climbed[down[-1] : up]).any():
        return None
    start = np.interp(TIMED[0], climbed[down[-1] : down[-1] + 2], [down[-1], down[-1] + 1])
    end = np.interp(TIMED[1], climbed[up - 1 : up + 1], [up - 1, up])
    rise = Rise(float(offset + start) / RATE, float(offset + end) / RATE)
    return rise if SECONDS[0] < rise.end - rise.start < SECONDS[1] else None
