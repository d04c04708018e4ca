"""People in the terms of ROS4HRI (REP 155): ids, postures and body frames. It needs no ROS."""

import re
import zlib

import numpy as np

from skeleton_core.arrays import Floats
from skeleton_core.joints import Joint

LINKS = {"torso": Joint.SHOULDER_CENTER, "head": Joint.HEAD} | {
    f"{side[0]}_{part}": Joint[f"{part}_{side}".upper()]
    for side in ("left", "right")
    for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
}
_POSTURES = {"stand": "STANDING", "sit": "SITTING", "crouch": "CROUCHING", "lie": "LAYING"}
_SHORTEST = 1e-3  # metres, under which a bone gives no direction


def body_name(namespace: str, body_id: int) -> str:
    """Part of a topic's name, and distinct between cameras, which all share /humans."""
    return f"{namespace}/b{body_id}".strip("/").replace("/", "_").replace("-", "m")


def person_name(person: str) -> str:
    """The name itself where it can be part of a topic's name, and otherwise a checksum of it."""
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", person)
    return person if plain else f"p_{zlib.crc32(person.encode()):08x}"


def posture_name(label: str) -> str:
    """A constant of BodyPosture."""
    return _POSTURES.get(label.partition("_")[0], "OTHER")


def body_frames(joints: Floats) -> dict[str, Floats]:
    """(3, 4) poses: `body` in the joints' own axes, and each link in `body`, turned as that is.

    Empty if the hips or the neck are missing.
    """
    hips = (joints[Joint.HIP_LEFT] + joints[Joint.HIP_RIGHT]) / 2
    up = joints[Joint.SHOULDER_CENTER] - hips
    forward = np.cross(joints[Joint.HIP_LEFT] - joints[Joint.HIP_RIGHT], up)
    if not np.linalg.norm(forward) > _SHORTEST**2:
        return {}
    axes = np.column_stack([forward, np.cross(up, forward), up]).astype(float)
    axes /= np.linalg.norm(axes, axis=0)
    return {"body": np.column_stack([axes, hips])} | {
        link: np.column_stack([np.eye(3), (joints[joint] - hips) @ axes])
        for link, joint in LINKS.items()
        if np.isfinite(joints[joint]).all()
    }
