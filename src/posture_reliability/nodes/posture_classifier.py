"""The `posture_classifier` node."""

from collections.abc import Collection
from dataclasses import replace

from posture_reliability.nodes.alert_desk import AlertDesk
from posture_reliability.nodes.views import encode_markers
from posture_reliability.settings import PostureSettings
from posture_reliability.stages import PostureStages
from skeleton_core.ros.bus import EVENTS, STREAM_OFFER, Bus
from skeleton_core.ros.nodes import SkeletonNode
from skeleton_core.ros.parameters import declare, follow_changes
from skeleton_core.stream_settings import StreamSettings
from skeleton_core.wire.messages import Message, header
from skeleton_core.wire.results import decode_names, encode_action, encode_postures
from skeleton_core.wire.silhouettes import decode_silhouettes
from skeleton_core.wire.skeletons import Frame

COMPANIONS = ("reliability", "silhouettes", "identities")
# Seconds of frames for which the last message stands in on a topic that is not waited for.
NAME_MEMORY, SILHOUETTE_MEMORY = 2.0, 0.2


class PostureNode(SkeletonNode):
    """Postures, risk scores, actions and alerts."""

    def __init__(
        self,
        bus: Bus,
        streams: StreamSettings,
        defaults: PostureSettings,
        source: str = "",
        fixed_frame: str = "",
    ) -> None:
        """`source` names the recording that is replayed, and `fixed_frame` the frame for places, if any."""
        super().__init__("posture_classifier", bus, streams, companions=COMPANIONS)
        settings = declare(self, defaults)
        self._stages = PostureStages(settings)
        follow_changes(self, settings, self._stages.apply)
        self._alerts = AlertDesk(self, self._stages.alerts, source, fixed_frame)
        self.cleanup.callback(self._alerts.close)
        self._postures, self._markers = self.outlet("postures"), self.outlet("markers", STREAM_OFFER)
        self._actions = self.outlet("actions", EVENTS)

    def warnings(self) -> list[str]:
        return super().warnings() + self._alerts.warnings()

    def companions_of(self, frame: Frame) -> Collection[str]:
        if self.streams.lossless:
            return COMPANIONS
        # Live, a label never waits for a name: those of the frame before will do.
        return ("reliability", "silhouettes") if frame.has_depth else ("reliability",)

    def on_frame(self, frame: Frame, companions: dict[str, Message]) -> None:
        block, reliability = frame.block, self.reliability(frame, companions)
        if seen := companions.get("silhouettes") or self.join.newest(
            "silhouettes", frame.stamp, SILHOUETTE_MEMORY
        ):
            with self.health.surviving():
                block = replace(block, silhouettes=[decode_silhouettes(seen)])
            self._alerts.floor_frame = seen.header.frame_id or self._alerts.floor_frame
        self._alerts.approach.look(block)
        identities = companions.get("identities") or self.join.newest("identities", frame.stamp, NAME_MEMORY)
        names = decode_names(identities) if identities else {}
        people = [names.get(body_id) for body_id in block.body_ids.tolist()]

        assessment = self._stages.process(block, reliability, people)
        self._postures.publish(encode_postures(frame, assessment))
        if assessment.alerts or frame.ends_recording:
            self._alerts.announce(assessment.alerts)
        for action in assessment.actions + (self._stages.last_actions() if frame.ends_recording else []):
            self._actions.publish(encode_action(frame.header, action))
        if self._markers.subscriber_count:
            captions = list(map(self._caption, block.body_ids.tolist(), people, assessment.postures.labels))
            on_the_floor = header(frame.stamp, self._alerts.floor_frame)
            self._markers.publish(encode_markers(on_the_floor, block, reliability, captions))

    def _caption(self, body_id: int, person: str | None, label: str) -> str:
        alerts = [alert.kind.upper() for alert in self._stages.alerts.open if alert.body_id == body_id]
        return "\n".join([person or f"body_{body_id}", label, *alerts])
