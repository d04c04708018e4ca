"""The floor from depth images: found at the first look, and then watched for a knock."""

import math

import numpy as np
from numpy.typing import NDArray

from kinect_bridge.floor.plane import Plane
from kinect_bridge.floor.stance import direction
from kinect_bridge.floor.surfaces import Cloud, Surface, find_floor
from skeleton_core.arrays import Floats
from skeleton_core.camera import Images
from skeleton_core.geometry import chest, pelvis

SOON, PERIOD = 0.03, 1.0  # seconds between looks, which double from the one to the other after each change
MEMORY = 20  # looks
WATCHED = 64  # pixels of floor that are read in every frame
ON_FLOOR = 0.05  # metres
SAME_TILT = math.cos(math.radians(3))
SAME_HEIGHT = 0.15  # metres of the lens; a knock turns a camera, but leaves it where it was
CHANGED = 0.04  # of a pixel's depth
MOST_CHANGED, MOST_BENEATH = 0.75, 0.03  # shares of the view that show the camera to have moved
UNDER_DESK = 0.1  # metres


class FloorFromDepth:
    """Averages the looks that agree, follows a camera that moves, and drops a floor that cannot be right."""

    def __init__(self, mounting: Floats) -> None:
        self.plane: Plane | None = None
        self._mounting = mounting
        self._looked, self._pause = -math.inf, SOON
        self._looks = 0
        self._view: _View | None = None
        self._in_sight = False

    def look(self, time: float, images: Images, bodies: Floats) -> bool:
        """Learn from a frame and its (N, J, 3) bodies. True if the camera has been moved."""
        if images.depth is None or images.rig is None:
            return False
        in_sight = bool(self._view and self.plane and self._view.shows(self.plane, images.depth))
        if self._in_sight and not in_sight:
            self._pause = SOON
        self._in_sight = in_sight
        if abs(time - self._looked) < self._pause:
            return False
        self._looked, self._pause = time, min(2 * self._pause, PERIOD)
        return self._weigh(Cloud.of(images.depth, images.rig.depth), bodies)

    def _weigh(self, cloud: Cloud, bodies: Floats) -> bool:
        old, view, seen = self.plane, self._view, find_floor(cloud, self._mounting)
        if seen and _hides_hips(seen.plane, bodies):
            seen, self._looks = None, min(self._looks, 1)
        if old is None or view is None:
            self._adopt(cloud, seen)
        elif seen and old.up @ seen.plane.up > SAME_TILT and _lie_on(old, cloud.points[seen.support]):
            self._looks = min(self._looks + 1, MEMORY)
            up = direction(old.up + (seen.plane.up - old.up) / self._looks)
            self.plane = Plane(up, old.height + (seen.plane.height - old.height) / self._looks)
            self._view, self._in_sight = _View(cloud, seen), True
        elif (seen and view.gives_way(old, cloud, seen)) or (not self._in_sight and view.is_gone(old, cloud)):
            self._adopt(cloud, seen)
            return True
        elif self._in_sight and self._looks < MEMORY:
            # In a night of looks, noise will make a bed pass for the floor now and then.
            self._looks -= 1
            self.plane = old if self._looks else None
        return False

    def _adopt(self, cloud: Cloud, seen: Surface | None) -> None:
        self.plane, self._looks, self._in_sight = None, 0, False
        if seen:
            self.plane, self._view = seen.plane, _View(cloud, seen)
            self._looks, self._in_sight, self._pause = 1, True, SOON


class _View:
    """The last image in which the floor was found."""

    def __init__(self, cloud: Cloud, floor: Surface) -> None:
        support = np.flatnonzero(floor.support)
        self._cloud, self._area = cloud, len(support)
        watched = support[:: len(support) // WATCHED + 1]
        self._pixels = cloud.pixels[watched]
        self._rays = cloud.points[watched] / (1000 * cloud.points[watched, 2:])

    def shows(self, plane: Plane, depth: NDArray[np.uint16]) -> bool:
        """Whether most of the pixels that were floor still are."""
        if depth.shape != self._cloud.depth.shape:
            return False
        return _lie_on(plane, self._rays * depth.take(self._pixels)[:, None])

    def gives_way(self, plane: Plane, cloud: Cloud, seen: Surface) -> bool:
        """Whether another surface is the same floor after a knock, or a lower and so a better one."""
        turned = abs(seen.plane.height - plane.height) < SAME_HEIGHT and 2 * seen.support.sum() > self._area
        return bool(turned or cloud.beneath(plane)[seen.support].all())

    def is_gone(self, plane: Plane, cloud: Cloud) -> bool:
        """Whether a floor that is out of sight has gone, and is not just behind someone or a covered lens."""
        before = self._cloud
        if cloud.depth.shape != before.depth.shape:
            return True
        ratios = cloud.depth.take(before.pixels) / (1000 * before.points[:, 2])
        changed = np.mean((ratios > 0) & (np.abs(ratios - 1) > CHANGED))
        return bool(changed > MOST_CHANGED or cloud.beneath(plane).sum() > MOST_BENEATH * len(ratios))


def _lie_on(plane: Plane, points: Floats) -> bool:
    return bool(2 * np.count_nonzero(np.abs(plane.heights(points)) < ON_FLOOR) > len(points))


def _hides_hips(plane: Plane, bodies: Floats) -> bool:
    """A desk may hide the room beneath it, but whoever sits at it has their chest above and hips below."""
    above, below = plane.heights(chest(bodies)) > UNDER_DESK, plane.heights(pelvis(bodies)) < -UNDER_DESK
    return bool((above & below).any())
