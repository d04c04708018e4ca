"""Telling two steps of walking from whatever else parts the feet twice, without using the body's path."""

import numpy as np

from gait_recognition.cycles.cycle import ANKLES, Cycle
from skeleton_core.arrays import Floats
from skeleton_core.geometry import length, unit

MIN_CYCLE_SECONDS, MAX_CYCLE_SECONDS = 0.7, 3.5
MAX_HOLE_SECONDS = 0.35
MIN_FRAMES = 6
MAX_STEP_RATIO = 2.2  # between the two steps, in time and in length
MIN_UPRIGHTNESS = 0.5  # cosine; loose, as the camera's tilt may be unknown
MIN_REGULARITY = 0.5  # correlation
MAX_ONE_SIDEDNESS = 0.7  # 0 if both feet part equally from the pelvis, and 1 if only one moves
MAX_LIFT = 0.25  # of one foot over the other at a heel strike, as a share of the step
LEG_METRES = (0.3, 1.5)

# In leg lengths:
MIN_STEP = 0.22
MIN_REACH = 0.06
MIN_STRAIGHTNESS = 0.85
MAX_PASSING_GAP = 0.05


def is_walking(cycle: Cycle, second_step: float, up: Floats) -> bool:
    """`second_step` is the time of the middle heel strike, and `up` the floor's normal in optical axes."""
    return (
        _has_rhythm(cycle.times, second_step)
        and _has_strides(cycle, second_step)
        and bool(cycle.axes[2] @ up > MIN_UPRIGHTNESS)
    )


def _has_rhythm(times: Floats, second_step: float) -> bool:
    short, long = sorted([second_step, times[-1] - second_step])
    return bool(
        len(times) >= MIN_FRAMES
        and times[-1] >= MIN_CYCLE_SECONDS
        and long <= MAX_STEP_RATIO * short
        and np.diff(times).max() <= MAX_HOLE_SECONDS
    )


def _has_strides(cycle: Cycle, second_step: float) -> bool:
    strikes = [0, int(cycle.times.searchsorted(second_step)), -1]
    ankles = cycle.body[:, ANKLES]
    legs = length(ankles)
    leg = np.median(legs.max(axis=1))
    if not LEG_METRES[0] < leg < LEG_METRES[1]:
        return False
    ahead, heights = ankles[..., 0] / leg, ankles[strikes, :, 2] / leg
    lead = ahead[:, 0] - ahead[:, 1]
    steps = np.abs(lead[strikes])
    parting = np.abs(lead) - np.abs(lead).mean()
    pendulum = np.abs(np.cos(np.interp(cycle.times, cycle.times[strikes], [0, np.pi, 2 * np.pi])))
    return bool(
        steps.min() > max(MIN_STEP, steps.max() / MAX_STEP_RATIO)
        # The pelvis is between the feet, and both move. In a kick or a side tap it stays over one of them.
        and min(ahead[strikes].max(axis=1).min(), -ahead[strikes].min(axis=1).max()) > MIN_REACH
        and abs(ahead.sum(axis=1) @ parting) < MAX_ONE_SIDEDNESS * (parting @ parting)
        # Both feet are down at a heel strike, unlike in jogging or marching on the spot.
        and np.abs(heights[:, 0] - heights[:, 1]).mean() < MAX_LIFT * steps.mean()
        and legs[strikes].min(axis=1).mean() > MIN_STRAIGHTNESS * leg
        # The feet pass each other, unlike in jumping jacks. If the tracker swaps them, they only meet.
        and max(lead.min(), -lead.max()) < MAX_PASSING_GAP
        # They swing like pendulums, unlike feet that shuffle round a turn or flicker in the tracker.
        and unit(parting) @ unit(pendulum - pendulum.mean()) > MIN_REGULARITY
    )
