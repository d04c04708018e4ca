"""How something that moves earns being a person, and how it loses that."""

import math

from kinect_bridge.silhouettes.background import Background
from kinect_bridge.silhouettes.blobs import Blob
from kinect_bridge.silhouettes.shapes import (
    LEAST_BODY,
    MOST_BODY,
    SCRAP,
    SEATED,
    STANDING,
    TALLEST,
    THINNEST,
    UPRIGHT,
    has_head,
    stands_free,
)

OFF_THE_FLOOR = 0.35  # metres
BODY_SPAN, STANDING_SPAN, SEATED_SPAN = 1.1, 0.95, 0.55  # metres
STRIDE, DESCENT = 0.3, 0.2  # metres
FALL_SECONDS, SLUMP_SECONDS = 0.8, 2.5
PROOF_SECONDS, SKELETON_SECONDS = 0.19, 0.5
TROT = 0.45  # metres a second that nobody keeps up on all fours
PACE_SECONDS, DOUBT_SECONDS = 0.5, 10.0


class Personhood:
    """A person walks upright, or has a skeleton, or is a whole body that comes off a seat or a bed."""

    def __init__(self, first: Blob, alone: bool) -> None:
        """What does not appear `alone` may be something that a person has let go of."""
        self.proven = False
        self.likely = False  # enough to report while it is high up, where a mistake does no harm
        self.pet = False  # or anything else that gets about on the floor by itself
        self.travelled = 0.0  # the furthest that it has been from where it appeared
        self._alone, self._origin, self._time = alone, first.centre.tolist(), first.view.time
        self._off_furniture = self._sat = False
        self._highest, self._longest, self._raised = first.middle, 0.0, -math.inf
        self._proof, self._skeleton_since = 0.0, math.inf
        self._paced, self._trotting_paces, self._hanging_paces = first, 0, 0

    def weigh(self, blob: Blob, room: Background) -> None:
        elapsed, self._time = blob.view.time - self._time, blob.view.time
        self._pace(blob, room)
        if self.proven:
            return
        self.travelled = max(self.travelled, math.dist(blob.centre.tolist(), self._origin))
        self._highest = max(self._highest, blob.middle)
        if self.travelled < STRIDE / 3 or not SCRAP < blob.area < MOST_BODY:
            self.likely = False
            return
        span = blob.top - blob.height(0)
        top = blob.top if blob.view.floor_known else span
        sits = SEATED < top < TALLEST and stands_free(blob) and (has_head(blob) or self._is_body_sized(blob))
        stands = sits and top > UPRIGHT and span > STANDING_SPAN and blob.area > LEAST_BODY
        in_bed = blob.height(0.03) > OFF_THE_FLOOR and top < UPRIGHT
        self._sat |= sits and span > SEATED_SPAN
        self._longest = max(self._longest, blob.length)
        self._raised = self._time if sits or in_bed else self._raised
        got_off = self._came_off_furniture(blob, room)
        came_down = got_off and self._came_down(blob, room.has_pets)
        high = blob.middle > OFF_THE_FLOOR and self._time - self._raised < FALL_SECONDS * (1 + self._sat)
        sinking = self.likely and high
        stirs = sits or sinking or (in_bed and blob.length > STANDING_SPAN)
        self.likely = stands or (got_off and stirs and not room.has_pets)
        if stands or came_down:
            self._proof += min(elapsed, PROOF_SECONDS / 2)
        else:
            self._proof = max(self._proof - elapsed / 4, 0)
        if self.travelled > STRIDE and self._proof >= PROOF_SECONDS:
            self.proven, self.pet = True, False

    def note_skeleton(self, blob: Blob, has_one: bool) -> None:
        self._skeleton_since = min(self._skeleton_since, blob.view.time) if has_one else math.inf
        if blob.view.time - self._skeleton_since >= SKELETON_SECONDS and blob.area > SCRAP:
            self.proven, self.pet = True, False

    def _is_body_sized(self, blob: Blob) -> bool:
        slim = blob.length < 0.8 * (blob.top - blob.height(0)) and LEAST_BODY < blob.area < 3.5 * LEAST_BODY
        return slim and self.travelled > (2 * STRIDE if blob.top > UPRIGHT else STRIDE / 2)

    def _came_off_furniture(self, blob: Blob, room: Background) -> bool:
        """Whether it was taken for part of the room until it moved, and was off the floor then."""
        if self.pet or not (self._alone and blob.view.floor_known):
            return False
        if not self._off_furniture and self.travelled < 3 * STRIDE:
            self._off_furniture = room.vacated_near(blob.view, self._origin, OFF_THE_FLOOR) > SCRAP / 2
            if self._off_furniture and not room.has_pets:
                self._raised, self._highest = self._time, max(self._highest, OFF_THE_FLOOR + DESCENT)
        return self._off_furniture

    def _came_down(self, blob: Blob, has_pets: bool) -> bool:
        """A pet that jumps down is either short, or lands on its feet and takes a while to lie down."""
        whole = self._longest > BODY_SPAN or (self._sat and not has_pets)
        in_time = self._time - self._raised < (FALL_SECONDS if has_pets else SLUMP_SECONDS)
        down = blob.top > THINNEST and blob.middle < min(OFF_THE_FLOOR, self._highest - DESCENT)
        return whole and in_time and down

    def _pace(self, blob: Blob, room: Background) -> None:
        """Undo mistakes: what trots is a pet, and what is tall but never stands free is a door or curtain."""
        before, seconds = self._paced, blob.view.time - self._paced.view.time
        if seconds < PACE_SECONDS:
            return
        low = blob.view.floor_known and blob.top < SEATED and abs(blob.top - before.top) < DESCENT
        trots = low and math.dist(blob.centre.tolist(), before.centre.tolist()) > TROT * seconds
        self._paced, self._trotting_paces = blob, self._trotting_paces + 1 if trots else 0
        if self._trotting_paces >= (4 if self.proven and not room.has_pets else 2):
            self.pet, self.proven, self.likely, self._proof = True, False, False, 0.0
            room.has_pets |= blob.top > OFF_THE_FLOOR
        if self.proven and blob.top > STANDING:
            self._hanging_paces = (
                0 if blob.area > 2 * SCRAP and stands_free(blob) else self._hanging_paces + 1
            )
            if self._hanging_paces * PACE_SECONDS > DOUBT_SECONDS:
                self.proven, self.likely, self._proof, self._hanging_paces = False, False, 0.0, 0
