"""Something that is followed from frame to frame."""

import math

from kinect_bridge.silhouettes.blobs import Blob
from kinect_bridge.silhouettes.personhood import LYING, Personhood


class Track:
    """A person, or a thing that may yet turn out to be one."""

    def __init__(self, body_id: int, blob: Blob, alone: bool) -> None:
        self.body_id = body_id
        self.blob = blob  # as last seen
        self.personhood = Personhood(blob, alone)
        self.stranger = False  # it has moved about by itself, so it is no part of whoever it is now next to
        self.rest: Blob | None = None  # how a person lay, sat or stood when they became still
        self.merged = False
        self.top = blob.top  # when it could last be believed
        self.low_since = math.inf

    @property
    def seen(self) -> float:
        return self.blob.view.time

    @property
    def is_person(self) -> bool:
        return self.personhood.proven

    def move_to(self, blob: Blob) -> None:
        self.blob = blob
        self.low_since = min(self.low_since, self.seen) if blob.top < LYING else math.inf
        if not self.is_person:
            self.personhood.weigh(blob)
