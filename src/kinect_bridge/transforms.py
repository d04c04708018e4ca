"""Camera poses from TF. tf2 itself needs ROS, and bags must be readable without."""

from bisect import bisect
from collections import deque
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from skeleton_core.arrays import Floats
from skeleton_core.wire.messages import TRANSFORMS, Message, build, header, time_of

HISTORY_LENGTH = 500
MAX_EXTRAPOLATION = 0.25  # seconds; a frame can be newer than the newest odometry


class _Link(NamedTuple):
    parent: str
    static: bool
    times: deque[float]
    poses: deque[Floats]  # x, y, z and a quaternion


class TransformBuffer:
    """The recent poses of every TF frame."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, message: Message, *, static: bool) -> None:
        for stamped in message.transforms:
            child, parent = stamped.child_frame_id.lstrip("/"), stamped.header.frame_id.lstrip("/")
            shift, turn, time = stamped.transform.translation, stamped.transform.rotation, time_of(stamped)
            pose = np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])
            if not (np.isfinite(pose).all() and pose[3:].any()):
                continue
            link = self._links.get(child)
            if link is None or static or link.parent != parent or time < link.times[-1] - 1:
                link = _Link(parent, static, deque(maxlen=HISTORY_LENGTH), deque(maxlen=HISTORY_LENGTH))
                self._links[child] = link
            elif time <= link.times[-1]:
                continue
            elif pose[3:] @ link.poses[-1][3:] < 0:
                pose[3:] *= -1  # the same rotation, on the side that interpolates the short way
            link.times.append(time)
            link.poses.append(pose)

    def lookup(self, target: str, source: str, time: float) -> Floats | None:
        """The (3, 4) map from `source` to `target` coordinates, if TF joins them at that time."""
        above_target, above_source = self._ancestors(target, time), self._ancestors(source, time)
        for frame, pose in above_source.items():
            if frame in above_target:
                return np.linalg.solve(above_target[frame], pose)[:3]
        return None

    def _ancestors(self, frame: str, time: float) -> dict[str, Floats]:
        frame = frame.lstrip("/")
        poses: dict[str, Floats] = {frame: np.eye(4)}
        while (link := self._links.get(frame)) and link.parent not in poses:
            pose = _interpolate(link, time)
            if pose is None:
                break
            step = np.eye(4)
            step[:3, :3], step[:3, 3] = Rotation.from_quat(pose[3:]).as_matrix(), pose[:3]
            poses[link.parent], frame = step @ poses[frame], link.parent
        return poses


def _interpolate(link: _Link, time: float) -> Floats | None:
    times, poses = link.times, link.poses
    if not (link.static or times[0] - MAX_EXTRAPOLATION <= time <= times[-1] + MAX_EXTRAPOLATION):
        return None
    if len(times) == 1:
        return poses[0]
    after = min(max(bisect(times, time), 1), len(times) - 1)
    share = (time - times[after - 1]) / (times[after] - times[after - 1])
    return poses[after - 1] + share * (poses[after] - poses[after - 1])


def encode_floor(floor: Floats, time: float, camera_frame: str, floor_frame: str) -> Message:
    """The floor as the camera's child, so that a camera which is already in a TF tree keeps one parent."""
    rotation = floor[:, :3].T
    pose = np.column_stack([rotation, -rotation @ floor[:, 3]])
    return build(TRANSFORMS, [encode_transform(pose, header(time, camera_frame), floor_frame)])


def encode_transform(pose: Floats, parent: Message, child: str) -> Message:
    """`pose` is the (3, 4) map from the child's coordinates to those of the header `parent`."""
    transform = build(
        "geometry_msgs/msg/Transform",
        build("geometry_msgs/msg/Vector3", *pose[:, 3]),
        build("geometry_msgs/msg/Quaternion", *Rotation.from_matrix(pose[:, :3]).as_quat()),
    )
    return build("geometry_msgs/msg/TransformStamped", parent, child, transform)
