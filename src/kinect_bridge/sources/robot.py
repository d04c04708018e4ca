"""The floor under a camera that rides on a robot, frame by frame from TF."""

from dataclasses import replace
from functools import partial

import numpy as np

from kinect_bridge.sources.feed import Feed
from kinect_bridge.transforms import TransformBuffer
from skeleton_core.errors import InputError
from skeleton_core.wire.messages import TRANSFORMS, Message
from skeleton_core.wire.skeletons import Frame


class RobotMount:
    """Gives each frame the camera's pose in the fixed frame."""

    def __init__(self, fixed_frame: str) -> None:
        self._fixed_frame, self._buffer = fixed_frame, TransformBuffer()
        self.feeds = [
            Feed({"/tf": TRANSFORMS}, partial(self._on_transforms, False), required=False),
            Feed({"/tf_static": TRANSFORMS}, partial(self._on_transforms, True), required=False),
        ]

    def _on_transforms(self, static: bool, message: Message, _arrival: float) -> None:
        self._buffer.add(message, static=static)

    def place(self, frame: Frame) -> Frame:
        """Refuses a frame that TF cannot place: a guess would pass the robot's motion off as a person's."""
        if not (
            frame.frame_id or frame.block.row_count or frame.untracked
        ):  # an Azure Kinect that has seen nobody yet
            return frame
        pose = self._buffer.lookup(self._fixed_frame, frame.frame_id, frame.stamp)
        if pose is None:
            raise InputError(
                f"TF has no current path from the camera's '{frame.frame_id}' to '{self._fixed_frame}'; "
                "publish it, or correct fixed_frame."
            )
        return replace(frame, block=replace(frame.block, floor=pose[None], floor_known=np.ones(1, bool)))
