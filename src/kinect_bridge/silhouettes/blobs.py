"""Connected pieces of the foreground, and their measures."""

from functools import cached_property

import cv2
import numpy as np

from kinect_bridge.silhouettes.view import View, tolerance
from skeleton_core.arrays import Bools, Floats, Ints

STANDING, UPRIGHT, SEATED, LYING = 1.3, 1.15, 0.95, 0.55  # heights of a person's top
SCRAP, LEAST_BODY = 0.07, 0.2  # square metres
GIRTH = 0.45  # along the floor from an upright trunk
LEAST_PIXELS, LEAST_AREA = 8, 0.015  # square metres
MOST_BLOBS = 12
STEP = 0.12  # metres, beyond the noise, between neighbouring pixels of two separate things
SAMPLES = 64
MARGIN = 3  # pixels, which spans the shadow beside an edge and a sensor's blank border


class Blob:
    """Some pixels of one view. Lengths are metres."""

    def __init__(self, view: View, pixels: Ints) -> None:
        self.view, self.pixels = view, pixels
        self.optical = view.optical(pixels)  # (3, N)
        self.area = float(self.optical[2] @ self.optical[2]) / (view.lens.fx * view.lens.fy)
        self.sample = self.optical[:, :: len(pixels) // SAMPLES + 1]

    @cached_property
    def points(self) -> Floats:
        """(3, N) in the floor frame."""
        return self.view.over_floor(self.optical)

    @cached_property
    def centre(self) -> Floats:
        """(3,) in optical axes, which a new estimate of the floor does not move."""
        centre: Floats = self.optical.sum(axis=1) / len(self.pixels)
        return centre

    @cached_property
    def place(self) -> Floats:
        return self.view.pose[:2, :3] @ self.centre + self.view.pose[:2, 3]

    @cached_property
    def _heights(self) -> Floats:
        return np.sort(self.view.heights[self.pixels])

    def height(self, share: float) -> float:
        """The height under which this share of it lies."""
        return float(self._heights[int(share * (len(self.pixels) - 1))])

    @property
    def top(self) -> float:
        return self.height(0.95)

    @property
    def middle(self) -> float:
        return self.height(0.5)

    @cached_property
    def length(self) -> float:
        return breadth(self.points)

    @cached_property
    def cut_off(self) -> tuple[bool, bool]:
        """Whether the highest part ends at the image's edge or something nearer: above it, and beside it."""
        view, width = self.view, self.view.lens.width
        highest = self.pixels[view.heights[self.pixels] >= self.top]
        rows, columns = np.divmod(highest, width)
        outside = np.array([rows < MARGIN, columns < MARGIN, columns >= width - MARGIN])
        neighbours = highest + np.array([[-MARGIN * width], [-MARGIN], [MARGIN]])
        nearer = view.depth.take(neighbours, mode="clip") < view.depth[highest] - 2 * STEP
        above, left, right = (outside | nearer).sum(axis=1).tolist()
        return above > 0.4 * len(highest), max(left, right) > 0.2 * len(highest)

    def gaps_to(self, optical: Floats) -> Floats:
        """How far each point of the sample is from the nearest of (3, M) others."""
        gaps: Floats = np.sqrt(squared_distances(self.sample, optical).min(axis=1))
        return gaps


_ANGLES = np.linspace(0, np.pi, 8, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)


def breadth(points: Floats) -> float:
    """The greatest extent along the floor of (3, N) points, less the odd stray one."""
    along = np.sort(_DIRECTIONS @ points[:2, :: points.shape[1] // 128 + 1])
    strays = along.shape[1] // 64
    return float((along[:, -1 - strays] - along[:, strays]).max())


def squared_distances(a: Floats, b: Floats) -> Floats:
    """(N, M) between (3, N) and (3, M) points."""
    squares: Floats = np.abs((a * a).sum(axis=0)[:, None] + (b * b).sum(axis=0) - 2 * a.T @ b)
    return squares


def find_blobs(view: View, foreground: Bools) -> list[Blob]:
    """The largest pieces, cut apart where the depth steps."""
    pixels = np.flatnonzero(foreground)
    if len(pixels) < LEAST_PIXELS:
        return []
    depth = view.depth[pixels]
    canvas = np.full(len(foreground), np.inf, np.float32)
    canvas[pixels] = depth
    nearest = cv2.erode(view.image(canvas), None).ravel()[pixels]  # type: ignore[call-overload]
    pixels = pixels[depth - nearest < STEP + tolerance(depth)]
    mask = np.zeros(len(foreground), np.uint8)
    mask[pixels] = 1
    labels = cv2.connectedComponents(view.image(mask), connectivity=8)[1].ravel()[pixels]
    sizes = np.bincount(labels)
    largest = np.argsort(-sizes, kind="stable")[:MOST_BLOBS]
    blobs = [Blob(view, pixels[labels == label]) for label in largest[sizes[largest] >= LEAST_PIXELS]]
    return [blob for blob in blobs if blob.area >= LEAST_AREA]


def sticking_out(blob: Blob, still: Bools) -> Bools:
    """The pixels out of reach of a standing trunk, and the still ones out of reach of any moving trunk."""
    nothing = np.zeros(len(still), bool)
    if blob.top < SEATED or blob.length < 1.5 * GIRTH:
        return nothing
    upper = blob.points[2] > 0.6 * blob.top
    moves = np.count_nonzero(upper & ~still) * blob.area / len(still) > SCRAP
    if not (moves or blob.top > STANDING):
        return nothing
    trunk = blob.points[:2, upper & ~still if moves else upper]
    gaps = squared_distances(trunk[:, :: trunk.shape[1] // 12 + 1], blob.points[:2]).min(axis=0)
    far: Bools = gaps > GIRTH**2
    return far if blob.top > STANDING else far & still


def joined(blobs: list[Blob]) -> Blob:
    if len(blobs) == 1:
        return blobs[0]
    return Blob(blobs[0].view, np.concatenate([blob.pixels for blob in blobs]))
