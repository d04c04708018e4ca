"""Something that is followed from frame to frame."""

from kinect_bridge.silhouettes.blobs import Blob
from kinect_bridge.silhouettes.personhood import STRIDE, Personhood


class Track:
    """A person, or a thing that may yet turn out to be one."""

    def __init__(self, body_id: int, blob: Blob) -> None:
        self.body_id = body_id
        self.blob = blob  # as last seen
        self.personhood = Personhood(blob)
        self.rest: Blob | None = None  # how a person lay, sat or stood when they became still
        self.merged = False
        self.top = blob.top  # when it could last be believed

    @property
    def seen(self) -> float:
        return self.blob.view.time

    @property
    def is_person(self) -> bool:
        return self.personhood.proven

    @property
    def roams(self) -> bool:
        """Whether it came from somewhere else, and so is no part of whoever it is now next to."""
        return self.is_person or self.personhood.travelled > 2 * STRIDE

    def move_to(self, blob: Blob) -> None:
        self.blob = blob
        if not self.is_person:
            self.personhood.weigh(blob)
