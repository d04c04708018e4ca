"""A person's poses over time, and the few steps from which every move is built."""

import math
from typing import Self

import numpy as np

from kinect_monitor.simulator.body import build_body
from kinect_monitor.simulator.person import Person
from kinect_monitor.simulator.pose import Pose
from skeleton_core.arrays import Bools, Floats
from skeleton_core.joints import Joint

_PROGRESS = np.linspace(0, 1, 13)[1:]
_SMOOTHLY = _PROGRESS**2 * (3 - 2 * _PROGRESS)
FALLING = _PROGRESS**2  # ever faster


class Script:
    """Key poses, between which the body moves evenly. `Actor` adds the moves of daily life."""

    def __init__(
        self, person: Person | None = None, at: tuple[float, float] = (3.0, 0.0), facing: float = 180.0
    ) -> None:
        self.person = person or Person()
        self.time = 0.0
        self.falls: list[tuple[float, float]] = []  # start and landing
        self._pose = Pose(x=at[0], y=at[1], heading=facing)
        self._key_times: list[Floats] = [np.zeros(1)]
        self._key_poses = [np.array([self._pose], float)]
        self._absent: dict[float, bool] = {}  # from each time on
        self._away: dict[float, bool] = {}
        self._legs_hidden: dict[float, bool] = {}

    def wait(self, seconds: float) -> Self:
        """Stay as you are."""
        return self._append(np.array([seconds]), np.array([self._pose], float))

    def move(self, duration: float, **angles: float) -> Self:
        """Take `duration` seconds to reach any pose, given by how it differs from relaxed standing."""
        return self._glide(self._posed(angles), duration)

    def go(self, to: tuple[float, float], heading: float, duration: float, **angles: float) -> Self:
        """Like `move`, while the pelvis travels to a place and the body turns the short way."""
        start, end = self._pose, self._posed(angles)
        end = end._replace(x=to[0], y=to[1], heading=start.heading + self._turn_to(heading))
        ease = np.r_[0, _SMOOTHLY]
        poses = Pose(*(np.outer(start, 1 - ease) + np.outer(end, ease)))
        if start.support != end.support:  # onto a bed or off it: hanging legs must not lever the hips up
            hips = build_body(poses, self.person).points[:, Joint.HIP_CENTER, 2]
            excess = hips - hips[0] - ease * (hips[-1] - hips[0])
            poses = poses._replace(support=np.maximum(poses.support - excess, 0))
        return self._append(_PROGRESS * duration, np.column_stack(poses)[1:])

    def leave(self) -> Self:
        """Drop out of tracking, and out of depth images. The script goes on unseen."""
        return self._switch(self._absent, True)._switch(self._away, True)

    def enter(self) -> Self:
        """Be tracked again, under a new body id."""
        return self._switch(self._absent, False)._switch(self._away, False)

    def hide_legs(self, hidden: bool = True) -> Self:
        """From now on a desk stands between the camera and the legs, or no longer does."""
        return self._switch(self._legs_hidden, hidden)

    @property
    def place(self) -> tuple[float, float]:
        """Where the script has left the pelvis."""
        return self._pose.x, self._pose.y

    def poses(self, times: Floats) -> Pose:
        key_times, key_poses = np.concatenate(self._key_times), np.concatenate(self._key_poses)
        return Pose(*(np.interp(times, key_times, channel) for channel in key_poses.T))

    def absent(self, times: Floats) -> Bools:
        return _state(self._absent, times)

    def away(self, times: Floats) -> Bools:
        """Not there at all, whereas someone who is `absent` may only have been lost by the tracker."""
        return _state(self._away, times)

    def legs_hidden(self, times: Floats) -> Bools:
        return _state(self._legs_hidden, times)

    def _turn_to(self, heading: float) -> float:
        return float((heading - self._pose.heading + 180) % 360 - 180)

    def _switch(self, switches: dict[float, bool], state: bool) -> Self:
        switches[self.time] = state
        return self

    def _posed(self, angles: dict[str, float]) -> Pose:
        now = self._pose
        return Pose(x=now.x, y=now.y, heading=now.heading, strides=now.strides)._replace(**angles)

    def _shift(
        self,
        bearing: float,
        distance: float,
        duration: float,
        angles: dict[str, float],
        ease: Floats = _SMOOTHLY,
    ) -> Self:
        """Change pose while the pelvis travels along a bearing relative to the heading."""
        pose, way = self._posed(angles), math.radians(self._pose.heading + bearing)
        moved = pose._replace(x=pose.x + distance * math.cos(way), y=pose.y + distance * math.sin(way))
        return self._glide(moved, duration, ease)

    def _glide(self, target: Pose, duration: float, ease: Floats = _SMOOTHLY) -> Self:
        if target == self._pose:
            return self
        return self._append(_PROGRESS * duration, np.outer(1 - ease, self._pose) + np.outer(ease, target))

    def _append(self, delays: Floats, poses: Floats) -> Self:
        self._key_times.append(self.time + delays)
        self._key_poses.append(poses)
        self.time += float(delays[-1])
        self._pose = Pose(*poses[-1].tolist())
        return self


def _state(switches: dict[float, bool], times: Floats) -> Bools:
    """The state that was last switched to at or before each time."""
    latest = np.searchsorted(list(switches), times, "right")
    states: Bools = np.array([False, *switches.values()])[latest]
    return states
