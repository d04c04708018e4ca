"""A blob's shape as a row of numbers, in metres, so that they hold at any distance and for any lens."""

import math

import numpy as np

from kinect_bridge.silhouettes.blobs import MARGIN, STEP, Blob
from kinect_bridge.silhouettes.view import FLOOR_THICKNESS, tolerance
from skeleton_core.arrays import Bools, Floats, Ints

POINTS = 256
SLICES = 5
_SHARES = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])


def measures(blob: Blob) -> Floats:
    stride = len(blob.pixels) // POINTS + 1
    pixels, points = blob.pixels[::stride], blob.points[:, ::stride]
    heights = points[2] if blob.view.floor_known else points[2] - blob.height(0) + FLOOR_THICKNESS
    offsets = points - points.sum(axis=1, keepdims=True) / len(pixels)
    spread = offsets @ offsets.T / len(pixels)
    variances, axes = np.linalg.eigh(spread)
    along, across = _level_axes(offsets, spread)
    sight = blob.view.pose[:, :3] @ blob.centre
    distance = math.hypot(*sight)
    ranks = (_SHARES * len(pixels)).astype(int)
    return np.concatenate(
        [
            [math.sqrt(blob.area), math.log(blob.area), distance / 4, sight[2] / distance],
            np.sqrt(np.abs(variances)),
            np.abs(axes[2]),
            np.abs(sight @ axes) / distance,
            np.sort([heights, along, np.abs(across)])[:, ranks].ravel(),
            _profile(along, heights, across),
            _profile(heights, along, across),
            _rim(blob, pixels, points[2] > blob.height(0.75)),
        ]
    )


def _level_axes(offsets: Floats, spread: Floats) -> tuple[Floats, Floats]:
    """Each point's place along the blob, towards its higher end, and across it."""
    angle = math.atan2(2 * spread[0, 1], spread[0, 0] - spread[1, 1]) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    along, across = np.array([[cos, sin], [-sin, cos]]) @ offsets[:2]
    return along * math.copysign(1, along @ offsets[2]), across


def _profile(axis: Floats, second: Floats, third: Floats) -> Floats:
    """For each slice along an axis: its share of the points, where they lie, and how they spread."""
    low = axis.min()
    slices = ((axis - low) * (SLICES / (axis.max() - low + 1e-3))).astype(int)
    members = slices == np.arange(SLICES)[:, None]
    counts = members.sum(axis=1)
    means = np.array([second, third, second * second, third * third]) @ members.T / np.maximum(counts, 1)
    return np.concatenate([counts / len(axis), means[0], *np.sqrt(np.abs(means[2:] - means[:2] ** 2))])


def _rim(blob: Blob, pixels: Ints, upper: Bools) -> Floats:
    """The shares of its outline at which the image ends, something hides it, or the room goes on level.

    They are given above it, beside it and below it, for the whole and for its upper part.
    """
    view, width = blob.view, blob.view.lens.width
    rows, columns = np.divmod(pixels, width)
    around = pixels + MARGIN * np.array([[-width], [-1], [1], [width]])
    ends = np.array(
        [rows < MARGIN, columns < MARGIN, columns >= width - MARGIN, rows >= view.lens.height - MARGIN]
    )
    elsewhere = np.ones(len(view.depth), bool)
    elsewhere[blob.pixels] = False
    inside = elsewhere.take(around, mode="clip") & ~ends
    gaps = view.depth.take(around, mode="clip") - view.depth[pixels]
    step = STEP + tolerance(blob.centre[2])
    kinds = np.array([ends | inside, ends, inside & (gaps < -step), inside & (np.abs(gaps) <= step)])
    counts = np.array([[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]) @ (
        kinds @ np.column_stack([np.ones(len(pixels)), upper])
    )
    shares: Floats = (counts[1:] / (counts[0] + 1)).ravel()
    return shares
