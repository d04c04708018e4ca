"""Pinhole cameras, and a pair of colour and depth images. Points are in optical axes: x right, y down."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skeleton_core.arrays import Floats


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole lens, in pixels."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    def project(self, points: Floats) -> Floats:
        """(..., 3) points to (..., 2) pixels as column and row; NaN behind the lens."""
        depth = np.where(points[..., 2:] > 0, points[..., 2:], np.nan)
        pixels: Floats = points[..., :2] / depth * (self.fx, self.fy) + (self.cx, self.cy)
        return pixels

    def unproject(self, pixels: Floats, depth: Floats) -> Floats:
        """(..., 2) pixels at (...) metres to (..., 3) points."""
        rays = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        return np.concatenate([rays * depth[..., None], depth[..., None]], axis=-1)

    def resized(self, width: int, height: int) -> "Intrinsics":
        x, y = width / self.width, height / self.height
        return Intrinsics(
            width, height, self.fx * x, self.fy * y, (self.cx + 0.5) * x - 0.5, (self.cy + 0.5) * y - 0.5
        )


@dataclass(frozen=True)
class Rig:
    """Both lenses of a depth camera. Registered depth has the colour lens's intrinsics and no offset."""

    color: Intrinsics
    depth: Intrinsics
    depth_to_color: tuple[float, float, float] = (0.0, 0.0, 0.0)  # metres, added to a point in depth axes


@dataclass(frozen=True)
class Images:
    """What the camera saw in one frame. Either image may be absent."""

    color: NDArray[np.uint8] | None = None  # (H, W, 3) RGB
    depth: NDArray[np.uint16] | None = None  # (H, W) millimetres, 0 where unknown
    rig: Rig | None = None
