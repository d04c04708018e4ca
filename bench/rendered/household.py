"""Who and what is in a home over some minutes, while their scripts are being written."""

import numpy as np

from bench.rendered.home import Home
from bench.rendered.people import random_person
from bench.rendered.pieces import Piece, Seat
from bench.rendered.recorded import Replay
from kinect_monitor.simulator import Actor
from kinect_monitor.simulator.depth.shapes import Place, Span, Thing
from skeleton_core.arrays import Floats


class Household:
    """Between activities the resident stands in the room or in the hall, and the visitor is in the hall."""

    def __init__(self, home: Home, movements: list[Floats]) -> None:
        self.home, self.rng, self.movements = home, home.rng, movements
        self.resident = Actor(
            random_person(self.rng), home.hall if self.rng.random() < 0.5 else home.free_spot()
        )
        self.visitor = Actor(random_person(self.rng, child=self.rng.random() < 0.3), home.hall).leave()
        self.pace = self.rng.uniform(0.55, 1.15)
        self.things: list[Thing] = []
        self.replays: list[Replay] = []
        self.blankets: list[tuple[Span, float]] = []  # when the resident is covered, and the bed's height
        self.events: list[tuple[float, str]] = []
        self._door_is_shut = False

    def note(self, name: str, time: float | None = None) -> None:
        self.events.append((self.resident.time if time is None else time, name))

    def walk(self, actor: Actor, goal: Place) -> bool:
        """Go round the furniture and through the door, unless there is no way."""
        route = self.home.route(actor.place, goal)
        if route is None:
            return False
        through_door = self.home.hall in (actor.place, goal)
        if through_door and self._door_is_shut:
            actor.wait(self._swing_door(actor.time) - actor.time)
        actor.enter().walk(*route, pace=self.pace * self.rng.uniform(0.85, 1.15))
        if goal == self.home.hall:
            actor.go(goal, 0, 0.1).leave()
        if through_door and self.rng.random() < 0.5:
            self._swing_door(actor.time)
        return True

    def pick(self, *kinds: str) -> Piece | None:
        pieces = [piece for piece in self.home.pieces if piece.kind in kinds]
        return pieces[self.rng.integers(len(pieces))] if pieces else None

    def walk_to_seat(self, *kinds: str) -> tuple[Piece, Seat] | None:
        piece = self.pick(*kinds)
        seat = piece and piece.seat(self.rng)
        return (piece, seat) if seat and self.walk(self.resident, seat.approach) else None

    def _swing_door(self, time: float) -> float:
        """Open or shut it, and say when that is done."""
        door, self._door_is_shut = self.home.door, not self._door_is_shut
        door.wait(np.clip(time - door.time, 0, None))
        self.note("door", door.time)
        heading = self.home.door_shut if self._door_is_shut else self.home.door_open
        return door.move(self.rng.uniform(0.8, 2.5), heading=heading).time
