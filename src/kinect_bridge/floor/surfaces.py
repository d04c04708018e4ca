"""The floor in one depth image: the lowest level surface, unless it could be the top of a bed or a desk."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinect_bridge.floor.plane import Plane, could_be_up
from skeleton_core.arrays import Bools, Floats, Ints
from skeleton_core.camera import Intrinsics
from skeleton_core.geometry import dot, length, unit

COLUMNS, ROWS = 64, 48  # of the pixels that are read
SPAN = 2  # a pixel's normal is that of its neighbours this far right and down
CANDIDATES = 48
LAYERS = 3  # surfaces that are tried, each beneath the last
THICKNESS = 0.03  # metres either side of a surface
LEVEL = 0.8  # the least cosine between a surface's normal and those of its pixels, which are noisy
LEAST_SUPPORT = 30  # pixels
CHANCE = 0.02  # of the support at each end may lie on the plane, but not on the surface
NARROWEST = 0.1  # metres across its middle half; a ledge gives no plane
BENEATH, BENEATH_PER_METRE = 0.08, 0.02  # metres under a surface, and more with range
MIRRORED, STRAY = 0.08, 0.005  # of the support, beneath a wide floor that may be polished, and any other

LOWEST_LENS = 0.35  # metres; any lower, and the camera stands on the surface
BED_LENGTH = 2.3  # metres, at the most
BED_RANGE, BED_LENS = 3.0, 1.7  # metres from the lens, and under it
BED_TILT = math.sin(math.radians(12))
LOWEST_SEAT, NARROWEST_SEAT = 0.35, 0.16  # metres
PARALLEL = math.cos(math.radians(6))

_BEARINGS = np.radians(np.arange(0, 180, 5))
_COMPASS = np.array([np.cos(_BEARINGS), np.sin(_BEARINGS)])


class Cloud(NamedTuple):
    """A sample of one depth image, without its holes."""

    depth: NDArray[np.uint16]  # the image, in millimetres
    pixels: Ints  # (N,) indices into the flattened image
    points: Floats  # (N, 3) in optical axes
    normals: Floats  # (N, 3); NaN beside a hole

    @classmethod
    def of(cls, depth: NDArray[np.uint16], lens: Intrinsics) -> "Cloud":
        height, width = depth.shape
        columns, rows = np.meshgrid(
            (2 * np.arange(COLUMNS) + 1) * width // (2 * COLUMNS),
            (2 * np.arange(ROWS) + 1) * height // (2 * ROWS),
        )
        metres = depth[rows, columns] / 1000
        seen, pixels = metres > 0, np.stack([columns, rows], axis=-1).astype(float)
        grid = (
            lens.resized(width, height).unproject(pixels, np.where(seen, metres, np.nan)).astype(np.float32)
        )
        corners = grid[:-SPAN, :-SPAN]
        normals = unit(np.cross(grid[SPAN:, :-SPAN] - corners, grid[:-SPAN, SPAN:] - corners))
        normals = np.pad(normals, ((SPAN, 0), (SPAN // 2, SPAN // 2), (0, 0)), "edge")
        return cls(depth, (rows * width + columns)[seen], grid[seen], normals[seen])

    def beneath(self, plane: Plane) -> Bools:
        return plane.heights(self.points) < -BENEATH - BENEATH_PER_METRE * self.points[:, 2]


class Surface(NamedTuple):
    """A plane, and where it is seen."""

    plane: Plane
    support: Bools  # (N,) of a cloud


def find_floor(cloud: Cloud, mounting: Floats) -> Surface | None:
    among = could_be_up(cloud.normals, mounting)
    for _ in range(LAYERS):
        surface = _largest(cloud, among)
        if surface is None:
            return None
        if could_be_up(surface.plane.up, mounting) and _is_floor(cloud, surface):
            return surface
        among &= cloud.beneath(surface.plane)
    return None


def _largest(cloud: Cloud, among: Bools) -> Surface | None:
    """The plane that holds most of some points, refined on all of them."""
    points, normals = cloud.points[among], cloud.normals[among]
    if len(points) < LEAST_SUPPORT:
        return None
    tried = slice(None, None, len(points) // CANDIDATES + 1)
    heights = normals[tried] @ points.T - dot(normals[tried], points[tried])[:, None]
    near = np.abs(heights) < 2 * THICKNESS
    chosen = points[near[np.count_nonzero(near, axis=1).argmax()]]
    for _ in range(4):
        if len(chosen) < LEAST_SUPPORT:
            return None
        centre = chosen.mean(axis=0, dtype=float)
        _, axes = np.linalg.eigh((chosen - centre).T @ (chosen - centre))
        up = axes[:, 0] * -np.sign(axes[:, 0] @ centre)
        plane = Plane(up, -float(up @ centre))
        support = (np.abs(plane.heights(cloud.points)) < THICKNESS) & (cloud.normals @ up > LEVEL)
        chosen = cloud.points[support]
    return Surface(plane, support) if len(chosen) >= LEAST_SUPPORT else None


def _is_floor(cloud: Cloud, surface: Surface) -> bool:
    """Furniture has a drop beyond its edges, or else it fills the view."""
    plane = surface.plane
    beneath = np.count_nonzero(cloud.beneath(plane)) / np.count_nonzero(surface.support)
    width, side, reach = _extent(cloud, surface)
    if plane.height < LOWEST_LENS or width < NARROWEST:
        return False
    if side > BED_LENGTH:
        return bool(beneath <= MIRRORED)
    # A bed fills the view only of a camera that is near it and looks down at it.
    unlike_a_bed = reach > BED_RANGE or plane.height > BED_LENS or -plane.up[2] < BED_TILT
    return bool(beneath <= STRAY and (unlike_a_bed or _is_furnished(cloud, plane)))


def _is_furnished(cloud: Cloud, plane: Plane) -> bool:
    """Whether a seat or a table stands on this plane. A sleeper is too low, and a headboard too narrow."""
    top = _largest(cloud, (cloud.normals @ plane.up > LEVEL) & (plane.heights(cloud.points) > LOWEST_SEAT))
    if top is None or top.plane.up @ plane.up < PARALLEL or plane.height - top.plane.height < LOWEST_SEAT:
        return False
    return _extent(cloud, top)[0] > NARROWEST_SEAT


def _extent(cloud: Cloud, surface: Surface) -> tuple[float, float, float]:
    """A surface's width across its middle half, the least square that holds it, and its furthest range."""
    points = cloud.points[surface.support]
    along = np.sort((surface.plane.pose()[:2, :3].T @ _COMPASS).T @ points.T)
    quarter, strays = len(points) // 4, int(CHANCE * len(points))
    middles, widths = (along[:, -1 - skipped] - along[:, skipped] for skipped in (quarter, strays))
    return middles.min(), widths.reshape(2, -1).max(axis=0).min(), np.sort(length(points))[-1 - 2 * strays]
