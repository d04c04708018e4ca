"""Random people, and how they use furniture."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from bench.rendered.pieces import Piece, Seat
from kinect_monitor.simulator import Actor, Person
from kinect_monitor.simulator.pose import both


def random_person(rng: Generator, child: bool = False) -> Person:
    return replace(
        Person.random(int(rng.integers(2**31))),
        height=rng.uniform(1.05, 1.4) if child else rng.uniform(1.48, 1.95),
        girth=rng.triangular(0.8, 1.0, 1.45),
        stoop=rng.triangular(0, 2, 20),
    )


def sit_on(actor: Actor, piece: Piece, seat: Seat, duration: float = 1.6, **angles: float) -> Actor:
    """From standing before it, or from lying on it. The knees bend as far as the seat's height needs."""
    person = actor.person
    above_knee = piece.height + 0.02 - person.shin * person.height
    bend = math.degrees(math.acos(np.clip(above_knee / (person.thigh * person.height), -0.25, 0.55)))
    if math.dist(actor.place, seat.approach) < 0.01:
        halfway = tuple(np.add(seat.at, seat.approach) / 2)
        actor.turn(seat.heading).go(
            halfway, seat.heading, duration / 2, flexion=28, **both(thigh=50, knee=55)
        )
        duration /= 2
    seated = {"seated": 1, **both(thigh=bend, knee=bend, arm=14, arm_out=40, elbow=65), **angles}
    return actor.go(seat.at, seat.heading, duration, **seated)


def stand_up(actor: Actor, seat: Seat, duration: float = 1.6) -> Actor:
    halfway = tuple(np.add(seat.at, seat.approach) / 2)
    actor.go(halfway, seat.heading, duration / 2, flexion=35, **both(thigh=55, knee=60, elbow=35))
    return actor.go(seat.approach, seat.heading, duration / 2)


def heading_to(start: tuple[float, float], goal: tuple[float, float]) -> float:
    return math.degrees(math.atan2(goal[1] - start[1], goal[0] - start[0]))
