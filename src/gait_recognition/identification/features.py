"""What the default method measures in a cycle: the body's build and its movement, in metres.

Every feature is an average over the cycle, so neither the frame rate nor the foot that leads matters.
A feature whose joints were missing for most of the cycle is NaN.
"""

import numpy as np

from gait_recognition.cycles.cycle import Cycle
from skeleton_core.arrays import Floats
from skeleton_core.geometry import length, pelvis, unit
from skeleton_core.joints import BONES, JOINT_COUNT, MIRRORED, Joint

# What brings other quantities to the scale of lengths, whose noise is a few millimetres.
METRES_PER_RADIAN = 0.2
METRES_PER_SECOND = 0.2
METRES_PER_VIEW = 0.03

_FIRST, _SECOND = np.triu_indices(JOINT_COUNT, 1)
_PAIR_NUMBERS = np.zeros((JOINT_COUNT, JOINT_COUNT), int)
_PAIR_NUMBERS[_FIRST, _SECOND] = _PAIR_NUMBERS[_SECOND, _FIRST] = np.arange(len(_FIRST))
_MIRRORED_PAIRS = _PAIR_NUMBERS[MIRRORED[_FIRST], MIRRORED[_SECOND]]
_MIRRORED_BONES = MIRRORED[1:] - 1
_REFLECTION = np.array([[1, -1, 1], [1, 1, 1]])[:, None]  # turns a mean round, and leaves a spread


def rich_features(cycle: Cycle, *, near_side: bool = True) -> Floats:
    """With `near_side`, the body's sides are told apart as near to and far from the camera."""
    body, path = cycle.body, pelvis(cycle.positions) @ cycle.axes.T
    durations = np.gradient(cycle.times)
    durations[[0, -1]] /= 2
    trust = cycle.reliability + 1e-3

    pairs = length(body[:, _FIRST] - body[:, _SECOND])
    pairs = _mean_and_spread(pairs, trust[:, _FIRST] * trust[:, _SECOND], durations)
    joints = _mean_and_spread(body, trust[..., None], durations)
    bones = unit(body[:, BONES[:, 1]] - body[:, BONES[:, 0]]) * METRES_PER_RADIAN
    bones = _mean_and_spread(bones, trust[:, BONES[:, 1], None], durations)
    waves = (body - joints[0])[:, None] * _waves(cycle.times, body, durations)[..., None, None]
    swings = _mean_and_spread(waves, trust[:, None, :, None], durations)[0]
    measures = np.concatenate([pairs, joints, bones, swings], axis=None)

    place = path.mean(axis=0)
    ahead, side, above = unit(place)
    if near_side:
        # A tracker errs alike on whichever side it cannot see. Weighting the difference between the sides by
        # the view gives that error one sign in both directions of walking, and fades it out from the front.
        reflected = [joints[:, MIRRORED] * _REFLECTION, bones[:, _MIRRORED_BONES] * _REFLECTION]
        later = -swings[:, MIRRORED] * _REFLECTION[0]  # the other foot leads half a cycle later
        mirrored = np.concatenate([pairs[:, _MIRRORED_PAIRS], *reflected, later], axis=None)
        measures = (measures + mirrored + side * (measures - mirrored)) / 2

    # The view says nothing of who walks, but lets whitening take out what it does to the other features.
    view = np.array([ahead, side**2, above, length(place) / 3]) * METRES_PER_VIEW
    return np.concatenate([measures, _sway(cycle.times, path), [cycle.times[-1] * METRES_PER_SECOND], view])


def _mean_and_spread(values: Floats, trust: Floats, durations: Floats) -> Floats:
    """(2, ...) statistics over the first axis, each frame counting by its duration and reliability."""
    present = ~np.isnan(values)
    weights, values = present * trust, np.where(present, values, 0)
    mass, total, squares, seen = np.tensordot(
        [weights, weights * values, weights * values**2, present], durations, (1, 0)
    )
    mass = np.where(seen > durations.sum() / 2, mass, np.nan)
    mean = total / mass
    return np.array([mean, np.sqrt(np.maximum(squares / mass - mean**2, 0))])


def _waves(times: Floats, body: Floats, durations: Floats) -> Floats:
    """(T, 2) the cosine and sine of the gait's phase, which is zero when the left foot is furthest ahead."""
    lead = body[:, Joint.ANKLE_LEFT, 0] - body[:, Joint.ANKLE_RIGHT, 0]
    turns = np.exp(2j * np.pi * times / times[-1])
    turns *= np.exp(
        -0.5j * np.angle(durations @ (lead * turns) ** 2)
    )  # squared, in case the legs were swapped
    waves: Floats = np.column_stack([turns.real, turns.imag]) * np.sign(lead @ turns.real)
    return waves


def _sway(times: Floats, path: Floats) -> Floats:
    """How far the pelvis strays from steady progress, along each axis."""
    trend, offsets = unit(times - times.mean()), path - path.mean(axis=0)
    sway: Floats = (offsets - np.outer(trend, trend @ offsets)).std(axis=0)
    return sway
