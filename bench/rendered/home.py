"""A random furnished room with a door, and a camera on one of its walls."""

import math
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bench.rendered.pieces import Piece, random_piece, random_pieces
from bench.rendered.plan import Planner, clearance
from kinect_monitor.simulator import Camera, Prop, furniture
from kinect_monitor.simulator.depth.sensor import KINECT
from kinect_monitor.simulator.depth.shapes import Place, turning
from skeleton_core.arrays import Bools, Floats

_HINGE = furniture.DOOR_WIDTH / 2
_RANGE = (1.3, 5.5)  # metres from the lens, within which something counts as in view


class Frame(NamedTuple):
    """A place and a heading, from which other places are measured."""

    at: Place
    heading: float

    def point(self, ahead: float, left: float = 0.0) -> Place:
        return tuple((turning(self.heading)[:2, :2] @ (ahead, left) + self.at).tolist())


class Home:
    """Everything is in the camera's floor frame, in which the walls are askew."""

    def __init__(self, rng: Generator, rate: float, needs: str = "") -> None:
        """`needs` names a kind of furniture that is placed first."""
        self.rng = rng
        self._size = length, width = rng.uniform(4.2, 6.5), rng.uniform(3.8, 6.0)
        side = rng.uniform(-1, 1) * (width / 2 - 0.3)
        heading = math.degrees(math.atan2(side, 0.65 * length)) + rng.uniform(-8, 8)
        self._room = Frame(Frame((0, 0), heading).point(length / 2 - 0.15, -side), heading)
        height = rng.uniform(0.8, 2.7)
        tilt = math.degrees(math.atan2(height - rng.uniform(0.3, 0.75), rng.uniform(2.8, 3.8)))
        self.camera = Camera(height, tilt, rng.normal(0, 1.5), rate, tracker="kinect_v2")
        self._build_walls(max(height + 0.1, rng.uniform(2.4, 3.0)))
        self.pieces: list[Piece] = []
        for kind in [needs] * bool(needs) + random_pieces(rng):
            self._furnish(kind)
        self.rearranged()

    @property
    def props(self) -> list[Prop]:
        return [self.walls, self.door, *self.panes, *(piece.prop for piece in self.pieces)]

    def obstacles(self) -> Floats:
        """(B, 7) outlines of the walls, the open door and the furniture."""
        return np.vstack([self._fixed, *(piece.outline for piece in self.pieces)])

    def rearranged(self) -> None:
        """Call after furniture has moved."""
        self._planner = None

    def route(self, start: Place, goal: Place, width: float = 0.2) -> list[Place] | None:
        if goal != self.hall and not self._contains(np.array(goal)):
            return None
        if self._planner is None:
            corners = np.array([self.hall, *(self._spot(x, y) for x in (-0.5, 0.5) for y in (-0.5, 0.5))])
            self._planner = Planner(self.obstacles(), corners.min(axis=0) - 0.8, corners.max(axis=0) + 0.8)
        return self._planner.route(start, goal, width)

    def free_spot(self, room: float = 0.4, in_view: bool = True) -> Place:
        """A random place with that much room round it, or the roomiest if there is none."""
        spots = np.array([self._spot(*shares) for shares in self.rng.uniform(-0.5, 0.5, (80, 2))])
        seen = self.sees(np.column_stack([spots, np.full(len(spots), 0.4)])) | (not in_view)
        return tuple(
            spots[np.argmax(clearance(spots, self.obstacles()).clip(0, room) * (seen + 0.01))].tolist()
        )

    def wall_spot(self, margin: float = 0.6) -> Frame:
        """On a wall other than the camera's, facing into the room."""
        wall, share = self.rng.choice([180, 180, 90, 270]), self.rng.uniform(-1, 1)
        depth, span = self._size if wall == 180 else self._size[::-1]
        inwards = Frame(self._room.at, self._room.heading + wall)
        return Frame(inwards.point(-depth / 2, share * (span / 2 - margin)), inwards.heading)

    def sees(self, points: Floats) -> Bools:
        """Whether (..., 3) points are in the camera's field and range, be they hidden or not."""
        optical = (points - self.camera.floor[:, 3]) @ self.camera.floor[:, :3]
        pixels, depth = KINECT.project(optical), optical[..., 2]
        inside = ((pixels > 0) & (pixels < (KINECT.width, KINECT.height))).all(axis=-1)
        return inside & (depth > _RANGE[0]) & (depth < _RANGE[1])

    def fits(self, piece: Piece, gap: float = 0.0, instead_of: Piece | None = None) -> bool:
        """Whether it is inside the room, and clear of the door, the camera and the other furniture."""
        rim = piece.rim()
        others = [other.outline for other in self.pieces if other is not instead_of]
        return (
            self._contains(rim)
            and clearance(rim, np.reshape(others, (-1, 7))).min() > gap
            and clearance(np.array([self._doorway.point(0.45), (0.2, 0)]), piece.outline[None]).min() > 0.8
        )

    def can_move(self, piece: Piece, to: Place, reachable: Place) -> bool:
        """Whether it can slide straight there, and leave a way from the hall to `reachable`."""
        steps = [
            replace(piece).put(tuple(at), piece.heading) for at in np.linspace(piece.point(0), to, 4)[1:]
        ]
        if not all(self.fits(step, 0.1, instead_of=piece) for step in steps):
            return False
        afterwards = copy(self)
        afterwards.pieces = [steps[-1] if other is piece else other for other in self.pieces]
        afterwards.rearranged()
        return afterwards.route(reachable, self.hall, width=0.25) is not None

    def _contains(self, points: Floats) -> bool:
        offsets = (points - self._room.at) @ turning(self._room.heading)[:2, :2]
        return bool((2 * np.abs(offsets) < self._size).all())

    def _spot(self, *shares: float) -> Place:
        return self._room.point(*np.multiply(shares, self._size))

    def _build_walls(self, height: float) -> None:
        self._doorway = doorway = self.wall_spot(0.8)
        opening = (np.subtract(doorway.at, self._room.at) @ turning(self._room.heading)[:2, :2]).tolist()
        spans = [(-size / 2, size / 2) for size in self._size]
        self.walls = Prop(furniture.room(*spans, height, tuple(opening)).parts, *self._room)
        # People come and go on the side of the hall that the camera cannot see through the doorway.
        side = min((1, -1), key=lambda side: math.hypot(*doorway.point(0, side)))
        self.hall = doorway.point(-0.6, 1.3 * side)
        self.door_shut = doorway.heading + 90 * side
        self.door_open = self.door_shut + self.rng.choice([-1, 1]) * self.rng.uniform(88, 100)
        self.door = Prop(furniture.door(), doorway.point(0, -_HINGE * side), self.door_open)
        walls = self.walls.shape(0).boxes
        self._fixed = np.vstack([walls[np.abs(walls[:, 2] - 1) < walls[:, 5]], self.door.shape(0).boxes])
        windows = [self.wall_spot(0.9) for _ in range(self.rng.integers(3))]
        self.windows = [window for window in windows if math.dist(window.at, doorway.at) > 1.5]
        self.panes = [Prop(furniture.pane(self.rng.uniform(0.8, 1.4)), *window) for window in self.windows]

    def _furnish(self, kind: str) -> None:
        for _ in range(12 if self.pieces else 60):
            piece = random_piece(kind, self.rng)
            if self.rng.random() < piece.by_wall:
                wall = self.wall_spot()
                turn = self.rng.choice([0, 90, -90]) if kind == "bed" else 0
                piece.put(wall.point(piece.half[1 if turn else 0] + 0.08), wall.heading + turn)
            else:
                piece.put(self._spot(*self.rng.uniform(-0.45, 0.45, 2)), self.rng.uniform(0, 360))
            seen = self.pieces or self.sees(np.array([*piece.point(0), 0.5]))  # the first is always in view
            if seen and self.fits(piece, gap=0.15):
                self.pieces.append(piece)
                return
