"""The floor plan of a room: what is free, and how to get from here to there."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from skeleton_core.arrays import Floats

_CELL = 0.1
_COMFORTABLE = 0.45  # metres from anything, beyond which a way is no better


def clearance(points: Floats, boxes: Floats) -> Floats:
    """How far (..., 2) points are from the outline of the nearest of (B, 7) boxes; 0 inside one."""
    x, y = np.moveaxis(np.asarray(points)[..., None, :2] - boxes[:, :2], -1, 0)
    cos, sin = np.cos(np.radians(boxes[:, 6])), np.sin(np.radians(boxes[:, 6]))
    along, across = np.abs(x * cos + y * sin) - boxes[:, 3], np.abs(y * cos - x * sin) - boxes[:, 4]
    return np.hypot(along.clip(0), across.clip(0)).min(axis=-1, initial=np.inf)


def along(corners: Sequence[Sequence[float]]) -> Floats:
    """Closely spaced points on a polyline."""
    return np.vstack([np.linspace(a, b, 25) for a, b in pairwise(corners)])


class Planner:
    """Shortest ways between (B, 7) obstacles, which keep away from them where there is room."""

    def __init__(self, obstacles: Floats, lowest: Floats, highest: Floats) -> None:
        axes = [np.arange(low, high, _CELL) for low, high in zip(lowest, highest, strict=True)]
        grid = np.stack(np.meshgrid(*axes), axis=-1)
        self._obstacles, self._cells = obstacles, grid.reshape(-1, 2)
        room = clearance(self._cells, obstacles)
        cost = (_COMFORTABLE / room.clip(0.02, _COMFORTABLE)) ** 4
        index = np.arange(len(room)).reshape(grid.shape[:2])
        neighbours = [
            (index[:, :-1], index[:, 1:]),
            (index[:-1], index[1:]),
            (index[:-1, :-1], index[1:, 1:]),
            (index[:-1, 1:], index[1:, :-1]),
        ]
        one, other = np.hstack([np.reshape(pair, (2, -1)) for pair in neighbours]).astype(np.int32)
        weights = np.hypot(*(self._cells[one] - self._cells[other]).T) * (cost[one] + cost[other])
        self._graph = coo_array((weights, (one, other)), shape=(len(room), len(room))).tocsr()

    def route(self, start: Sequence[float], goal: Sequence[float], width: float = 0.2) -> list[tuple] | None:
        """The waypoints after the start, or None if the way passes within `width` of something."""
        first, last = (np.hypot(*(self._cells - point).T).argmin() for point in (start, goal))
        towards_goal = dijkstra(self._graph, False, last, return_predecessors=True)[1]
        cells = [first]
        while cells[-1] != last:
            cells.append(towards_goal[cells[-1]])
        path = np.array([start, *self._cells[cells[2:-2]], goal], np.float32)
        corners = [start, *cv2.approxPolyDP(path, 0.08, closed=False)[1:-1, 0].tolist(), goal]
        if clearance(along(corners), self._obstacles).min() < width:
            return None
        return [tuple(corner) for corner in corners[1:]]
