"""The `kinect_bridge` node: skeletons, silhouettes and images from a live driver or from a recording."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rclpy.qos import QoSProfile
from std_srvs.srv import SetBool

from kinect_bridge.blind_spots import blind_spots
from kinect_bridge.node.live import LiveInput
from kinect_bridge.node.replay import Replay
from kinect_bridge.places import fixed_frame_in_use
from kinect_bridge.settings import BridgeSettings
from kinect_bridge.transforms import encode_floor
from skeleton_core.errors import InputError
from skeleton_core.ros.bus import LATCHED, Bus
from skeleton_core.ros.nodes import PAUSED, SuiteNode
from skeleton_core.ros.parameters import declare, follow_changes
from skeleton_core.ros.watchdog import Watchdog
from skeleton_core.silhouettes import NO_SILHOUETTES
from skeleton_core.stream_settings import StreamSettings
from skeleton_core.wire.images import encode_images
from skeleton_core.wire.messages import build, header
from skeleton_core.wire.silhouettes import encode_silhouettes
from skeleton_core.wire.skeletons import Frame, encode_skeletons
from skeleton_core.wire.topics import IMAGE_TOPICS, TYPES


class BridgeNode(SuiteNode):
    """Publishes each frame, and says what cannot be seen in it."""

    def __init__(
        self, bus: Bus, streams: StreamSettings, defaults: BridgeSettings, watchdog: Watchdog
    ) -> None:
        super().__init__("kinect_bridge", bus, streams)
        self.settings = settings = declare(self, defaults)
        self._skeletons = self.outlet("skeletons")
        self._silhouettes = self.outlet("silhouettes")
        self._latest: Frame | None = None
        self._images = {topic: self.outlet(topic) for topic in IMAGE_TOPICS}
        self._transforms = self.outlet("/tf", QoSProfile(depth=100))
        self._camera_frame, self._floor_frame = self.own_frame("depth_optical_frame"), self.own_frame("floor")
        self._places_frame = fixed_frame_in_use(settings) or self._floor_frame
        self._input: Replay | LiveInput
        if settings.replay:
            self._input = Replay(
                self, Path(settings.replay).expanduser(), settings, self._skeletons, self._publish
            )
            self.cleanup.callback(self._input.stop)
        elif self.streams.lossless:
            raise InputError("A camera cannot wait for the nodes; use lossless only with a replay.")
        else:
            self._input = LiveInput(self, settings, self._publish, watchdog)
        follow_changes(self, settings, lambda new: setattr(self._input.perception, "settings", new))
        self._paused, self._pause_state = False, self.outlet("paused", LATCHED)
        self.create_service(SetBool, "pause", self._pause)
        self.every(1.0, self._tell_pause)  # also after a restart, which ends a pause

    @property
    def finished(self) -> bool:
        """A replay has ended."""
        return isinstance(self._input, Replay) and self._input.finished

    def warnings(self) -> list[str]:
        if self._paused:
            return [PAUSED]
        unseen = blind_spots(self._latest.block) if self._latest and self._input.flowing else []
        return self._input.warnings() + unseen

    def _pause(self, request: Any, _response: Any) -> Any:
        self._paused = request.data
        self._tell_pause()
        self._input.pause(self._paused)
        return SetBool.Response(success=True, message=PAUSED if self._paused else "Perception is running.")

    def _tell_pause(self) -> None:
        self._pause_state.publish(build(TYPES["paused"], self._paused))

    def _publish(self, frame: Frame) -> None:
        if not frame.frame_id:
            frame = replace(frame, frame_id=self._camera_frame)
        if frame.block.images:
            for topic, message in encode_images(frame.header, frame.block.images[0]).items():
                self._images[topic].publish(message)
        (seen,) = frame.block.silhouettes or [NO_SILHOUETTES]
        self._silhouettes.publish(encode_silhouettes(header(frame.stamp, self._places_frame), seen))
        self._skeletons.publish(encode_skeletons(frame))
        self._latest = frame
        if self._transforms.subscriber_count:
            floor = frame.block.floor[0]
            self._transforms.publish(encode_floor(floor, frame.stamp, frame.frame_id, self._floor_frame))
        self.health.count_frame()
