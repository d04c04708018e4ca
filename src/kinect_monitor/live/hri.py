"""The optional `hri_publisher` node, which repeats the suite's results under /humans."""

import time
from collections.abc import Collection
from typing import Any

from hri_msgs.msg import BodyPosture, IdsList, IdsMatch
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from rclpy.time import Time
from std_msgs.msg import Header, String

from kinect_bridge.transforms import encode_transform
from kinect_monitor.live.rep155 import body_frames, body_name, person_name, posture_name
from skeleton_core.ros.bus import LATCHED, Bus
from skeleton_core.ros.nodes import QUIET, SkeletonNode
from skeleton_core.stream_settings import StreamSettings
from skeleton_core.wire.messages import TRANSFORMS, Message, build, header, nanoseconds
from skeleton_core.wire.skeletons import Frame

COMPANIONS = ("postures", "identities")
MATCH_PERIOD = 1.0  # seconds after which a match is repeated, for a person manager that starts late


class HriNode(SkeletonNode):
    """Tracked bodies, their TF frames and postures, and the people whom gait has named."""

    def __init__(self, bus: Bus, streams: StreamSettings) -> None:
        super().__init__("hri_publisher", bus, streams, companions=COMPANIONS)
        self._tracked = self.create_publisher(IdsList, "/humans/bodies/tracked", 1)
        self._matches = self.create_publisher(IdsMatch, "/humans/candidate_matches", 100)
        self._transforms = self.outlet("/tf", QoSProfile(depth=100))
        self._postures: dict[int, Publisher] = {}  # of the bodies in view
        self._names: dict[str, Publisher] = {}  # of the people among them
        self._people: dict[int, str] = {}
        self._matched_at = 0.0
        self.every(0.5, self._notice_silence)

    def companions_of(self, frame: Frame) -> Collection[str]:
        return COMPANIONS

    def on_frame(self, frame: Frame, companions: dict[str, Message]) -> None:
        stamp = Time(nanoseconds=max(nanoseconds(frame.stamp), 0)).to_msg()
        stamped = Header(stamp=stamp, frame_id=frame.frame_id)
        self._publish_frames(frame)
        self._track(stamped, frame.block.body_ids.tolist())
        for body in companions["postures"].bodies if "postures" in companions else ():
            if publisher := self._postures.get(body.body_id):
                posture = getattr(BodyPosture, posture_name(body.label))
                publisher.publish(BodyPosture(header=stamped, posture=posture))
        if identities := companions.get("identities"):
            self._match([body for body in identities.bodies if body.person])

    def _notice_silence(self) -> None:
        """ROS4HRI's tools keep a body until a list comes without it."""
        if self._postures and (self.paused or time.monotonic() - self.heard_at > QUIET):
            self._track(Header(stamp=self.get_clock().now().to_msg()), [])
            self._match([])

    def _publish_frames(self, frame: Frame) -> None:
        transforms = []
        for body_id, joints in zip(frame.block.body_ids.tolist(), frame.block.positions, strict=True):
            name = self._body(body_id)
            for link, pose in body_frames(joints).items():
                parent = header(frame.stamp, frame.frame_id if link == "body" else f"body_{name}")
                transforms.append(encode_transform(pose, parent, f"{link}_{name}"))
        if transforms:
            self._transforms.publish(build(TRANSFORMS, transforms))

    def _track(self, stamped: Any, body_ids: list[int]) -> None:
        for gone in self._postures.keys() - body_ids:
            self.destroy_publisher(self._postures.pop(gone))
        for new in body_ids - self._postures.keys():
            topic = f"/humans/bodies/{self._body(new)}/posture"
            self._postures[new] = self.create_publisher(BodyPosture, topic, 1)
        self._tracked.publish(IdsList(header=stamped, ids=list(map(self._body, body_ids))))

    def _match(self, named: list[Message]) -> None:
        people = {body.body_id: body.person for body in named}
        if people == self._people and time.monotonic() - self._matched_at < MATCH_PERIOD:
            return
        for body_id, person in self._people.items() - people.items():
            self._publish_match(body_id, person, 0.0)  # which withdraws it
        for body in named:
            self._publish_match(body.body_id, body.person, body.score)
        for gone in self._names.keys() - people.values():  # so that a forgotten name does not stay latched
            self.destroy_publisher(self._names.pop(gone))
        for new in people.values() - self._names.keys():
            topic = f"/humans/persons/{person_name(new)}/name"
            self._names[new] = self.create_publisher(String, topic, LATCHED)
            self._names[new].publish(String(data=new))
        self._people, self._matched_at = people, time.monotonic()

    def _publish_match(self, body_id: int, person: str, confidence: float) -> None:
        match = IdsMatch(id1=self._body(body_id), id1_type=IdsMatch.BODY, confidence=float(confidence))
        match.id2, match.id2_type = person_name(person), IdsMatch.PERSON
        self._matches.publish(match)

    def _body(self, body_id: int) -> str:
        return body_name(self.get_namespace(), body_id)
