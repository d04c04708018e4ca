"""A pet, from the size of a cat to that of a wolfhound."""

import math
from typing import Self

import numpy as np

from kinect_monitor.simulator.depth.prop import Prop
from kinect_monitor.simulator.depth.shapes import NOTHING, Place, Shape

# Capsules, in shoulder heights: trunk, neck, head, tail and four legs.
_LEGS = [(x, y) for x in (0.42, -0.42) for y in (0.13, -0.13)]
_STANDING = np.array(
    [
        [-0.4, 0, 0.76, 0.38, 0, 0.75, 0.24],
        [0.45, 0, 0.85, 0.68, 0, 1.1, 0.14],
        [0.7, 0, 1.13, 0.92, 0, 1.06, 0.12],
        [-0.6, 0, 0.88, -0.98, 0, 0.75, 0.05],
        *([x, y, 0.65, x, y, 0.06, 0.065] for x, y in _LEGS),
    ]
)
_LYING = np.array(
    [
        [-0.4, 0, 0.22, 0.38, 0, 0.23, 0.25],
        [0.45, 0, 0.25, 0.7, 0.05, 0.2, 0.14],
        [0.72, 0.05, 0.18, 0.92, 0.15, 0.12, 0.12],
        [-0.6, 0, 0.15, -0.92, 0.2, 0.05, 0.05],
        *([x, y, 0.12, x + 0.2, y + 0.5, 0.06, 0.065] for x, y in _LEGS),
    ]
)
_TROT = np.array([1, -1, -1, 1]) * 0.28  # diagonal legs swing together


class Dog:
    """Scripted like an `Actor`. `size` is its height at the shoulder."""

    def __init__(self, at: Place, size: float = 0.55) -> None:
        self.size, self.path = size, Prop(NOTHING, at)
        self._times, self._lying = [0.0], [0.0]
        self._latest: tuple[tuple[float, ...], Shape] = (), NOTHING

    @property
    def time(self) -> float:
        return self.path.time

    def wait(self, seconds: float) -> Self:
        self.path.wait(seconds)
        return self

    def walk(self, *waypoints: Place, speed: float = 0.9) -> Self:
        self._settle(0).path.drive(*waypoints, speed=speed, turn_rate=400)
        return self

    def lie_down(self, seconds: float = 0.0) -> Self:
        return self._settle(1).wait(seconds)

    def jump(self, to: Place, height: float = 0.0) -> Self:
        """Onto a sofa of that height, or down again."""
        x, y, z, _ = self._settle(0).path.face(to, 400).place(self.time)
        self.path.move(0.2, ((x + to[0]) / 2, (y + to[1]) / 2), height=max(z, height) + 0.08)
        self.path.move(0.25, to, height=height)
        return self

    def shape(self, time: float) -> Shape:
        place, lying = self.path.place(time), float(np.interp(time, self._times, self._lying))
        if (*place, lying) != self._latest[0]:
            capsules = _STANDING + lying * (_LYING - _STANDING)
            if place[:2] != self.path.place(time + 0.1)[:2]:
                capsules[-4:, 3] += _TROT * math.sin(7 * time / self.size**0.5)
            self._latest = (*place, lying), Shape(capsules=capsules * self.size).placed(*place)
        return self._latest[1]

    def _settle(self, lying: float) -> Self:
        if lying != self._lying[-1]:
            self._times += [self.time, self.time + 0.7]
            self._lying += [self._lying[-1], lying]
            self.wait(0.7)
        return self
