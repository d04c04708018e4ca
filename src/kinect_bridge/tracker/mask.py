"""Paints known people out of the colour image, since both networks favour the most prominent person."""

from collections.abc import Sequence

import cv2
import numpy as np

from kinect_bridge.tracker.landmarks import Landmarks
from kinect_bridge.tracker.lifting import Body
from skeleton_core.arrays import Array
from skeleton_core.camera import Rig
from skeleton_core.joints import joint_indices

OUTLINE = 0.1  # metres from the outermost joints to a body's edge
_OUTLINE_JOINTS = joint_indices(
    "head shoulder_left shoulder_right elbow_left elbow_right hip_left hip_right knee_left knee_right"
)
_GREY = (128, 128, 128)


class PeopleMask:
    """A colour image with some bodies painted grey, and the outlines of that paint."""

    def __init__(self, bodies: list[Body], color: Array, rig: Rig) -> None:
        self.picture = color.copy() if bodies else color
        self._shapes = []
        for body in bodies:
            pixels = rig.color.project(body.positions[_OUTLINE_JOINTS] + rig.depth_to_color)
            hull = cv2.convexHull(pixels.astype(np.int32))
            margin = round(OUTLINE * rig.color.fx / body.centre[2])
            cv2.fillConvexPoly(self.picture, hull, _GREY)
            cv2.polylines(self.picture, [hull], True, _GREY, 2 * margin + 1)
            self._shapes.append((hull, margin))

    def hides(self, pixel: Sequence[float]) -> bool:
        return any(cv2.pointPolygonTest(hull, pixel, True) > -margin for hull, margin in self._shapes)

    def occlude(self, landmarks: Landmarks) -> Landmarks:
        """Landmarks on the paint are invisible, whatever the network believes, and lower the score."""
        if not self._shapes:
            return landmarks
        clear = [not self.hides(pixel) for pixel in landmarks.pixels.tolist()]
        return landmarks._replace(
            score=landmarks.score * sum(clear) / len(clear), visibility=landmarks.visibility * clear
        )
