"""A running least-squares floor: standing bodies are vertical, and walking keeps the chest level."""

import math

import numpy as np

from kinect_bridge.floor.evidence import Evidence
from kinect_bridge.floor.plane import Plane
from kinect_bridge.floor.stance import degrees_between, direction
from skeleton_core.arrays import Floats

SETTLED = 10.0  # the weight beyond which standing still adds nothing new
MEMORY = 200.0
ROLL_DOUBT = 2.0  # the weight of the belief that the camera is not rolled, as few are
PATH_TRUST = 1.5  # what a square metre of steps counts against the bodies' axes, which trackers bias
PATH_MEMORY = 12.0  # square metres of steps
MOST_TURN = math.radians(1.5)  # in one refinement of a settled floor, lest it read as motion
LEAN_LEEWAY = 12.0  # degrees
HEIGHT_LEEWAY, LEEWAY_PER_METRE = 0.15, 0.05


class Fit:
    def __init__(self, first: Evidence, sideways: Floats) -> None:
        self.plane = Plane(first.axis, 0.0)
        self.sole = first.sole  # the mean
        self.weight = 0.0
        self.walked = False
        self._axis, self._sideways = first.axis, sideways
        self._path = np.zeros((3, 3))
        self.add(first)

    def add(self, evidence: Evidence) -> None:
        step = evidence.step
        if step is None and self.weight >= (1 if evidence.may_sit else SETTLED):
            return
        self.weight = min(self.weight + evidence.weight, MEMORY)
        share = evidence.weight / self.weight
        self._axis = self._axis + share * (evidence.axis - self._axis)
        self.sole = self.sole + share * (evidence.sole - self.sole)
        if step is not None:
            self.walked = True
            self._path = self._path * (1 - min(float(step @ step) / PATH_MEMORY, 1)) + step[:, None] * step
        roll = self._axis @ self._sideways
        axis = self._axis - self._sideways * (roll * ROLL_DOUBT / (ROLL_DOUBT + self.weight))
        # The direction nearest the bodies' axes that is also square to their steps.
        turn = direction(np.linalg.solve(np.eye(3) + PATH_TRUST * self._path, axis)) - self.plane.up
        if self.weight > SETTLED:
            turn *= MOST_TURN / max(math.hypot(*turn), MOST_TURN)
        up = direction(self.plane.up + turn)
        self.plane = Plane(up, -float(up @ self.sole))

    def turn(self, turn: Floats) -> None:
        self.plane, self.sole = self.plane.turned(turn), turn @ self.sole
        self._axis, self._sideways = turn @ self._axis, turn @ self._sideways
        self._path = turn @ self._path @ turn.T

    def errors(self, evidence: Evidence) -> tuple[float, float]:
        """How far the axis and the sole are from this floor, as multiples of what is tolerated."""
        leeway = HEIGHT_LEEWAY + LEEWAY_PER_METRE * math.dist(evidence.sole, self.sole)
        lean = degrees_between(evidence.axis, self.plane.up)
        return lean / LEAN_LEEWAY, abs(float(self.plane.heights(evidence.sole))) / leeway
