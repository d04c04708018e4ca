"""Decides when to run the detector, which costs as much as following two people."""

import math

import cv2
import numpy as np

from kinect_bridge.tracker.lifting import Body
from skeleton_core.arrays import Array
from skeleton_core.camera import Intrinsics

COLUMNS = 64  # of the coarse depth image
NEARER = 150  # millimetres by which a cell must come closer
MIN_AREA = 0.04  # square metres
MIN_INTERVAL = 0.15  # seconds between searches, however much changes
BODY_MARGIN = 0.4  # metres round a body's joints in which change is that body's doing
_SPECK = np.ones((2, 2), np.uint8)


class Search:
    """Calls for the detector when someone is lost, something new comes near, or a period is over."""

    def __init__(self) -> None:
        self._last_time = -math.inf
        self._last_depth: Array | None = None

    def due(
        self,
        time: float,
        depth: Array,
        lens: Intrinsics,
        bodies: list[Body],
        someone_lost: bool,
        period: float,
    ) -> bool:
        """Whether to search this frame; a yes counts as a search."""
        waited = time - self._last_time if time >= self._last_time else math.inf
        if waited < min(MIN_INTERVAL, period):
            return False
        step = max(lens.width // COLUMNS, 1)
        coarse = depth[::step, ::step].astype(np.int32)
        if not (someone_lost or waited >= period or self._arrival(coarse, step, lens, bodies)):
            return False
        self._last_time, self._last_depth = time, coarse
        return True

    def _arrival(self, coarse: Array, step: int, lens: Intrinsics, bodies: list[Body]) -> bool:
        """Whether something that is no known body has come closer since the last search."""
        before = self._last_depth
        if before is None or before.shape != coarse.shape:
            return False
        changed = (coarse > 0) & ((before == 0) | (before - coarse > NEARER))
        rows, columns = np.nonzero(cv2.erode(changed.view(np.uint8), _SPECK))
        points = lens.unproject(np.column_stack([columns, rows]) * float(step), coarse[rows, columns] / 1000)
        for body in bodies:
            low, high = body.positions.min(axis=0) - BODY_MARGIN, body.positions.max(axis=0) + BODY_MARGIN
            points = points[((points < low) | (points > high)).any(axis=1)]
        return bool(points[:, 2] @ points[:, 2] * step**2 / (lens.fx * lens.fy) > MIN_AREA)
