"""Soft things that may be taken for a person, or hide one: curtains, coats and blankets."""

import math
from collections.abc import Sequence

import numpy as np

from kinect_monitor.simulator.depth.figure import Figure
from kinect_monitor.simulator.depth.shapes import NOTHING, Place, Shape, Span
from skeleton_core.joints import joint_indices

_PLEAT = 0.055  # radius
_DROP_SECONDS = 0.5
# Three panels and two sleeves, as capsules.
_HANGING = np.array(
    [[0, y, 1.45, 0, 1.3 * y, 0.6, 0.085] for y in (-0.12, 0, 0.12)]
    + [[0, y, 1.45, 0, 1.3 * y, 0.9, 0.055] for y in (-0.22, 0.22)]
)
_HEAPED = np.array(
    [[0.5, y, 0.04, -0.3, 1.6 * y, 0.02, 0.1] for y in (-0.13, 0, 0.13)]
    + [[0.45, y, 0.02, 0.15, 2.4 * y, 0.01, 0.06] for y in (-0.22, 0.22)]
)
_COVERED = [joint_indices(f"spine hip_{side} knee_{side} ankle_{side}") for side in ("left", "right")]


class Curtain:
    """Pleats that face along `heading`, and billow by up to `reach` metres during each gust (from, until)."""

    def __init__(
        self, at: Place, heading: float, gusts: Sequence[Span], width: float = 0.8, reach: float = 0.35
    ) -> None:
        self._place, self._gusts, self._reach = (*at, 0.0, heading), gusts, reach
        self._across = np.arange(-width / 2, width / 2, 1.6 * _PLEAT)
        self._pleats = np.array([[0, y, 2.2, 0, y, 0.2, _PLEAT] for y in self._across])
        self._still = Shape(capsules=self._pleats).placed(*self._place)

    def shape(self, time: float) -> Shape:
        for start, end in self._gusts:
            if start < time < end:
                strength = self._reach * math.sin(math.pi * (time - start) / (end - start))
                pleats = self._pleats.copy()
                pleats[:, 3] = strength * (0.6 + 0.4 * np.sin(2.5 * time + 4 * self._across))
                return Shape(capsules=pleats).placed(*self._place)
        return self._still


class Coat:
    """It is there `during` a span: at shoulder height until it is `dropped`, and then in a heap."""

    def __init__(self, at: Place, heading: float, dropped: float, during: Span = (0.0, math.inf)) -> None:
        self._place, self._dropped, self._during = (*at, 0.0, heading), dropped, during
        self._hanging, self._heaped = self._fallen(0), self._fallen(1)

    def shape(self, time: float) -> Shape:
        if not self._during[0] <= time < self._during[1]:
            return NOTHING
        progress = (time - self._dropped) / _DROP_SECONDS
        if 0 < progress < 1:
            return self._fallen(progress**2)
        return self._hanging if progress <= 0 else self._heaped

    def _fallen(self, share: float) -> Shape:
        return Shape(capsules=_HANGING + share * (_HEAPED - _HANGING)).placed(*self._place)


class Blanket:
    """It covers a sleeper below the chest `during` a span, and stays, rumpled, on a bed of `height`."""

    def __init__(self, sleeper: Figure, during: Span, height: float) -> None:
        self._sleeper, self._during, self._height = sleeper, during, height
        self._left_behind = self._over(during[1], 0.55)
        self._latest = NOTHING, NOTHING  # the sleeper's shape, and the blanket's over it

    def shape(self, time: float) -> Shape:
        if time < self._during[0]:
            return NOTHING
        if time >= self._during[1]:
            return self._left_behind
        body = self._sleeper.shape(time)
        if body is not self._latest[0]:
            self._latest = body, self._over(time, 1)
        return self._latest[1]

    def _over(self, time: float, fullness: float) -> Shape:
        """Thick rolls along each leg and up the trunk, and beside them the cloth that slopes to the bed."""
        legs = self._sleeper.points[self._sleeper.frame_at(time)][_COVERED]
        legs[..., 2] = self._height + fullness * (legs[..., 2] - self._height - 0.03)
        along = legs[0, -1] - legs[0, 0]
        aside = 0.16 * np.array([-along[1], along[0], 0]) / np.hypot(*along[:2])
        slopes = legs.mean(axis=0) * (1, 1, 0) + (0, 0, self._height)
        lines = np.array([*legs, slopes + aside, slopes - aside])
        radii = np.full((4, 3, 1), 0.17 * fullness)
        return Shape(capsules=np.concatenate([lines[:, :-1], lines[:, 1:], radii], axis=2).reshape(-1, 7))
