"""Whether the camera has moved, and where people are once it has."""

import math

import cv2
import numpy as np

from kinect_bridge.silhouettes.background import UNSEEN
from kinect_bridge.silhouettes.blobs import LEAST_PIXELS, Blob, squared_distances
from kinect_bridge.silhouettes.view import FLOOR_THICKNESS, View, tolerance
from skeleton_core.arrays import Floats

MOST_SHIFT, MOST_TURN = 0.02, math.radians(0.5)  # of a robot that stands still
MOST_CHANGED = 0.2  # of the image
SLIGHT = 0.12  # of the depth
CROWD = 4.0  # square metres
_STRIDE = 7
PROBES = 200
SAME_PLACE = 0.15  # metres


def pose_moved(before: Floats, now: Floats) -> bool:
    change = np.abs(now - before)
    return bool(change[:, 3].max() > MOST_SHIFT or change[:, :3].max() > MOST_TURN)


def room_moved(view: View, background: Floats) -> bool:
    """Whether much has changed, and not as by people, who are small and well in front of the room."""
    depth, room = view.depth[::_STRIDE], background[::_STRIDE]
    gap = np.where(room < UNSEEN, depth - room, np.nan)
    changed, most = np.abs(gap) > tolerance(depth), MOST_CHANGED * np.count_nonzero(gap == gap)
    if np.count_nonzero(changed) <= most:
        return False
    area = _STRIDE * np.square(np.minimum(depth, room)[changed]).sum() / (view.lens.fx * view.lens.fy)
    slight, further = changed & (np.abs(gap) < SLIGHT * depth), changed & (gap > 0)
    return bool(area > CROWD or np.count_nonzero(slight) > most or np.count_nonzero(further) > 2.5 * most)


def _turn_since(body: Blob, now: View) -> Floats:
    """The (3, 3) rotation of optical axes that best explains a knock, by a search from coarse to fine."""
    known = np.flatnonzero(body.view.depth > 0)
    points = np.hstack([body.view.optical(known[:: len(known) // PROBES + 1]), body.sample])
    best: Floats = np.zeros(3)
    for step, (tilts, rolls) in zip(
        np.radians([3, 1.5, 0.7, 0.3]), [(8, 1), (2, 2), (2, 2), (2, 2)], strict=True
    ):
        offsets = np.mgrid[-tilts : tilts + 1, -tilts : tilts + 1, -rolls : rolls + 1].reshape(3, -1).T
        tried = best + step * offsets
        turned = np.hstack([cv2.Rodrigues(vector)[0] @ points for vector in tried])
        pixels = now.pixels_of(turned)
        errors = np.abs(now.depth[pixels] - turned[2]) / (tolerance(turned[2]) + 3 * step * turned[2])
        # A point that leaves the image counts as half wrong, so that no turn wins by looking away.
        errors = np.where((pixels >= 0) & (errors == errors), np.minimum(errors, 1), 0.5)
        best = tried[int(errors.reshape(len(tried), -1).sum(axis=1).argmin())]
    return np.asarray(cv2.Rodrigues(best)[0], float)


def find_again(body: Blob, view: View, on_robot: bool) -> Blob | None:
    """A body from before the camera moved, if it is still where it was."""
    expected = view.from_floor(body.points) if on_robot else _turn_since(body, view) @ body.optical
    expected = expected[:, :: expected.shape[1] // PROBES + 1]
    pixels = np.flatnonzero(view.heights > FLOOR_THICKNESS)
    pixels = pixels[squared_distances(view.optical(pixels), expected).min(axis=1) < SAME_PLACE**2]
    found = Blob(view, pixels)
    return found if len(pixels) >= LEAST_PIXELS and found.area > body.area / 2 else None
