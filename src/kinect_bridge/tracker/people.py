"""Gives each body an id that lasts while people move, cross and hide each other."""

import itertools
import math
from dataclasses import dataclass, field, replace

import numpy as np

from kinect_bridge.tracker.landmarks import Region
from kinect_bridge.tracker.lifting import NEAREST, Body
from skeleton_core.arrays import Floats
from skeleton_core.camera import Intrinsics
from skeleton_core.geometry import chest, length, pelvis, unit
from skeleton_core.joints import MIRRORED, Joint

MEMORY = 3.0  # seconds for which a person who is out of sight keeps their id
HORIZON = 1.0  # seconds for which they are taken to move on as before
TOUCHING = 0.2  # metres; a joint this near to another body's is on that body
REACH, STRAY_SPEED = 0.45, 1.0  # metres, and m/s, by which a person may miss their predicted place
VELOCITY_SECONDS = 0.2
PATIENCE = 0.5  # seconds for which a flipped or headless body is put down to the network
TURN_SPEED = 4 * math.pi  # radians a second; nobody turns faster


@dataclass(eq=False)
class Person:
    """One id's track: its latest body and its velocity, which predict where it will be."""

    id: int
    body: Body
    seen: float  # when `body` was
    velocity: Floats = field(default_factory=lambda: np.zeros(3))
    flipped_for: float = 0.0
    headless_for: float = 0.0

    def expected(self, time: float) -> Floats:
        return self.body.centre + self.velocity * min(time - self.seen, HORIZON)

    def region(self, time: float, lens: Intrinsics) -> Region:
        """The last region, carried along with the person."""
        (x, y, z), (new_x, new_y, new_z) = self.body.centre.tolist(), self.expected(time).tolist()
        last, new_z = self.body.region, max(new_z, z / 2, NEAREST)
        return Region(
            lens.cx + ((last.x - lens.cx) * z + (new_x - x) * lens.fx) / new_z,
            lens.cy + ((last.y - lens.cy) * z + (new_y - y) * lens.fy) / new_z,
            last.size * z / new_z,
            last.angle,
        )

    def is_upside_down(self, time: float, body: Body) -> bool:
        """Whether this is the person of a moment ago with their feet taken for their head."""
        before, now = (unit(chest(b.positions) - pelvis(b.positions)) for b in (self.body, body))
        near = math.dist(self.expected(time), body.centre) < 2 * REACH
        return time - self.seen < HORIZON and near and bool(before @ now < -0.7)

    def update(self, time: float, body: Body) -> None:
        elapsed = time - self.seen
        self.headless_for = self.headless_for + elapsed if body.headless else 0
        self.flipped_for = self.flipped_for + elapsed if self._flipped(body, elapsed) else 0
        if 0 < self.flipped_for < PATIENCE:
            body = replace(body, positions=body.positions[MIRRORED], confidence=body.confidence[MIRRORED])
        self.velocity = self.velocity + (body.centre - self.expected(time)) / (elapsed + VELOCITY_SECONDS)
        self.body, self.seen = body, time

    def _flipped(self, body: Body, elapsed: float) -> bool:
        """Whether left and right changed places faster than a person can turn."""
        before, now = _across(self.body), _across(body)
        possible = min(math.pi / 2 + TURN_SPEED * elapsed / 2, math.pi)
        return bool(before @ now < math.cos(possible) * math.sqrt((before @ before) * (now @ now)))


def _across(body: Body) -> Floats:
    at = body.positions
    across: Floats = (
        at[Joint.SHOULDER_LEFT] - at[Joint.SHOULDER_RIGHT] + at[Joint.HIP_LEFT] - at[Joint.HIP_RIGHT]
    )
    return across


def is_among(body: Body, others: list[Body]) -> bool:
    """Whether most of a body lies on others: it is one of them again, or a false one made of their limbs."""
    if not others:
        return False
    gaps = length(body.positions[:, None] - np.concatenate([other.positions for other in others]))
    return bool(body.confidence @ (gaps.min(axis=1) < TOUCHING) > body.confidence.sum() / 2)


class People:
    """The current tracks. Matches each frame's bodies to them, nearest first, and starts new ones."""

    def __init__(self) -> None:
        self._known: list[Person] = []
        self._ids = itertools.count(1)

    def recent(self, time: float) -> list[Person]:
        """Those whose place in this frame can be predicted, nearest first."""
        self._known = [
            person
            for person in self._known
            if 0 <= time - person.seen < MEMORY and person.headless_for < PATIENCE
        ]
        recent = [person for person in self._known if time - person.seen < HORIZON]
        return sorted(recent, key=lambda person: person.body.centre[2])

    def update(self, time: float, followed: list[Body], detected: list[Body]) -> list[Person]:
        """The people in this frame. Any body may turn out to be anyone; only a detected one may be new."""
        detected = [body for body in detected if not any(p.is_upside_down(time, body) for p in self._known)]
        bodies = followed + detected
        claims = []
        for person in self._known:
            absence = min(time - person.seen, HORIZON)
            for index, body in enumerate(bodies):
                miss = math.dist(person.expected(time), body.centre)
                if miss < REACH + STRAY_SPEED * absence:
                    claims.append((miss + REACH * absence, index, person))  # who was just seen comes first

        present: dict[int, Person] = {}
        for _, index, person in sorted(claims, key=lambda claim: claim[0]):
            if index not in present and person not in present.values():
                person.update(time, bodies[index])
                present[index] = person
        for index, body in enumerate(detected, len(followed)):
            if index not in present and not body.headless:
                present[index] = Person(next(self._ids), body, time)
                self._known.append(present[index])
        return sorted(present.values(), key=lambda person: person.id)
