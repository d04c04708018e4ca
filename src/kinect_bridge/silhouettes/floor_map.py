"""The room seen from above: what there is to rest on, and where the floor is bare."""

import math

import numpy as np

from kinect_bridge.silhouettes.background import Background
from kinect_bridge.silhouettes.blobs import SEATED, Blob
from kinect_bridge.silhouettes.camera_motion import pose_moved
from kinect_bridge.silhouettes.view import FLOOR_THICKNESS, View
from skeleton_core.arrays import Bools, Floats, Ints
from skeleton_core.silhouettes import CELL, BareFloor

RANGE = 8.0  # metres around the camera
FINE_CELL = 0.1  # metres
LOWEST_SEAT = 0.15  # metres
HIGHEST_FLANK = 0.35  # metres, of someone who lies on the floor
HEADROOM = 1.0  # metres; anything higher, such as a lamp or a shelf, is not in the way
BODY_LENGTH = 1.8  # metres
SURFACES_SECONDS = 2.0
LEAST_SEEN = 0.15  # of what is under a body
_CORNERS = CELL * np.array([[0.1, 0.1, 0.5, 0.9, 0.9], [0.1, 0.9, 0.5, 0.1, 0.9]])


class Grid:
    """Square cells around the camera. Points beyond them fall into the outermost ones."""

    def __init__(self, view: View, cell: float) -> None:
        self.corner = np.floor((view.pose[:2, 3:] - RANGE) / cell) * np.float32(cell)  # (2, 1)
        self.cell, self.side = cell, round(2 * RANGE / cell)

    def cells_of(self, points: Floats) -> Ints:
        along = ((points[:2] - self.corner) / self.cell).astype(np.int32)
        x, y = np.minimum(np.maximum(along, 0), self.side - 1)  # quicker than clip
        cells: Ints = x * self.side + y
        return cells


class Surfaces:
    """The height of the furniture, or of the floor, wherever the background shows it."""

    def __init__(self, view: View, background: Background) -> None:
        points = view.over_floor(view.rays * background.depth)
        seen = background.seen() & (points[2] < HEADROOM)
        self._view, self._grid = view, Grid(view, FINE_CELL)
        self._heights = np.full(self._grid.side**2, -np.inf, np.float32)
        np.maximum.at(self._heights, self._grid.cells_of(points)[seen], points[2][seen])

    def hold_for(self, view: View) -> bool:
        return view.time - self._view.time < SURFACES_SECONDS and not pose_moved(self._view.pose, view.pose)

    def support(self, body: Blob) -> float:
        """The height of what is under the upper half of a body, so that feet on the floor do not count."""
        points = body.view.over_floor(body.sample)
        under = self._heights[self._grid.cells_of(points)][points[2] >= body.middle]
        # A surface above the body's middle is something that it leans on, or lies beneath.
        seen = np.sort(under[(under > -np.inf) & (under < body.middle)])
        height = float(seen[len(seen) // 2]) if len(seen) > LEAST_SEEN * len(under) else math.nan
        if height > LOWEST_SEAT:
            return height
        # A low camera sees the floor under a bed and not its top, but nobody lies in mid-air.
        aloft = min(body.height(0.1), body.middle - 0.1) > HIGHEST_FLANK
        if aloft and body.top < SEATED and body.length > 1:
            return body.middle - LOWEST_SEAT
        if not math.isnan(height):
            return 0.0
        grounded = body.height(0.05) < 2 * LOWEST_SEAT and not 0.5 < body.middle < 0.8
        return 0.0 if grounded else math.nan


def bare_floor(view: View, in_doubt: list[Floats]) -> BareFloor:
    """A cell is bare if its corners and middle are seen at the floor's height, with nothing above it.

    No cell is bare near the (2,) places that are in doubt.
    """
    grid = Grid(view, CELL)
    low = np.flatnonzero(view.heights < HEADROOM)
    cells, raised = grid.cells_of(view.over_floor(view.optical(low))), view.heights[low] > FLOOR_THICKNESS
    bare = np.zeros(grid.side**2, bool)
    bare[cells[~raised]] = True
    bare[cells[raised]] = False
    chosen = np.flatnonzero(bare)
    spots = np.zeros((3, _CORNERS.shape[1], len(chosen)))
    spots[:2] = (grid.corner + CELL * np.array(np.divmod(chosen, grid.side)))[:, None] + _CORNERS[..., None]
    pixels = view.pixels_of(view.from_floor(spots.reshape(3, -1))).reshape(spots.shape[1:])
    bare[chosen] = ((pixels >= 0) & (np.abs(view.heights[pixels]) < FLOOR_THICKNESS)).all(axis=0)
    for place in in_doubt:
        bare[chosen] &= np.hypot(*(spots[:2, 0] - place[:, None])) > BODY_LENGTH
    x, y = grid.corner.ravel().tolist()
    return _cropped((x, y), bare.reshape(grid.side, grid.side))


def _cropped(corner: tuple[float, float], cells: Bools) -> BareFloor:
    xs, ys = np.nonzero(cells)
    if not len(xs):
        return BareFloor(corner, cells[:1, :1])
    x, y = int(xs.min()), int(ys.min())
    return BareFloor((corner[0] + x * CELL, corner[1] + y * CELL), cells[x : xs.max() + 1, y : ys.max() + 1])
