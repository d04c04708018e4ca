"""Flesh round a person's joints."""

import numpy as np

from kinect_monitor.simulator.actor import Actor
from kinect_monitor.simulator.body import build_body, with_gait
from kinect_monitor.simulator.depth.shapes import NOTHING, Shape
from kinect_monitor.simulator.person import Person
from skeleton_core.arrays import Floats
from skeleton_core.joints import JOINT_COUNT, joint_indices

# Each capsule's ends, as means of joints; its radius on an average adult; how that grows with girth.
_MIDDLE = [
    ("head", "head head head shoulder_center", 0.092, 0.2),
    ("head", "shoulder_center", 0.052, 0.7),
    ("spine spine hip_center", "spine hip_center", 0.112, 1.5),
    ("hip_left", "hip_right", 0.098, 1.0),
]
_EACH_SIDE = [
    ("shoulder_{0} shoulder_{0} shoulder_center spine", "spine spine spine shoulder_{0} hip_{0}", 0.088, 1.0),
    ("spine spine spine shoulder_{0} hip_{0}", "hip_{0} hip_{0} hip_center", 0.092, 1.2),
    ("shoulder_center spine shoulder_center shoulder_{0}", "shoulder_{0}", 0.058, 0.7),
    ("shoulder_{0}", "elbow_{0}", 0.047, 1.0),
    ("elbow_{0}", "wrist_{0}", 0.038, 0.7),
    ("wrist_{0}", "hand_{0}", 0.032, 0.3),
    ("hip_{0}", "hip_{0} knee_{0}", 0.082, 1.0),
    ("hip_{0} knee_{0}", "knee_{0}", 0.066, 0.9),
    ("knee_{0}", "ankle_{0}", 0.052, 0.7),
    ("ankle_{0} ankle_{0} foot_{0}", "foot_{0}", 0.042, 0.2),
]
_PARTS = _MIDDLE + [
    (one.format(side), other.format(side), radius, growth)
    for side in ("left", "right")
    for one, other, radius, growth in _EACH_SIDE
]
_ENDS = np.array(
    [np.eye(JOINT_COUNT)[joint_indices(names)].mean(axis=0) for part in _PARTS for names in part[:2]]
)
_RADII, _GROWTH = np.array([part[2:] for part in _PARTS]).T
_HEAD = 0
_CLOTHES = 0.012  # metres
_UNNOTICED = 0.004  # metres; a smaller movement is not worth drawing


def flesh(points: Floats, person: Person) -> Floats:
    """(C, 7) capsules round (J, 3) joints."""
    size = person.height / Person.height
    radii = _RADII * person.girth**_GROWTH * size + _CLOTHES
    radii[_HEAD] = _RADII[_HEAD] * size**0.4  # a child's head is nearly as large as an adult's
    return np.column_stack([(_ENDS @ points).reshape(-1, 6), radii])


class Figure:
    """A solid person, from (F, J, 3) joints in the floor frame at (F,) times. They are NaN while away."""

    def __init__(self, times: Floats, points: Floats, person: Person | None = None) -> None:
        self.times, self.points, self.person = times, points, person or Person()
        # The frame that is drawn for each frame: the first since the body last moved noticeably.
        moves = np.abs(np.diff(points, axis=0, prepend=points[:1])).max(axis=(1, 2))
        travelled = np.cumsum(np.nan_to_num(moves, nan=1)) // _UNNOTICED
        self._drawn = np.searchsorted(travelled, travelled)
        self._latest = -1, NOTHING

    @classmethod
    def of(cls, actor: Actor, times: Floats) -> "Figure":
        points = build_body(with_gait(actor.poses(times), actor.person), actor.person).points
        points[actor.away(times)] = np.nan
        return cls(times, points, actor.person)

    def frame_at(self, time: float) -> int:
        return int(self._drawn[min(self.times.searchsorted(time), len(self.times) - 1)])

    def shape(self, time: float) -> Shape:
        frame = self.frame_at(time)
        if np.isnan(self.points[frame, 0, 0]):
            return NOTHING
        if frame != self._latest[0]:
            self._latest = frame, Shape(capsules=flesh(self.points[frame], self.person))
        return self._latest[1]
