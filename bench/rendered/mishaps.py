"""The kinds of fall: what someone was doing, and what brings them down."""

from typing import NamedTuple

import numpy as np

from bench.rendered.home import Home
from bench.rendered.people import heading_to, random_person, sit_on, stand_up
from bench.rendered.ragdoll import Mishap
from kinect_monitor.simulator import Actor
from kinect_monitor.simulator.depth.shapes import Place

KINDS = (
    "trip",
    "slip",
    "sideways",
    "backward",
    "faint",
    "slump",
    "towards lens",
    "wall",
    "chair",
    "rising",
    "bed",
)
NEEDS = {"chair": "chair", "rising": "armchair", "bed": "bed"}
_LONGEST_WALK = 6.0  # seconds


class Setup(NamedTuple):
    """A script up to a fall. Without a mishap, the script holds the fall as well."""

    actor: Actor
    start: float
    mishap: Mishap | None
    opening: float = 0.0  # the time in the script at which the scene begins


def set_up(kind: str, home: Home, enters: bool) -> Setup | None:
    """None if this try does not suit the room."""
    if kind in NEEDS:
        return _from_furniture(kind, home, enters)
    rng, wall = home.rng, home.wall_spot()
    actor = _arriving(home, wall.point(0.24) if kind == "wall" else home.free_spot(0.5), enters)
    if actor is None:
        return None
    if kind == "wall":
        actor.go(wall.point(0.16), wall.heading, 1.0).wait(rng.uniform(0.3, 1))
        start = actor.time
        return Setup(actor.slide_down(rng.uniform(1.2, 3), side_bend=rng.normal(0, 12)), start, None)
    if kind == "towards lens":
        actor.turn(heading_to(actor.place, (0, 0)))
    if kind in ("trip", "slip"):
        start = actor.time - 0.6  # in full stride
    else:
        start = (actor.bend if rng.random() < 0.2 else actor.stand)(rng.uniform(0, 0.8)).time
    ahead = float(actor.poses(np.array([start])).heading[0]) + rng.normal(0, 12)
    push, tone = rng.uniform(0.12, 0.35), rng.uniform(0.25, 1)
    mishap = {
        "trip": Mishap(ahead, push, tone=tone, sweep=0.25, braces=True),
        "slip": Mishap(ahead + 180, push, tone=tone, sweep=rng.uniform(0.15, 0.3), friction=0.1, braces=True),
        "sideways": Mishap(ahead + rng.choice([-90, 90]), push + 0.05, tone=tone, braces=rng.random() < 0.5),
        "backward": Mishap(ahead + 180, push, tone=tone, braces=rng.random() < 0.5),
        "faint": Mishap(rng.uniform(0, 360), push / 3, tone=rng.uniform(0, 0.1)),
        "slump": Mishap(rng.uniform(0, 360), 0.05, 2.5, tone=0.05, holding_on=rng.uniform(1.5, 3)),
        "towards lens": Mishap(ahead, push, tone=tone, braces=rng.random() < 0.7),
    }[kind]
    return Setup(actor, start, mishap._replace(stirs=kind != "faint" and rng.random() < 0.4))


def _from_furniture(kind: str, home: Home, enters: bool) -> Setup | None:
    rng = home.rng
    piece = next((piece for piece in home.pieces if piece.kind == NEEDS[kind]), None)
    if piece is None:
        return None
    seat = piece.seat(rng)
    if not home.sees(np.array([*seat.approach, 0.2])) or home.route(home.hall, seat.approach) is None:
        return None
    actor = (
        _arriving(home, seat.approach, True)
        if enters
        else Actor(random_person(rng), seat.approach, seat.heading)
    )
    if actor is None:
        return None
    sit_on(actor, piece, seat, 1.4)
    if kind == "bed":
        actor.lie_on(*piece.berth(seat, rng), piece.height, rng.choice(["backward", "left", "right"]), 2.0)
    opening = 0 if enters else actor.time
    actor.wait(rng.uniform(1, 2) if enters else rng.uniform(3, 5))
    if kind == "rising":
        start = stand_up(actor, seat).time - rng.uniform(0, 0.5)
        return Setup(
            actor, start, Mishap(seat.heading + rng.uniform(-80, 80), 0.25, tone=0.3, braces=True), opening
        )
    if kind == "chair":
        return Setup(
            actor, actor.time, Mishap(seat.heading + rng.uniform(-100, 100), 0.25, 0.9, tone=0.05), opening
        )
    return Setup(actor, actor.time, Mishap(seat.heading, rng.uniform(0.45, 0.6), 2.0, tone=0.1), opening)


def _arriving(home: Home, goal: Place, enters: bool) -> Actor | None:
    """Someone who walks there: through the door of an empty room, or from elsewhere in it."""
    origin = home.hall if enters else home.free_spot()
    route = home.route(origin, goal)
    if route is None:
        return None
    actor = Actor(random_person(home.rng), origin, heading_to(origin, route[0]))
    actor.wait(home.rng.uniform(0.5, 1) if enters else home.rng.uniform(1, 2.5))
    began = actor.time
    actor.walk(*route, pace=home.rng.uniform(0.6, 1.1))
    return actor if 1.5 < actor.time - began < _LONGEST_WALK else None
