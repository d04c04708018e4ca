"""Whether depth shows that nobody lies in a place any more."""

import math
from collections import deque

from posture_reliability.alerts.observations import Place
from skeleton_core.silhouettes import CELL, BareFloor

RADIUS = 0.6  # metres round the place
BARE_SHARE = 0.95  # of the cells in it
SECONDS = 5.0


class Vacancy:
    """Noise spoils some cells in every frame, but floor under a body is never seen. So frames add up."""

    def __init__(self) -> None:
        self._sightings: deque[tuple[float, list[bool]]] = deque()
        self._empty_since = math.inf

    def is_proven(self, time: float, place: Place, bare: BareFloor) -> bool:
        """Take the next map. True once the place has been seen empty for SECONDS."""
        self._sightings.append((time, _cells_round(place, bare)))
        while time - self._sightings[0][0] > SECONDS / 2:
            self._sightings.popleft()
        seen = [any(cell) for cell in zip(*(cells for _, cells in self._sightings), strict=True)]
        self._empty_since = min(self._empty_since, time) if sum(seen) >= BARE_SHARE * len(seen) else math.inf
        return time - self._empty_since >= SECONDS


def _cells_round(place: Place, bare: BareFloor) -> list[bool]:
    x, y = (math.floor((here - corner) / CELL) for here, corner in zip(place, bare.corner, strict=True))
    reach, (width, depth) = round(RADIUS / CELL), bare.cells.shape
    return [
        0 <= x + i < width and 0 <= y + j < depth and bool(bare.cells[x + i, y + j])
        for i in range(-reach, reach + 1)
        for j in range(-reach, reach + 1)
        if math.hypot(i, j) <= reach
    ]
