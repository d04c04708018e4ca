"""Furniture of random sizes, and where on it one sits or lies."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from bench.rendered.plan import along
from kinect_monitor.simulator import Prop, furniture
from kinect_monitor.simulator.depth.shapes import Place, Shape, turning
from skeleton_core.arrays import Floats

# How each is made, the range of each of its sizes, and how often it stands against a wall.
_KINDS = {
    "bed": (furniture.bed, {"length": (1.95, 2.1), "width": (0.9, 1.6), "height": (0.35, 0.65)}, 1),
    "sofa": (furniture.sofa, {"width": (1.9, 2.3), "height": (0.38, 0.48), "back": (0.7, 0.95)}, 0.8),
    "armchair": (furniture.sofa, {"width": (0.85, 1.0), "height": (0.38, 0.48), "back": (0.8, 1.05)}, 0.5),
    "chair": (furniture.chair, {"height": (0.42, 0.48), "back": (0.8, 1.0)}, 0.3),
    "table": (furniture.table, {"width": (0.8, 1.6), "depth": (0.7, 0.9)}, 0.4),
    "low table": (furniture.table, {"width": (0.6, 1.1), "depth": (0.45, 0.6), "height": (0.35, 0.5)}, 0.2),
    "desk": (furniture.desk, {"width": (1.1, 1.6)}, 0.9),
    "chest": (furniture.cabinet, {"width": (0.5, 1.5), "height": (0.5, 1.1)}, 1),
    "wardrobe": (furniture.cabinet, {"width": (0.8, 1.6), "depth": (0.4, 0.6), "height": (1.7, 2.1)}, 1),
    "box": (furniture.cabinet, {"width": (0.35, 0.7), "depth": (0.3, 0.5), "height": (0.25, 0.6)}, 0.3),
    "lamp": (furniture.lamp, {"height": (1.3, 1.8)}, 1),
}
_ROOMS = (
    ("bed", "wardrobe", "chest", "chair", "armchair", "lamp", "box"),
    ("sofa", "armchair", "low table", "chest", "chair", "table", "lamp", "box"),
    ("bed", "sofa", "table", "chair", "chair", "chest", "box"),
    ("sofa", "desk", "chair", "wardrobe", "table", "chair", "lamp"),
)


class Seat(NamedTuple):
    """Where the pelvis goes, and where one stands before sitting down."""

    at: Place
    heading: float
    approach: Place


@dataclass(eq=False)
class Piece:
    """A piece of furniture. Places are those at the end of its prop's script so far."""

    kind: str
    parts: Shape
    height: float  # of its seat or top
    by_wall: float
    prop: Prop = field(init=False)

    def __post_init__(self) -> None:
        boxes = self.parts.boxes
        self.half = (np.abs(boxes[:, :2]) + boxes[:, 3:5]).max(axis=0, initial=0.17)

    def put(self, at: Place, heading: float) -> Self:
        self.prop = Prop(self.parts, at, heading)
        return self

    @property
    def heading(self) -> float:
        return self.prop.place(np.inf)[3]

    @property
    def outline(self) -> Floats:
        return np.array([*self.point(0), 0, *self.half, 0, self.heading])

    def point(self, ahead: float, left: float = 0.0) -> Place:
        return tuple((turning(self.heading)[:2, :2] @ (ahead, left) + self.prop.place(np.inf)[:2]).tolist())

    def rim(self) -> Floats:
        """Points round its outline, and across it."""
        corners = [(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1), (-1, -1)]
        return along([self.point(*self.half * corner) for corner in corners])

    def seat(self, rng: Generator) -> Seat:
        if self.kind == "bed":
            side, x = rng.choice([-1, 1]), rng.uniform(-0.1, 0.3)
            edge, before = (self.point(x, side * (self.half[1] + out)) for out in (-0.22, 0.3))
            return Seat(edge, self.heading + 90 * side, before)
        y = rng.uniform(-1, 1) * max(self.half[1] - 0.6, 0)
        return Seat(
            self.point(max(self.half[0] - 0.38, 0), y), self.heading, self.point(self.half[0] + 0.3, y)
        )

    def berth(self, seat: Seat, rng: Generator) -> tuple[Place, float]:
        """Where the pelvis lies, coming from that seat, and which way the head points."""
        if self.kind == "bed":
            side = np.sign(seat.heading - self.heading)
            return self.point(-0.05, side * (self.half[1] - 0.42)), self.heading + 180
        return self.point(0.12), self.heading + rng.choice([-90, 90])


def random_piece(kind: str, rng: Generator) -> Piece:
    make, ranges, by_wall = _KINDS[kind]
    sizes = {name: rng.uniform(*span) for name, span in ranges.items()}
    return Piece(kind, make(**sizes), sizes.get("height", 0.74), by_wall)


def random_pieces(rng: Generator) -> list[str]:
    """The kinds in one room, the largest first."""
    first, *others = _ROOMS[rng.integers(len(_ROOMS))]
    return [first, *(kind for kind in others if rng.random() < 0.75)]
