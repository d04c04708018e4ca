"""Whether the legs carried a body along a stretch, and at what rhythm."""

import math

import numpy as np

from gait_recognition.mobility.trail import RATE, median_filtered
from gait_recognition.mobility.walks import Stretch
from skeleton_core.arrays import Floats
from skeleton_core.geometry import dot

SHORTEST_STEP = 0.12  # metres between the ankles
STEP_SECONDS = (0.27, 1.8)
# A step's travel over the widest gap of the ankles. Outside this, the feet slide or the camera moves.
TRAVEL_PER_GAP = (0.7, 1.7)
UNEVENNESS = 0.2  # by which a stride's time may differ from the usual one
_HYSTERESIS = 0.15  # of the widest gap


def cadence_of(stretch: Stretch, left_ankle: Floats, right_ankle: Floats) -> float | None:
    """Steps a minute. None if the legs did not walk; NaN if they did, but too briefly or unevenly to say."""
    lead = dot((left_ankle - right_ankle)[stretch.samples], stretch.headings)
    if np.isnan(lead).mean() > 0.25:
        return None
    # From its middle, as a sore leg may never pass the other; unsigned, as trackers confuse left and right.
    gaps = median_filtered(np.abs(lead - np.nanquantile(lead, [0.1, 0.9]).mean()), 1)
    widest = float(np.nanquantile(gaps, 0.9))
    crossings = _crossings(gaps / widest - 0.6) if widest > SHORTEST_STEP else np.empty(0)
    if len(crossings) < 3:
        return None
    step = float(np.median(crossings[2:] - crossings[:-2]))
    if not (_within(step, STEP_SECONDS) and _within(stretch.speed * step / widest, TRAVEL_PER_GAP)):
        return None
    strides = crossings[4:] - crossings[:-4]  # whole strides, since a limp makes the two steps unequal
    even = strides[np.abs(strides / (2 * step) - 1) < UNEVENNESS]
    return 120 / float(even.mean()) if len(even) > len(strides) / 2 else math.nan


def _crossings(values: Floats) -> Floats:
    """The seconds at which values pass right through the band round zero: twice in each step."""
    clear = np.flatnonzero(np.abs(values) > _HYSTERESIS)
    passes = np.flatnonzero(np.diff(values[clear] > 0))
    before, after = clear[passes], clear[passes + 1]
    seconds: Floats = (before + (after - before) * values[before] / (values[before] - values[after])) / RATE
    return seconds


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] < value < limits[1]
