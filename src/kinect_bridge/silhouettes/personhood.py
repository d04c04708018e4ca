"""How something that moves earns being a person."""

import math

import numpy as np

from kinect_bridge.silhouettes.blobs import Blob, breadth

TALLEST, UPRIGHT, SEATED, LYING = 2.05, 1.15, 0.95, 0.55  # metres, of the top
THINNEST = 0.16  # metres of height; a coat or a blanket on the floor is flatter
OFF_THE_FLOOR = 0.35  # metres
SCRAP, LEAST_BODY, MOST_BODY = 0.07, 0.2, 1.2  # square metres
BODY_SPAN, TRUNK_SPAN = 1.1, 0.8  # metres: longer than most dogs, and taller
HEAD, WIDEST_HEAD = 0.08, 0.36  # metres
STRIDE, DESCENT = 0.3, 0.2  # metres
FALL_SECONDS, FALL_DISTANCE = 2.5, 2.0
PROOF_SECONDS, SKELETON_SECONDS = 0.1, 0.5


class Personhood:
    """It walks upright, or has a skeleton, or is a whole body that comes off a seat or a bed."""

    def __init__(self, first: Blob, alone: bool) -> None:
        """What does not appear `alone` may be something that a person has let go of."""
        self.proven = False
        self.likely = False  # it looks seated: enough to report while it is high up, where that does no harm
        self.travelled = 0.0  # the furthest that it has been from where it appeared
        self._alone, self._origin, self._time = alone, first.centre, first.view.time
        self._sat, self._highest, self._raised = False, first.middle, -math.inf
        self._proof, self._skeleton_since = 0.0, math.inf

    def weigh(self, blob: Blob) -> None:
        elapsed, self._time = blob.view.time - self._time, blob.view.time
        self.travelled = max(self.travelled, math.dist(blob.centre.tolist(), self._origin.tolist()))
        self._highest = max(self._highest, blob.middle)
        if self.travelled < STRIDE / 3 or not SCRAP < blob.area < MOST_BODY:
            self.likely = False
            return
        span = blob.top - blob.height(0)
        top = blob.top if blob.view.floor_known else span
        sits = SEATED < top < TALLEST and _has_head(blob) and not _is_flat(blob)
        self._sat |= sits and self._alone
        self.likely = self._sat and (sits or (self.likely and blob.middle > OFF_THE_FLOOR + 0.1))
        if sits or blob.height(0.05) > OFF_THE_FLOOR:
            self._raised = self._time
        stands = sits and top > UPRIGHT and span > TRUNK_SPAN and blob.area > LEAST_BODY
        if stands or self._came_down(blob):
            self._proof += min(elapsed, PROOF_SECONDS / 2)
        self.proven |= self.travelled > STRIDE and self._proof >= PROOF_SECONDS

    def note_skeleton(self, blob: Blob, has_one: bool) -> None:
        self._skeleton_since = min(self._skeleton_since, blob.view.time) if has_one else math.inf
        self.proven |= blob.view.time - self._skeleton_since >= SKELETON_SECONDS and blob.area > SCRAP

    def _came_down(self, blob: Blob) -> bool:
        """A pet lands on its feet, or has come from further off."""
        return (
            blob.view.floor_known
            and self._time - self._raised < FALL_SECONDS
            and self.travelled < FALL_DISTANCE
            and blob.top > THINNEST
            and blob.middle < min(OFF_THE_FLOOR, self._highest - DESCENT)
            and (self._sat or blob.length > BODY_SPAN)
        )


def _has_head(blob: Blob) -> bool:
    """Doors, curtains and cupboards are as wide at the top as anywhere."""
    head = breadth(blob.points[:, blob.points[2] > blob.height(0.99) - HEAD])
    return head < min(WIDEST_HEAD, 0.75 * blob.length)


def _is_flat(blob: Blob) -> bool:
    offsets = blob.optical - blob.centre[:, None]
    noise = 0.0018 * float(blob.centre[2]) ** 2
    return bool(np.linalg.eigvalsh(offsets @ offsets.T)[0] / len(blob.pixels) < 0.015**2 + noise**2)
