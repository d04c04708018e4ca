"""The floor in a depth image: a plane that could be level, with nothing beneath it."""

import math

import numpy as np
from numpy.typing import NDArray

from kinect_bridge.floor.plane import Plane, could_be_up
from kinect_bridge.floor.stance import degrees_between, direction
from skeleton_core.arrays import Floats
from skeleton_core.camera import Images, Intrinsics
from skeleton_core.geometry import dot, pelvis, unit

PERIOD = 1.0  # seconds between looks
SAME_ANGLE, SAME_HEIGHT = 2.0, 0.06  # degrees and metres within which two looks saw one plane
MEMORY = 20  # looks

COLUMNS, ROWS = 40, 30  # of the pixels that are read
SPAN = 2  # a candidate plane goes through one of them and its neighbours this far right and down
CANDIDATES = 96
THICKNESS = 0.03  # metres either side of the plane
BENEATH = 0.15  # metres
LEAST_SUPPORT = 50  # pixels, of COLUMNS x ROWS
LEAST_BREADTH = 0.1  # metres of standard deviation; a level cut through a wall is a line
MOST_BENEATH = 0.08  # of the support; a polished floor mirrors a few points, and a desk has a room below it


class FloorFromDepth:
    def __init__(self, mounting: Floats) -> None:
        self.plane: Plane | None = None
        self._mounting = mounting
        self._looked = -math.inf
        self._looks = 0
        self._rival: Plane | None = None

    def look(self, time: float, images: Images, bodies: Floats) -> bool:
        """Now and then, learn from a frame and its (N, J, 3) bodies. True if the camera has been moved."""
        if images.depth is None or images.rig is None or abs(time - self._looked) < PERIOD:
            return False
        self._looked = time
        seen = find_floor(images.depth, images.rig.depth, self._mounting)
        if seen is None:
            return False
        # A desk that fills the view hides the room beneath it, but not the hips of whoever sits at it.
        furniture = (seen.heights(pelvis(bodies)) < -2 * THICKNESS).any()
        rival, self._rival = self._rival, None
        if self.plane is None:
            self.plane, self._looks = None if furniture else seen, 1
        elif _same(seen, self.plane):
            self._looks = min(self._looks + 1, MEMORY)
            up = direction(self.plane.up + (seen.up - self.plane.up) / self._looks)
            height = self.plane.height + (seen.height - self.plane.height) / self._looks
            self.plane = None if furniture else Plane(up, height)
        elif not furniture:
            if rival and _same(seen, rival):
                self.plane, self._looks = seen, 1
                return True
            self._rival = seen
        return False


def _same(a: Plane, b: Plane) -> bool:
    return degrees_between(a.up, b.up) < SAME_ANGLE and abs(a.height - b.height) < SAME_HEIGHT


def find_floor(depth: NDArray[np.uint16], lens: Intrinsics, mounting: Floats) -> Plane | None:
    grid = _grid(depth, lens)
    points = grid[~np.isnan(grid[..., 2])]
    corners = grid[:-SPAN, :-SPAN]
    normals = unit(np.cross(grid[SPAN:, :-SPAN] - corners, grid[:-SPAN, SPAN:] - corners)).reshape(-1, 3)
    level = np.flatnonzero(could_be_up(normals, mounting))
    if not len(level):
        return None
    chosen = level[:: len(level) // CANDIDATES + 1]
    heights = normals[chosen] @ points.T - dot(normals[chosen], corners.reshape(-1, 3)[chosen])[:, None]
    near = np.abs(heights) < 2 * THICKNESS
    merit = near.sum(axis=1) - (heights < -BENEATH).sum(axis=1) / MOST_BENEATH
    plane = _refined(points, points[near[merit.argmax()]])
    return plane if plane and could_be_up(plane.up, mounting) else None


def _grid(depth: NDArray[np.uint16], lens: Intrinsics) -> Floats:
    """(ROWS, COLUMNS, 3) points spread over the image; NaN where the depth is unknown."""
    height, width = depth.shape
    columns, rows = np.meshgrid(
        (2 * np.arange(COLUMNS) + 1) * width // (2 * COLUMNS),
        (2 * np.arange(ROWS) + 1) * height // (2 * ROWS),
    )
    metres = depth[rows, columns] / 1000
    pixels = np.stack([columns, rows], axis=-1).astype(float)
    return lens.resized(width, height).unproject(pixels, np.where(metres > 0, metres, np.nan))


def _refined(points: Floats, support: Floats) -> Plane | None:
    for _ in range(4):
        if len(support) < LEAST_SUPPORT:
            return None
        centre = support.mean(axis=0)
        variances, axes = np.linalg.eigh((support - centre).T @ (support - centre) / len(support))
        up = axes[:, 0] * -np.sign(axes[:, 0] @ centre)
        plane = Plane(up, -float(up @ centre))
        heights = plane.heights(points)
        support = points[np.abs(heights) < THICKNESS]
    lowest = np.count_nonzero(heights < -BENEATH) <= MOST_BENEATH * len(support)
    return plane if lowest and variances[1] > LEAST_BREADTH**2 else None
