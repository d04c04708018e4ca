"""Where a robot should stand to attend to someone who is down."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.silhouettes import CELL, BareFloor

Place = tuple[float, float]

# Metres from the middle of the person.
NEAREST, FARTHEST = 0.8, 1.6
UNSEEN_DISTANCE = 1.3  # clear of their feet, whichever way they lie
STAYS_PUT = 0.3  # metres that a person may shift before a spot is chosen afresh
ROOM = 3  # cells along a side of the square that a robot needs
DETOUR_WEIGHT = 0.5  # of a metre of the robot's way, against one of distance from the person


class Approach:
    """Remembers the bare floor and the camera's place, and keeps a spot while the person stays put."""

    def __init__(self) -> None:
        self._camera: Place = (0.0, 0.0)
        self._bare_floor: BareFloor | None = None
        self._chosen: tuple[Place, Place] | None = None  # the person's place, and the spot seen to be free

    def look(self, block: Block) -> None:
        self._camera = float(block.floor[-1, 0, 3]), float(block.floor[-1, 1, 3])
        for seen in block.silhouettes or ():
            self._bare_floor = seen.bare_floor or self._bare_floor

    def forget_spot(self) -> None:
        """By the next alert, the furniture may have moved."""
        self._chosen = None

    def goal(self, person: Place) -> tuple[Place, float]:
        """A spot, and the heading in radians that faces the person from there."""
        if self._chosen and math.dist(self._chosen[0], person) > STAYS_PUT:
            self._chosen = None
        free = _free_spots(self._bare_floor)
        distances = np.linalg.norm(free - person, axis=1)
        beside = (distances >= NEAREST) & (distances <= FARTHEST)
        # A robot that has come close no longer sees the spot under itself, and must not be sent round again.
        if beside.any() and not self._chosen:
            costs = distances + DETOUR_WEIGHT * np.linalg.norm(free - self._camera, axis=1)
            x, y = free[beside][costs[beside].argmin()].tolist()
            self._chosen = person, (x, y)
        x, y = self._chosen[1] if self._chosen else self._on_the_cameras_side(person)
        return (x, y), math.atan2(person[1] - y, person[0] - x)

    def _on_the_cameras_side(self, person: Place) -> Place:
        away = math.atan2(self._camera[1] - person[1], self._camera[0] - person[0])
        return person[0] + UNSEEN_DISTANCE * math.cos(away), person[1] + UNSEEN_DISTANCE * math.sin(away)


def _free_spots(bare: BareFloor | None) -> Floats:
    """(N, 2) the middles of the squares that are bare throughout."""
    if bare is None or min(bare.cells.shape) < ROOM:
        return np.empty((0, 2))
    squares = np.argwhere(sliding_window_view(bare.cells, (ROOM, ROOM)).all(axis=(2, 3)))
    spots: Floats = np.array(bare.corner) + CELL * (squares + ROOM / 2)
    return spots
