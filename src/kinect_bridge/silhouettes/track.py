"""Something that is followed from frame to frame, and how it earns being a person."""

import math

import numpy as np

from kinect_bridge.silhouettes.blobs import Blob, breadth

UPRIGHT, TALLEST = 1.15, 2.05  # metres, of the top
LEAST_BODY, MOST_BODY = 0.2, 1.2  # square metres
WHOLE_BODY, BODY_SPAN = 0.3, 1.2  # square metres and metres: more than a dog or a chair
THINNEST = 0.16  # metres of height; a blanket on the floor is flatter
HEAD, WIDEST_HEAD = 0.15, 0.45  # metres
FLAT = 0.02  # metres of standard deviation about a plane
STRIDE = 0.3  # metres
DESCENT = 0.25  # metres
PROOF_SECONDS = 0.1
SKELETON_SECONDS = 0.5


class Track:
    """A person, or a thing that may yet turn out to be one."""

    def __init__(self, body_id: int, blob: Blob) -> None:
        self.body_id = body_id
        self.blob = blob  # as last seen
        self.seen = blob.view.time
        self.is_person = False
        self.rest: Blob | None = None  # how a person lay, sat or stood when they became still
        self.merged = False
        self.skeleton_since = math.inf
        self.travelled = 0.0  # the furthest that it has been from where it appeared
        self._origin = blob.centre
        self._highest = blob.top
        self._human_since = math.inf

    @property
    def roams(self) -> bool:
        """Whether it came from somewhere else, and so is no part of whoever it is now next to."""
        return self.is_person or self.travelled > 2 * STRIDE

    def move_to(self, blob: Blob) -> None:
        self.blob, self.seen = blob, blob.view.time
        if self.is_person:
            return
        self.travelled = max(self.travelled, math.dist(blob.centre.tolist(), self._origin.tolist()))
        self._highest = max(self._highest, blob.top)
        human = self.travelled > STRIDE and (_stands(blob) or self._came_down(blob)) and not _is_flat(blob)
        self._human_since = min(self._human_since, self.seen) if human else math.inf
        self.is_person = self.seen - self._human_since >= PROOF_SECONDS or (
            self.seen - self.skeleton_since >= SKELETON_SECONDS and blob.area > LEAST_BODY / 2
        )

    def _came_down(self, blob: Blob) -> bool:
        """Whether it is a whole body's worth that has come off a bed or a seat."""
        return (
            blob.view.floor_known
            and THINNEST < blob.top < self._highest - DESCENT
            and WHOLE_BODY < blob.area < MOST_BODY
            and math.hypot(blob.length, blob.top) > BODY_SPAN
        )


def _stands(blob: Blob) -> bool:
    tall = UPRIGHT < blob.top < TALLEST if blob.view.floor_known else blob.top - blob.height(0) > UPRIGHT
    if not (tall and LEAST_BODY < blob.area < MOST_BODY):
        return False
    return breadth(blob.points[:, blob.points[2] > blob.height(0.99) - HEAD]) < WIDEST_HEAD


def _is_flat(blob: Blob) -> bool:
    return bool(np.linalg.eigvalsh(np.cov(blob.optical))[0] < FLAT**2)
