"""How something that moves earns being a person, and how it loses that."""

import math

import numpy as np

from kinect_bridge.silhouettes.background import Background
from kinect_bridge.silhouettes.blobs import MARGIN, STEP, Blob, breadth
from skeleton_core.arrays import Floats

TALLEST, UPRIGHT, SEATED, LYING = 2.05, 1.15, 0.95, 0.55  # metres, of the top
THINNEST = 0.15  # metres of height; a coat or a blanket on the floor is flatter
OFF_THE_FLOOR = 0.35  # metres
SCRAP, LEAST_BODY, MOST_BODY = 0.07, 0.2, 1.2  # square metres
BODY_SPAN, STANDING_SPAN, SEATED_SPAN = 1.1, 0.95, 0.55  # metres
HEAD, WIDEST_HEAD = 0.08, 0.36  # metres
STRIDE, DESCENT = 0.3, 0.2  # metres
FALL_SECONDS, SLUMP_SECONDS = 0.8, 2.5
PROOF_SECONDS, SKELETON_SECONDS = 0.19, 0.5
TROT, TROT_SECONDS, PACE_SECONDS = 0.45, 1.0, 0.5  # metres a second that nobody keeps up on all fours


class Personhood:
    """A person walks upright, or has a skeleton, or is a whole body that comes off a seat or a bed."""

    def __init__(self, first: Blob, alone: bool) -> None:
        """What does not appear `alone` may be something that a person has let go of."""
        self._alone = alone
        self.proven = False
        self.likely = False  # enough to report while it is high up, where a mistake does no harm
        self.pet = False  # or anything else that gets about on the floor by itself
        self.travelled = 0.0  # the furthest that it has been from where it appeared
        self._origin, self._time = first.centre, first.view.time
        self._highest, self._sat, self._was_in_the_room = first.middle, False, False
        self._raised, self._proof, self._skeleton_since = -math.inf, 0.0, math.inf
        self._paced, self._trotted, self._longest = first, 0.0, 0.0

    def weigh(self, blob: Blob, background: Background) -> None:
        elapsed, self._time = blob.view.time - self._time, blob.view.time
        self._pace(blob, background.has_pets)
        if self.proven:
            return
        self.travelled = max(self.travelled, _apart(blob.centre, self._origin))
        self._highest = max(self._highest, blob.middle)
        background.has_pets |= self.pet and blob.top > OFF_THE_FLOOR
        if self.travelled < STRIDE / 3 or not SCRAP < blob.area < MOST_BODY:
            self.likely = False
            return
        span = blob.top - blob.height(0)
        top = blob.top if blob.view.floor_known else span
        sits = SEATED < top < TALLEST and _has_head(blob) and not _is_flat(blob)
        stands = sits and top > UPRIGHT and span > STANDING_SPAN and blob.area > LEAST_BODY
        self._sat |= sits and span > SEATED_SPAN
        self._longest = max(self._longest, blob.length)
        raised = sits or (blob.height(0.03) > OFF_THE_FLOOR and top < UPRIGHT)
        if raised:
            self._raised = self._time
        if self._alone and not (self._was_in_the_room or self.pet) and self.travelled < 3 * STRIDE:
            self._was_in_the_room = (
                background.vacated_near(blob.view, self._origin, OFF_THE_FLOOR) > SCRAP / 2
            )
        candidate = self._was_in_the_room and not self.pet and blob.view.floor_known
        sinking = self.likely and self._time - self._raised < FALL_SECONDS and blob.middle > OFF_THE_FLOOR
        self.likely = stands or (candidate and (sits or sinking or (raised and blob.length > STANDING_SPAN)))
        if stands or (candidate and self._came_down(blob, background.has_pets)):
            self._proof += min(elapsed, PROOF_SECONDS / 2)
        else:
            self._proof = max(self._proof - elapsed / 4, 0)
        if self.travelled > STRIDE and self._proof >= PROOF_SECONDS:
            self.proven, self.pet = True, False

    def note_skeleton(self, blob: Blob, has_one: bool) -> None:
        self._skeleton_since = min(self._skeleton_since, blob.view.time) if has_one else math.inf
        if blob.view.time - self._skeleton_since >= SKELETON_SECONDS and blob.area > SCRAP:
            self.proven, self.pet = True, False

    def _came_down(self, blob: Blob, has_pets: bool) -> bool:
        """A pet that jumps down is either short, or lands on its feet and takes a while to lie down."""
        whole = self._longest > BODY_SPAN or (self._sat and not has_pets)
        in_time = self._time - self._raised < (FALL_SECONDS if has_pets else SLUMP_SECONDS)
        down = blob.top > THINNEST and blob.middle < min(OFF_THE_FLOOR, self._highest - DESCENT)
        return whole and in_time and down

    def _pace(self, blob: Blob, has_pets: bool) -> None:
        seconds = blob.view.time - self._paced.view.time
        if seconds >= PACE_SECONDS:
            low = blob.view.floor_known and blob.top < SEATED and abs(blob.top - self._paced.top) < DESCENT
            trots = low and _apart(blob.centre, self._paced.centre) > TROT * seconds
            self._paced, self._trotted = blob, self._trotted + PACE_SECONDS if trots else 0.0
            if self._trotted >= TROT_SECONDS * (2 if self.proven and not has_pets else 1):
                self.pet, self.proven, self.likely, self._proof = True, False, False, 0.0


def is_furniture(blob: Blob) -> bool:
    """Whether it is wide and tall, and either flat or too large for a body."""
    if blob.top - blob.height(0) < 0.7 or blob.area < 2 * LEAST_BODY or blob.length < 0.7:
        return False
    return _is_flat(blob) or (blob.area > 4 * LEAST_BODY and blob.top > SEATED - 0.1 and not _has_head(blob))


def looks_upright(blob: Blob) -> bool:
    return UPRIGHT < blob.top < TALLEST and 2 * SCRAP < blob.area < MOST_BODY and _has_head(blob)


def _apart(a: Floats, b: Floats) -> float:
    return math.dist(a.tolist(), b.tolist())


def _has_head(blob: Blob) -> bool:
    """Doors, curtains and cupboards go on above the part that moves, or are as wide at the top as anywhere."""
    view, width = blob.view, blob.view.lens.width
    crown = blob.pixels[blob.pixels < (blob.pixels.min() // width + 2) * width]
    crown = crown[crown >= MARGIN * width]
    goes_on = np.abs(view.depth[crown - MARGIN * width] - view.depth[crown]) < STEP
    if np.count_nonzero(goes_on) > len(crown) / 2:
        return False
    head = breadth(blob.points[:, blob.points[2] > blob.height(0.99) - HEAD])
    return head < min(WIDEST_HEAD, 0.75 * blob.length)


def _is_flat(blob: Blob) -> bool:
    offsets = blob.optical - blob.centre[:, None]
    noise = 0.0018 * float(blob.centre[2]) ** 2
    return bool(np.linalg.eigvalsh(offsets @ offsets.T)[0] / len(blob.pixels) < 0.015**2 + noise**2)
