"""A node that collects one labelled example from the live topics."""

import numpy as np

from skeleton_core.ros.bus import Bus
from skeleton_core.ros.nodes import SkeletonNode
from skeleton_core.stream_settings import StreamSettings
from skeleton_core.wire.bags import Entry
from skeleton_core.wire.messages import Message
from skeleton_core.wire.skeletons import Frame, encode_skeletons


class RecorderNode(SkeletonNode):
    """Keeps skeletons and their reliability, which has the image terms, but no images."""

    def __init__(self, bus: Bus, streams: StreamSettings, delay: float, seconds: float) -> None:
        super().__init__("kinect_monitor_recorder", bus, streams, companions=["reliability"])
        self.entries: list[Entry] = []
        self.frames_with_body = 0
        self.clock = -delay  # seconds of the stream since recording began
        self._seconds = seconds
        self._time: float | None = None

    @property
    def done(self) -> bool:
        return self.clock >= self._seconds or bool(self.latest and self.latest.ends_recording)

    @property
    def progress(self) -> str:
        if self.latest is None:
            return "Waiting for skeletons"
        if self.clock < 0:
            return f"Get ready: {-self.clock:.0f} s"
        return f"Recording: {self.clock:.0f} of {self._seconds:g} s"

    def on_frame(self, frame: Frame, companions: dict[str, Message]) -> None:
        if self._time is not None and not np.any(frame.block.restarts):
            self.clock += float(frame.block.times[0]) - self._time
        self._time = float(frame.block.times[0])
        if 0 <= self.clock <= self._seconds:
            self.frames_with_body += bool(frame.block.row_count)
            self.entries.append(
                ("/skeletons", frame.stamp, encode_skeletons(Frame(frame.block, frame.frame_id)))
            )
            self.entries += [(f"/{topic}", frame.stamp, message) for topic, message in companions.items()]
