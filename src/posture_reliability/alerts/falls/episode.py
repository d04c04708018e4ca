"""Someone's time on the floor. It belongs to a place, so that it outlives the track that it began on."""

import math
from dataclasses import dataclass, field

from posture_reliability.alerts.observations import Place
from skeleton_core.silhouettes import CELL, BareFloor

BODY_RADIUS, BARE_SHARE = (
    0.6,
    0.95,
)  # metres of floor round a place that must be seen empty, and how much of it


@dataclass
class Episode:
    """All that is saved of it over a restart. Times are the monitor's own."""

    body_id: int
    place: Place  # where they were last seen,
    top: float  # and how high they were
    since: float
    seen: float
    standing_top: float
    wait: float = 0.0  # how much of the time until `lying` has passed, from 0 to 1
    seen_down: float = 0.0  # seconds
    sitting: bool = False  # when last seen down
    empty_since: float | None = None
    reminders: int = 0  # since they were last seen
    falls: list[str] = field(default_factory=list)  # alert ids
    lying: str | None = None

    @property
    def alerts(self) -> list[str]:
        return [*self.falls, self.lying] if self.lying else self.falls

    def is_empty(self, bare: BareFloor) -> bool:
        """Whether depth shows the floor all round the place, with nothing on it."""
        x, y = ((here - corner) / CELL for here, corner in zip(self.place, bare.corner, strict=True))
        radius, (width, depth) = BODY_RADIUS / CELL, bare.cells.shape
        cells = [
            0 <= i < width and 0 <= j < depth and bool(bare.cells[i, j])
            for i in range(math.floor(x - radius), math.ceil(x + radius))
            for j in range(math.floor(y - radius), math.ceil(y + radius))
            if math.hypot(i + 0.5 - x, j + 0.5 - y) < radius
        ]
        return sum(cells) >= BARE_SHARE * len(cells)
