"""The floor from skeletons alone. Evidence against it builds a rival, which wins if the camera has moved."""

import math
from collections import deque

import numpy as np

from kinect_bridge.floor.evidence import ANKLE_HEIGHT, STEP_SECONDS, Evidence, gather
from kinect_bridge.floor.fit import MEMORY, SETTLED, Fit
from kinect_bridge.floor.plane import Plane, could_be_up
from kinect_bridge.floor.stance import Stance, direction
from skeleton_core.arrays import Floats

PERIOD = 0.19  # seconds between looks at a body; weights count such looks
STEP_LOOKS = 3  # a step spans this many periods, which evens out the bob of the chest
OVERTURNING = 32.0  # the weight of contrary evidence that shows the camera to have moved
FURNITURE = 0.4  # metres; a plane this far from the soles of walkers is not the floor
DOUBT, CONVICTION = math.radians(5), math.radians(15)  # of the least of the three hints


class FloorFromPeople:
    def __init__(self, mounting: Floats) -> None:
        self.guess = Plane(mounting[2, :3], float(mounting[2, 3]))  # until someone stands or walks
        self._mounting = mounting
        self._fit: Fit | None = None
        self._rival: Fit | None = None
        self._dissent = 0.0  # the weight of unbroken evidence for the rival
        self._hints: list[Floats] = []
        self._trails: dict[int, deque[Stance]] = {}

    @property
    def plane(self) -> Plane | None:
        return self._fit.plane if self._fit else None

    def walk_off(self, plane: Plane) -> bool:
        """Whether people walk well above or below this plane."""
        fit = self._fit
        return fit is not None and fit.walked and abs(float(plane.heights(fit.sole))) > FURNITURE

    def turn(self, turn: Floats) -> None:
        """Carry what is known over to a camera that has turned about its lens."""
        self.guess, self._rival, self._trails = self.guess.turned(turn), None, {}
        self._mounting = np.column_stack([self._mounting[:, :3] @ turn.T, self._mounting[:, 3]])
        self._hints = [hints @ turn.T for hints in self._hints]
        if self._fit:
            self._fit.turn(turn)

    def look(self, body_id: int, time: float, joints: Floats, confidence: Floats) -> None:
        """Learn from one body in one frame, unless it was looked at a moment ago."""
        trail = self._trails.get(body_id)
        if trail and abs(time - trail[-1].time) < PERIOD:
            return
        stance = Stance.of(time, joints, confidence)
        if stance is None:
            return
        if trail is None:
            self._trails = {
                body: kept for body, kept in self._trails.items() if abs(time - kept[-1].time) < STEP_SECONDS
            }
            trail = self._trails[body_id] = deque(maxlen=STEP_LOOKS + 1)
        trail.append(stance)
        evidence = gather(trail[0] if len(trail) > STEP_LOOKS else None, stance)
        if evidence and could_be_up(evidence.axis, self._mounting):
            self._weigh(evidence)
        elif self._fit is None and len(self._hints) < SETTLED:
            self._take_hints(stance)

    def _weigh(self, evidence: Evidence) -> None:
        fit = self._fit
        if fit is None:
            self._fit = Fit(evidence, self._mounting[1, :3])
            return
        errors, still = fit.errors(evidence), evidence.step is None
        if max(errors) < 1:
            fit.add(evidence)
            self._rival = self._rival if still and evidence.may_sit else None
            return
        # Made-up legs sink through the floor when someone sits, and float when the head leaves the image.
        sunk, floating = fit.plane.heights(evidence.sole) < 0, errors[0] < 1 and fit.weight > MEMORY / 2
        made_up = evidence.may_sit and fit.walked and (still or sunk or floating)
        # Standing on a stool, or leaning on a wall, breaks only one of the two tolerances.
        perched = still and min(errors) < 1 and fit.weight >= SETTLED / 2
        if not (made_up or perched):
            self._dispute(fit, evidence)

    def _dispute(self, fit: Fit, evidence: Evidence) -> None:
        if self._rival and max(self._rival.errors(evidence)) < 1:
            self._rival.add(evidence)
            self._dissent += evidence.weight
        else:
            self._rival, self._dissent = Fit(evidence, self._mounting[1, :3]), evidence.weight
        outranked = fit.walked and not self._rival.walked
        if self._dissent > (OVERTURNING if outranked else min(fit.weight, OVERTURNING)):
            self._fit, self._rival = self._rival, None

    def _take_hints(self, stance: Stance) -> None:
        """A slouch looks like a tilted camera, so the guess turns only as far as all three hints agree."""
        hints = stance.hints()
        if hints is None or stance.legs is None or not could_be_up(hints[1], self._mounting):
            return
        self._hints.append(hints)
        expected = self._mounting[2, :3]
        turns = np.mean(self._hints, axis=0) - expected
        turn = np.sort(turns, axis=0)[1]
        agreed = (turns @ -self._mounting[0, :3]).min()  # on looking further down
        up = direction(expected + turn * np.interp(agreed, (DOUBT, CONVICTION), (0, 1)))
        self.guess = Plane(up, ANKLE_HEIGHT - float((stance.legs.ankles @ up).min()))
