"""The bridge's stages, joined once for the node and for recordings: clock, tracker, floor and silhouettes."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from kinect_bridge.floor.estimator import FloorEstimator
from kinect_bridge.settings import BridgeSettings
from skeleton_core.block import Block
from skeleton_core.clock import StreamClock
from skeleton_core.errors import InputError

if TYPE_CHECKING:  # both need OpenCV, which is slow to import
    from kinect_bridge.silhouettes.stage import SilhouetteFinder
    from kinect_bridge.tracker.body_tracker import BodyTracker

RETRY_SECONDS = 300.0  # after the weights could not be fetched, since each attempt blocks the node


class Perception:
    """Follows one stream from its source. `settings` may be replaced while it runs."""

    def __init__(
        self, settings: BridgeSettings, surviving: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> None:
        """If `surviving` swallows the error of a tracker that cannot start, depth still catches falls."""
        self.settings = settings
        self._surviving = surviving
        self._clock, self._floor = StreamClock(), FloorEstimator(settings.floor)
        self._tracker: BodyTracker | str = ""  # or why there is none
        self._next_attempt = 0.0

    def process(self, block: Block, *, untracked: bool = False, waited: float = math.inf) -> Block:
        """`untracked` marks a frame of images in which nobody has been looked for yet."""
        block = self._clock.process(block, waited)
        if untracked:
            with self._surviving():
                block = self._tracked(block)
        block = self._floor.process(block)
        if block.images and not block.silhouettes and block.images[0].depth is not None:
            block = self._silhouettes.process(block)
        return block

    def _tracked(self, block: Block) -> Block:
        assert block.images
        tracker = self._ready_tracker()
        tracker.settings = self.settings.tracker
        return block.with_bodies_of(tracker.track(float(block.times[0]), block.images[0]))

    def _ready_tracker(self) -> "BodyTracker":
        """Made at the first image, so that users of other trackers never fetch the weights."""
        if isinstance(self._tracker, str) and time.monotonic() > self._next_attempt:
            from kinect_bridge.tracker.body_tracker import BodyTracker

            try:
                self._tracker = BodyTracker(self.settings.tracker)
            except InputError as error:
                self._tracker, self._next_attempt = str(error), time.monotonic() + RETRY_SECONDS
        if isinstance(self._tracker, str):
            raise InputError(self._tracker)
        return self._tracker

    @cached_property
    def _silhouettes(self) -> "SilhouetteFinder":
        from kinect_bridge.silhouettes.stage import SilhouetteFinder

        return SilhouetteFinder(on_robot=bool(self.settings.fixed_frame))
