"""An alert as a message, and as a place to go to."""

import math

from skeleton_core.results import Alert
from skeleton_core.wire.messages import ALERT, POSE, Message, build, stamp

NO_BODY = -1


def encode_alert(header: Message, alert: Alert, floor_frame: str = "floor", camera: str = "/") -> Message:
    """`header` is that of the latest frame."""
    return build(
        ALERT,
        header=header,
        id=alert.id,
        kind=str(alert.kind),
        severity=str(alert.severity),
        state=alert.state,
        body_id=NO_BODY if alert.body_id is None else alert.body_id,
        person=alert.person or "",
        start=stamp(alert.start),
        raised=stamp(alert.raised),
        message=alert.message,
        reason=str(alert.reason or ""),
        position=build("geometry_msgs/msg/PointStamped", *_located(header, alert, floor_frame)),
        camera=camera,
    )


def encode_alert_pose(
    header: Message, spot: tuple[float, float], heading: float, floor_frame: str
) -> Message:
    """`heading` is in radians, anticlockwise from x."""
    point = build("geometry_msgs/msg/Point", *spot, 0.0)
    turn = build("geometry_msgs/msg/Quaternion", 0.0, 0.0, math.sin(heading / 2), math.cos(heading / 2))
    on_the_floor = build("std_msgs/msg/Header", header.stamp, floor_frame)
    return build(POSE, on_the_floor, build("geometry_msgs/msg/Pose", point, turn))


def _located(header: Message, alert: Alert, floor_frame: str) -> tuple[Message, Message]:
    return (
        build("std_msgs/msg/Header", header.stamp, floor_frame if alert.position else ""),
        build("geometry_msgs/msg/Point", *(alert.position or (0.0, 0.0)), 0.0),
    )
