"""What the depth image shows round given colour pixels. Only those pixels are ever registered."""

from typing import NamedTuple

import numpy as np

from skeleton_core.arrays import Array, Floats
from skeleton_core.camera import Rig

PATCH_RADIUS = 0.045  # metres
_PATCH = np.array([(x, y) for x in range(-3, 4) for y in range(-3, 4) if x * x + y * y <= 10]) / 3
_TURNS = np.arange(16) * np.pi / 8
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Surface(NamedTuple):
    """The depths found round each joint, and any flat background among them."""

    patches: list[list[int]]  # per joint, millimetres in rising order; 0 is unknown
    in_view: list[bool]  # the depth lens often sees less than the colour lens
    planes: list[float]  # millimetres at which a wall, desk or floor under the joint begins; else infinite


class PatchSampler:
    """Reads depth in a small disc on each joint, and in a ring round it that tells a limb from a plane."""

    def __init__(self, ring_radii: Floats) -> None:
        """Each joint's ring, in metres, must be wide enough to reach past that part of a body."""
        patches = np.broadcast_to(_PATCH * PATCH_RADIUS, (len(ring_radii), *_PATCH.shape))
        self._offsets = np.concatenate([patches, _RING * ring_radii[:, None, None]], axis=1)

    def __call__(self, depth: Array, rig: Rig, rays: Floats, distances: Floats) -> Surface:
        """`rays` (J, 2) leave the colour lens; a rough distance along each is enough to undo the parallax."""
        lens, (x, y, z) = rig.depth, rig.depth_to_color
        away = distances[:, None]
        scale = np.array([lens.fx, lens.fy]) / away
        centres = (rays * (away + z) - (x, y)) * scale + (lens.cx + 0.5, lens.cy + 0.5)
        pixels = (centres[:, None] + self._offsets * scale[:, None]).astype(int)
        columns, rows = pixels[..., 0], pixels[..., 1]
        inside = (columns >= 0) & (columns < lens.width) & (rows >= 0) & (rows < lens.height)
        samples = depth[rows * inside, columns * inside] * inside

        # On a plane, inverse depth is linear: each diameter of the ring averages to the value at its centre.
        patches, ring = np.sort(samples[:, : len(_PATCH)]), samples[:, len(_PATCH) :]
        centre = samples[:, len(_PATCH) // 2].astype(float)
        nearness = 1 / (ring + 1e-3)
        bulge = 2 / (nearness[:, :8] + nearness[:, 8:]) - centre[:, None]
        noise = centre * (0.008 + centre * 2e-6)  # grows with distance
        level, raised = np.abs(bulge) < noise[:, None], bulge > noise[:, None]
        raised |= (ring[:, :8] | ring[:, 8:]) == 0  # the background is often out of range
        flat = (level.sum(axis=1) >= 3) & ~raised.any(axis=1)
        # A slanted plane comes as far before the patch's centre as it goes behind it.
        planes = np.where(flat, 2 * centre - patches[:, -1] - noise, np.inf)
        return Surface(patches.tolist(), inside[:, len(_PATCH) // 2].tolist(), planes.tolist())
