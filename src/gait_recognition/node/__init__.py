"""The `gait_identifier` node."""

from collections.abc import Callable

from gait_recognition.identifier import GaitIdentifier
from gait_recognition.node.people import PeopleNode
from gait_recognition.settings import GaitSettings
from skeleton_core.ros.bus import Bus
from skeleton_core.ros.nodes import SkeletonNode
from skeleton_core.ros.parameters import declare, follow_changes
from skeleton_core.stream_settings import StreamSettings
from skeleton_core.wire.messages import Message
from skeleton_core.wire.results import encode_identities
from skeleton_core.wire.skeletons import Frame


class GaitNode(SkeletonNode):
    """Names each body. `on_forget` removes a name from wherever else the suite has stored it."""

    def __init__(
        self, bus: Bus, streams: StreamSettings, defaults: GaitSettings, on_forget: Callable[[str], object]
    ) -> None:
        super().__init__("gait_identifier", bus, streams, companions=["reliability"])
        self._identifier = identifier = GaitIdentifier(declare(self, defaults), load=False)
        follow_changes(self, identifier.settings, lambda new: setattr(identifier, "settings", new))
        self._identities = self.outlet("identities")
        self._people = PeopleNode(self.get_namespace(), identifier, on_forget)

    def destroy_node(self) -> None:
        self._people.destroy_node()
        super().destroy_node()

    def warnings(self) -> list[str]:
        return super().warnings() + self._people.problems

    def on_frame(self, frame: Frame, companions: dict[str, Message]) -> None:
        reliability = self.reliability(frame, companions)
        self._identities.publish(encode_identities(frame, self._identifier.process(frame.block, reliability)))
        if enrolment := self._people.enrolment:
            enrolment.process(frame.block, reliability)
