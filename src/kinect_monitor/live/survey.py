"""Listening to every known camera topic for a moment, for `doctor`."""

import time
from dataclasses import dataclass

from rclpy.node import Node

from kinect_bridge.presets import Preset
from skeleton_core.ros.bus import SENSOR_DATA, STREAM_OFFER, all_reliable, published_topics, ros_type
from skeleton_core.ros.process import RosProcess
from skeleton_core.wire.messages import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    MARKERS,
    SKELETONS,
    deserialize,
    time_of,
)

MAX_DISCOVERY_SECONDS, MAX_CONNECTION_SECONDS = 5.0, 3.0
READABLE = (IMAGE, COMPRESSED_IMAGE, CAMERA_INFO, MARKERS, SKELETONS)


@dataclass
class TopicReport:
    """What has arrived on one topic."""

    name: str
    type_name: str
    reliable: bool
    arrivals: int = 0
    rate: float = 0.0
    stamped: bool = False
    content: str = ""

    def note(self, data: bytes) -> None:
        self.arrivals += 1
        message = deserialize(data, self.type_name)
        stamped = message.markers if self.type_name == MARKERS else [message]
        self.stamped |= any(map(time_of, stamped))
        if self.type_name == IMAGE:
            self.content = f"{message.width}x{message.height} {message.encoding}"
        elif self.type_name == CAMERA_INFO:
            self.content = "calibrated" if message.k[0] else "not calibrated"


def survey(process: RosProcess, presets: list[Preset], seconds: float) -> list[TopicReport]:
    process.add(node := Node("kinect_monitor_doctor"))
    known = {"skeletons_in", *(topic for preset in presets for topic in preset.endings(*preset.topics))}
    deadline = time.monotonic() + MAX_DISCOVERY_SECONDS
    process.spin(
        until=lambda: bool({*_published(node, known).values()} - {CAMERA_INFO}) or time.monotonic() > deadline
    )
    _listen(process, 1.0)  # for the driver's other topics
    reports = []
    for name, type_name in _published(node, known).items():
        reliable = all_reliable(node.get_publishers_info_by_topic(name))
        reports.append(report := TopicReport(name, type_name, reliable))
        node.create_subscription(
            ros_type(type_name), name, report.note, STREAM_OFFER if reliable else SENSOR_DATA, raw=True
        )
    deadline = time.monotonic() + MAX_CONNECTION_SECONDS
    process.spin(until=lambda: all(one.arrivals for one in reports) or time.monotonic() > deadline)
    _listen(process, 0.2)  # for any backlog, after which every topic is counted over the same time
    before = [report.arrivals for report in reports]
    _listen(process, seconds if reports else 0)
    for report, earlier in zip(reports, before, strict=True):
        report.rate = (report.arrivals - earlier) / seconds
    return reports


def _published(node: Node, known: set[str]) -> dict[str, str]:
    """Known topics in any namespace, with their types. A compressed one counts if no raw one exists."""
    types = published_topics(node)
    found = {}
    for name, type_name in sorted(types.items()):
        raw_name = name.rpartition("/")[0] if type_name == COMPRESSED_IMAGE else name
        is_known = any(raw_name.endswith("/" + topic.lstrip("/")) for topic in known)
        is_ours = type_name == CAMERA_INFO and name.removesuffix("camera_info") + "image" in types
        if is_known and not is_ours and type_name in READABLE and (name == raw_name or raw_name not in types):
            found[name] = type_name
    return found


def _listen(process: RosProcess, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    process.spin(until=lambda: time.monotonic() > deadline)
