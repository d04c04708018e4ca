"""Casting a pinhole camera's rays at boxes and capsules, each only within its own bounds in the image."""

from itertools import product

import numpy as np

from kinect_monitor.simulator.depth.shapes import Shape, turning
from skeleton_core.arrays import Floats, Ints
from skeleton_core.camera import Intrinsics

FAR = 100.0  # metres; the depth of a ray that meets nothing
_NEAR = 0.05
_CORNERS = np.array(list(product((-1, 1), repeat=3)))


class RayCaster:
    """Exact depth along the optical axis, in metres."""

    def __init__(self, lens: Intrinsics) -> None:
        self._size = np.array([lens.width, lens.height])
        self._focal, self._centre = np.array([lens.fx, lens.fy]), np.array([lens.cx, lens.cy])
        self.across = ((np.arange(lens.width) - lens.cx) / lens.fx).astype(np.float32)  # x / z of each column
        self.down = ((np.arange(lens.height) - lens.cy) / lens.fy).astype(np.float32)

    def blank(self) -> Floats:
        return np.full((len(self.down), len(self.across)), FAR, np.float32)

    def draw(self, shape: Shape, floor: Floats) -> Floats:
        """(H, W) depth of a shape alone, from the camera whose (3, 4) map to the floor frame is given."""
        depth = self.blank()
        for box in shape.boxes:
            self._draw_box(depth, box, floor)
        if len(shape.capsules):
            self._draw_capsules(depth, shape.capsules, floor)
        return depth

    def _bounds(self, lowest: Floats, highest: Floats) -> tuple[Ints, Ints]:
        """The first and past-the-last column and row that (..., K, 3) boxes in optical axes may cover."""
        near, far = np.maximum(lowest[..., 2:], _NEAR), np.maximum(highest[..., 2:], _NEAR)
        first = np.minimum(lowest[..., :2] / near, lowest[..., :2] / far).min(axis=-2)
        last = np.maximum(highest[..., :2] / near, highest[..., :2] / far).max(axis=-2)
        pixels = np.ceil(np.stack([first, last]) * self._focal + self._centre)
        start, stop = np.minimum(np.maximum(pixels, 0), self._size).astype(int)
        return start, np.where(far.max(axis=-2) > _NEAR, stop, start)

    def _draw_box(self, depth: Floats, box: Floats, floor: Floats) -> None:
        turn, half = turning(box[6]), box[3:6]
        axes, lens = turn.T @ floor[:, :3], (floor[:, 3] - box[:3]) @ turn  # the camera in the box's frame
        corners = (_CORNERS * half - lens) @ axes
        if corners[:, 2].min() > _NEAR:
            (left, top), (right, bottom) = self._bounds(corners, corners)
        else:
            (left, top), (right, bottom) = self._bounds(corners.min(axis=0)[None], corners.max(axis=0)[None])
        if left == right or top == bottom:
            return
        x, y, z = axes.astype(np.float32).T[..., None, None]
        rays = x * self.across[left:right] + (y * self.down[top:bottom, None] + z)
        with np.errstate(divide="ignore", invalid="ignore"):
            one, other = np.array([-half - lens, half - lens], np.float32)[..., None, None] / rays
        enters, leaves = np.minimum(one, other).max(axis=0), np.maximum(one, other).min(axis=0)
        patch = depth[top:bottom, left:right]
        np.minimum(patch, enters, out=patch, where=(enters <= leaves) & (enters > 0))

    def _draw_capsules(self, depth: Floats, capsules: Floats, floor: Floats) -> None:
        """All at once, on one list that holds the pixels within each capsule's bounds."""
        ends, radii = (capsules[:, :6].reshape(-1, 2, 3) - floor[:, 3]) @ floor[:, :3], capsules[:, 6]
        start, stop = self._bounds(ends - radii[:, None, None], ends + radii[:, None, None])
        widths, heights = (stop - start).T
        counts = widths * heights
        if not counts.any():
            return
        first, width, left, top = np.repeat([counts.cumsum() - counts, widths, *start.T], counts, axis=1)
        rows, columns = np.divmod(np.arange(len(first)) - first, width)
        rows, columns = rows + top, columns + left
        found = _capsule_depths(ends, radii, counts, self.across[columns], self.down[rows])
        np.minimum.at(depth.ravel(), rows * depth.shape[1] + columns, found)


def _capsule_depths(ends: Floats, radii: Floats, counts: Ints, x: Floats, y: Floats) -> Floats:
    """Where the rays (x, y, 1) meet their capsules; each capsule has `counts` rays in a row."""
    base, axis = ends[:, 0], ends[:, 1] - ends[:, 0] + 1e-6
    span = np.sqrt((axis * axis).sum(axis=1))
    axis = axis / span[:, None]
    offset = (base * axis).sum(axis=1)
    slack = radii**2 - (base * base).sum(axis=1)
    table = np.array([*base.T, *axis.T, span, offset, slack], np.float32)
    base_x, base_y, base_z, axis_x, axis_y, axis_z, span, offset, slack = np.repeat(table, counts, axis=1)
    ray_ray, ray_base, ray_axis = x * x + y * y + 1, x * base_x + y * base_y + base_z, x * axis_x + y * axis_y
    ray_axis += axis_z
    with np.errstate(divide="ignore", invalid="ignore"):
        # Where a ray enters the endless cylinder tells which sphere along the axis it meets first.
        square, linear = ray_ray - ray_axis * ray_axis, ray_base - ray_axis * offset
        cylinder = (linear - np.sqrt(np.abs(linear * linear + square * (slack + offset * offset)))) / square
        along = np.minimum(np.maximum(cylinder * ray_axis - offset, 0), span)
        linear = ray_base + along * ray_axis
        inside = linear * linear + ray_ray * (slack - along * (2 * offset + along))
        found = (linear - np.sqrt(np.abs(inside))) / ray_ray
    return np.where((inside > 0) & (found > 0), found, np.float32(FAR))
