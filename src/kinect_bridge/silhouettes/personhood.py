"""How something that moves earns being a person."""

import math

import numpy as np

from kinect_bridge.silhouettes.blobs import Blob, breadth

TALLEST, UPRIGHT, SEATED, HALF_DOWN, LYING = 2.05, 1.15, 0.95, 0.7, 0.55  # metres, of the top
THINNEST = 0.16  # metres of height; a blanket on the floor is flatter
OFF_THE_FLOOR = 0.33  # metres
FALL_SECONDS, FALL_DISTANCE = 2.0, 2.0
LEAST_BODY, MOST_BODY = 0.2, 1.2  # square metres
BODY_SPAN, TRUNK_SPAN = 1.1, 0.8  # metres: longer than a dog, and taller
HEAD, WIDEST_HEAD = 0.15, 0.45  # metres
STRIDE, DESCENT = 0.3, 0.25  # metres
PROOF_SECONDS, SKELETON_SECONDS = 0.1, 0.5


class Personhood:
    """It walks upright, or has a skeleton, or is a whole body that comes off a seat or a bed."""

    def __init__(self, first: Blob) -> None:
        self.proven = False
        self.likely = False  # it looks seated: enough to report while it is high up, where that does no harm
        self.travelled = 0.0  # the furthest that it has been from where it appeared
        self._origin, self._highest = first.centre, first.top
        self._sat, self._largest, self._raised = False, 0.0, -math.inf
        self._upright_since = self._skeleton_since = math.inf

    def weigh(self, blob: Blob) -> None:
        time = blob.view.time
        self.travelled = max(self.travelled, math.dist(blob.centre.tolist(), self._origin.tolist()))
        self._highest = max(self._highest, blob.top)
        if self.travelled < STRIDE / 3 or not LEAST_BODY / 3 < blob.area < MOST_BODY:
            self.likely = False
            return
        # Without a floor, the lowest point is the best guess at one.
        top = blob.top if blob.view.floor_known else blob.top - blob.height(0)
        sits = SEATED < top < TALLEST and _has_head(blob) and not _is_flat(blob)
        tall = sits and blob.area > LEAST_BODY and blob.top - blob.height(0) > TRUNK_SPAN
        self.likely = sits or (self.likely and top > HALF_DOWN)
        self._sat |= sits
        self._largest = max(self._largest, blob.area)
        if blob.height(0.05) > OFF_THE_FLOOR or sits:
            self._raised = time
        self._upright_since = min(self._upright_since, time) if tall and top > UPRIGHT else math.inf
        walks = time - self._upright_since >= PROOF_SECONDS
        self.proven |= self.travelled > STRIDE and (walks or self._came_down(blob))

    def _came_down(self, blob: Blob) -> bool:
        """A pet lands on its feet, and has come from further off. A blanket lies flatter."""
        lies = THINNEST < blob.top < min(LYING, self._highest - DESCENT) and blob.middle < OFF_THE_FLOOR
        whole = self._largest > LEAST_BODY and blob.length > (TRUNK_SPAN if self._sat else BODY_SPAN)
        at_once = blob.view.time - self._raised < FALL_SECONDS and self.travelled < FALL_DISTANCE
        return blob.view.floor_known and lies and whole and at_once

    def note_skeleton(self, blob: Blob, has_one: bool) -> None:
        self._skeleton_since = min(self._skeleton_since, blob.view.time) if has_one else math.inf
        self.proven |= (
            blob.view.time - self._skeleton_since >= SKELETON_SECONDS and blob.area > LEAST_BODY / 2
        )


def _has_head(blob: Blob) -> bool:
    """Doors, curtains and cupboards are as wide at the top as anywhere."""
    head = breadth(blob.points[:, blob.points[2] > blob.height(0.99) - HEAD])
    return head < min(WIDEST_HEAD, 0.75 * blob.length)


def _is_flat(blob: Blob) -> bool:
    offsets = blob.optical - blob.centre[:, None]
    noise = 0.0018 * float(blob.centre[2]) ** 2
    return bool(np.linalg.eigvalsh(offsets @ offsets.T)[0] / len(blob.pixels) < 0.015**2 + noise**2)
