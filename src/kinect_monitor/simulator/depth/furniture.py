"""Rooms and furniture. Each piece stands on the floor round its origin and faces along x."""

import numpy as np

from kinect_monitor.simulator.depth.prop import Prop
from kinect_monitor.simulator.depth.shapes import Shape, Span, boxes

DOOR_WIDTH, DOOR_HEIGHT = 0.9, 2.0
_WALL = 0.1
_HALL = 1.6  # how far the floor goes on outside the walls


def room(
    x: Span = (-0.3, 6.5),
    y: Span = (-3.0, 3.0),
    height: float = 2.8,
    doorway: tuple[float, float] | None = None,
) -> Prop:
    """Floor, ceiling and walls. `doorway` is a point on a wall: the middle of an opening into a hall."""
    wide_x, wide_y, tall = (x[0] - _HALL, x[1] + _HALL), (y[0] - _HALL, y[1] + _HALL), (0.0, height)
    spans = [(wide_x, wide_y, (-_WALL, 0.0)), (wide_x, wide_y, (height, height + _WALL))]
    for axis, (ends, along) in enumerate([(x, y), (y, x)]):
        for end, outward in zip(ends, (-1, 1), strict=True):
            thickness = (end, end + outward * _WALL)
            pieces = [(thickness, along, tall)]
            if doorway and abs(doorway[axis] - end) < _WALL:
                left, right = doorway[1 - axis] - DOOR_WIDTH / 2, doorway[1 - axis] + DOOR_WIDTH / 2
                beyond = (end + outward * _HALL, end + outward * (_HALL + _WALL))
                pieces = [
                    (thickness, (along[0], left), tall),
                    (thickness, (right, along[1]), tall),
                    (thickness, (left, right), (DOOR_HEIGHT, height)),
                    (beyond, (along[0] - _HALL, along[1] + _HALL), tall),
                ]
            spans += [(a, b, up) if axis == 0 else (b, a, up) for a, b, up in pieces]
    return Prop(Shape(boxes(*spans)))


def bed(length: float = 2.0, width: float = 1.0, height: float = 0.5) -> Shape:
    """With its head towards -x."""
    x, y = _about(length), _about(width)
    headboard = ((x[0] - 0.05, x[0]), y, (0, height + 0.4))
    return Shape(boxes((x, y, (0.18, height)), headboard, *_legs(x, y, 0.18)))


def sofa(width: float = 2.0, depth: float = 0.9, height: float = 0.43, back: float = 0.85) -> Shape:
    """An armchair, if narrow."""
    x, y = _about(depth), _about(width)
    arms = [(x, side, (0.05, height + 0.18)) for side in ((y[0], y[0] + 0.15), (y[1] - 0.15, y[1]))]
    return Shape(boxes((x, y, (0.05, height)), ((x[0], x[0] + 0.22), y, (0.05, back)), *arms))


def chair(height: float = 0.45, back: float = 0.9) -> Shape:
    x = y = _about(0.44)
    rest = ((x[0] - 0.03, x[0]), y, (height, back))
    return Shape(boxes((x, y, (height - 0.05, height)), rest, *_legs(x, y, height)))


def table(width: float = 1.2, depth: float = 0.8, height: float = 0.74) -> Shape:
    x, y = _about(depth), _about(width)
    return Shape(boxes((x, y, (height - 0.05, height)), *_legs(x, y, height)))


def desk(width: float = 1.4, depth: float = 0.7, height: float = 0.74) -> Shape:
    """A table with drawers at one end."""
    drawers = boxes((_about(depth), (width / 2 - 0.42, width / 2), (0.05, height)))
    return Shape(np.vstack([table(width, depth, height).boxes, drawers]))


def cabinet(width: float = 1.0, depth: float = 0.45, height: float = 0.9) -> Shape:
    """A chest, a wardrobe, a counter or a cardboard box, by its size."""
    return Shape(boxes((_about(depth), _about(width), (0, height))))


def lamp(height: float = 1.6) -> Shape:
    """About as tall as a person, which makes it worth having."""
    return Shape(
        capsules=np.array([[0, 0, 0, 0, 0, height, 0.02], [0, 0, height - 0.2, 0, 0, height - 0.1, 0.17]])
    )


def door() -> Shape:
    """Hinged at its origin, so that turning it swings it."""
    return Shape(boxes(((0, DOOR_WIDTH), _about(0.04), (0.01, DOOR_HEIGHT))))


def pane(width: float = 1.2, heights: Span = (0.9, 2.1)) -> Shape:
    """A window or a screen, which gives no depth."""
    return Shape(boxes((_about(0.04), _about(width), heights)), dark=True)


def vacuum() -> Shape:
    """A robot vacuum cleaner: a squat octagon."""
    half = (0.17, 0.07, 0.045)
    return Shape(np.array([[0, 0, 0.05, *half, heading] for heading in (0, 45, 90, 135)]))


def _about(size: float) -> Span:
    return -size / 2, size / 2


def _legs(x: Span, y: Span, height: float) -> list[tuple[Span, Span, Span]]:
    along_x, along_y = ([(low, low + 0.045), (high - 0.045, high)] for low, high in (x, y))
    return [(a, b, (0, height)) for a in along_x for b in along_y]
