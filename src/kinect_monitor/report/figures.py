"""Stick figures, in centimetres with y down and the floor at 0."""

from typing import NamedTuple

import numpy as np

from kinect_monitor.report.placement import grade
from kinect_monitor.report.summary import Moment
from skeleton_core.arrays import Floats
from skeleton_core.geometry import body_centred, chest
from skeleton_core.joints import BONES, JOINT_COUNT, Joint

_TALLEST = 1.9  # metres; a taller figure is scaled to fit
_LOWEST_PELVIS = 0.2
_PARENTS = dict(BONES[:, ::-1].tolist())
_LEFT = [joint for joint in Joint if joint.name.endswith("LEFT")]
_RIGHT = [joint for joint in Joint if joint.name.endswith("RIGHT")]


class Bone(NamedTuple):
    """One line of a stick figure, graded by how reliable it is."""

    start: list[int]
    end: list[int]
    grade: str
    far: bool  # behind the trunk, as this view sees it


class Figure(NamedTuple):
    """A skeleton as one view shows it."""

    bones: list[Bone]  # the far ones first
    head: list[int] | None


def views(moment: Moment) -> list[Figure]:
    """From the person's right, and from the front."""
    points = body_centred(moment.points)
    if np.isnan(points).all():
        return []
    if np.isnan(points[Joint.SHOULDER_CENTER, 0]):
        points[Joint.SHOULDER_CENTER] = chest(points)
    if np.isnan(points[Joint.HIP_CENTER, 0]):
        points[Joint.HIP_CENTER] = 0
    points -= (np.nanmin(points, axis=0) + np.nanmax(points, axis=0)) / 2 * (1, 1, 0)
    points[:, 2] -= min(float(np.nanmin(points[:, 2])), -_LOWEST_PELVIS)
    points *= np.array([100, 100, -100]) / max(1, np.nanmax(points[:, 2]) / _TALLEST)
    trust = np.where(np.isnan(moment.points[:, 0]), 1, moment.reliability)
    return [_figure(points[:, [0, 2]], trust, far=_LEFT), _figure(points[:, [1, 2]], trust, far=[])]


def _figure(places: Floats, reliability: Floats, far: list[Joint]) -> Figure:
    """A joint whose parent is missing joins the next one up."""
    present = np.isfinite(places[:, 0])
    drawn = np.nan_to_num(places).round().astype(int).tolist()
    bones = []
    for child, parent in _PARENTS.items():
        while not present[parent] and parent in _PARENTS:
            parent = _PARENTS[parent]
        if present[child] and present[parent]:
            bones.append(Bone(drawn[parent], drawn[child], grade(reliability[child]), child in far))
    head = drawn[Joint.HEAD] if present[Joint.HEAD] else None
    return Figure(sorted(bones, key=lambda bone: not bone.far), head)


# A person who faces the reader, to show each joint's reliability on; in the order of the list beside them.
_SIDE = [(20, -142), (33, -115), (43, -90), (49, -76), (11, -88), (14, -50), (16, -12), (27, -2)]
JOINT_PLACES = {
    Joint.HEAD: (0, -168),
    Joint.SHOULDER_CENTER: (0, -146),
    **{joint: (-x, y) for joint, (x, y) in zip(_RIGHT, _SIDE, strict=True)},
    Joint.SPINE: (0, -120),
    Joint.HIP_CENTER: (0, -97),
    **dict(zip(_LEFT, _SIDE, strict=True)),
}
MANNEQUIN = _figure(np.array([JOINT_PLACES[joint] for joint in Joint], float), np.ones(JOINT_COUNT), far=[])
