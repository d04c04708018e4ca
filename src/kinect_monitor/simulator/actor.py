"""A person's script, written as a chain of moves."""

import math
from typing import Literal, Self

import numpy as np

from kinect_monitor.simulator.person import Person
from kinect_monitor.simulator.pose import Pose, both
from skeleton_core.arrays import Bools, Floats

Direction = Literal["forward", "backward", "left", "right"]

_BEARINGS = {"forward": 0, "left": 90, "backward": 180, "right": -90}
_TIPPED: dict[str, dict[str, float]] = {
    "forward": {"pitch": 90, **both(arm=140, arm_out=90, elbow=8)},
    "backward": {"pitch": -90, **both(arm=25, arm_out=90, thigh=12, knee=22)},
    "left": {"roll": 90, "flexion": 15, **both(arm=55, arm_out=0, elbow=60, thigh=35, knee=50)},
    "right": {"roll": -90, "flexion": 15, **both(arm=55, arm_out=0, elbow=60, thigh=35, knee=50)},
}
_SITTING = {"seated": 1, **both(thigh=85, knee=85, arm=14, arm_out=40, elbow=65)}
_RISING = {"flexion": 28, "seated": 0.5, **both(thigh=62, knee=66, elbow=35)}
_CROUCHING = {"flexion": 30, "legs_apart": 10, **both(thigh=100, knee=130, arm=30, arm_out=15, elbow=40)}
_PROGRESS = np.linspace(0, 1, 13)[1:]
_SMOOTHLY = _PROGRESS**2 * (3 - 2 * _PROGRESS)
_PATH_STEP = 0.05  # metres
_CORNER_STEPS = 8  # a corner is rounded from this far before it


class Actor:
    """A script. Each move returns the actor; `time` is where the script has got to.

    A posture takes about a second to reach and is then held for `seconds`. Its keywords override fields of
    `Pose`, as in `sit(5, neck=40)` or `stand(3, arm_left=120)`.
    """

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

    def stand(self, seconds: float = 0.0, **angles: float) -> Self:
        if self._pose.pitch or self._pose.roll:
            self.get_up()
        if self._pose.seated:
            self._shift(0, 0.3, 0.7, _RISING)
        return self.move(0.8, **angles).wait(seconds)

    def bend(self, seconds: float = 0.0, degrees: float = 50.0, **angles: float) -> Self:
        return self.stand(seconds, **{"flexion": degrees, "neck": 12, **both(thigh=10, knee=12), **angles})

    def reach(self, seconds: float = 0.0, degrees: float = 38.0, **angles: float) -> Self:
        """Bend, with both arms stretched forward."""
        return self.bend(seconds, degrees, **{**both(arm=75, arm_out=5), **angles})

    def twist(self, seconds: float = 0.0, degrees: float = 40.0, **angles: float) -> Self:
        return self.stand(seconds, **{"twist": degrees, **both(arm=30, arm_out=20, elbow=60), **angles})

    def crouch(self, seconds: float = 0.0, **angles: float) -> Self:
        return self.move(1.3, **{**_CROUCHING, **angles}).wait(seconds)

    def sit(self, seconds: float = 0.0, **angles: float) -> Self:
        """Sit on a chair just behind. `flexion=40` bends the back, and `neck=40` the neck."""
        if not self._pose.seated:
            self._shift(180, 0.3, 0.8, _RISING)
        return self.move(0.8, **{**_SITTING, **angles}).wait(seconds)

    def lie_down(
        self, seconds: float = 0.0, height: float = 0.0, direction: Direction = "backward", **angles: float
    ) -> Self:
        """Lie down with care: on the floor, or by way of sitting on a bed of the given height."""
        if height:
            self.sit(0.5)
        else:
            self.crouch(0.5)._shift(180, 0.2, 1.3, {**_SITTING, **both(thigh=130, knee=100)}).wait(0.4)
        lying = {**_TIPPED[direction], "support": height, **angles}
        if direction == "backward":
            return self._shift(180, 0.2, 2.0, lying).wait(seconds)
        folded = {**lying, **both(thigh=80, knee=150)}  # or the legs would lever the hips up on the way
        return self._shift(_BEARINGS[direction], 0.2, 2.0, folded).move(1.2, **lying).wait(seconds)

    def fall(self, direction: Direction = "forward", duration: float = 0.9, lost: bool = False) -> Self:
        """Fall from standing or from a chair. If `lost`, the tracker drops the body on the way down."""
        self.falls.append((self.time, self.time + duration))
        if lost:
            self._absent[self.time + 0.8 * duration] = True
        distance = self.person.leg_length * (0.5 if self._pose.seated else 0.8)
        landed = _TIPPED[direction]
        if self._pose.seated and direction == "forward":  # by way of the knees, as the hips cannot rise
            duration /= 2
            self._shift(0, 0.3, duration, {"flexion": 45, **both(thigh=75, knee=155)}, _PROGRESS**2)
            landed = {**landed, **both(knee=100)}
        return self._shift(_BEARINGS[direction], distance, duration, landed, _PROGRESS**2)

    def get_up(self) -> Self:
        """Rise from lying to standing."""
        self.move(1.8, **(_SITTING if self._pose.support else _CROUCHING))
        return self.wait(0.4).stand()

    def turn(self, heading: float) -> Self:
        """Turn on the spot. A heading of 180 faces the camera."""
        change = (heading - self._pose.heading + 180) % 360 - 180
        return self._glide(self._pose._replace(heading=self._pose.heading + change), abs(change) / 150)

    def walk(self, *waypoints: tuple[float, float], pace: float = 1.0) -> Self:
        """Walk through the (x, y) waypoints, rounding the corners, at `pace` times the usual speed."""
        if self._pose != self._posed({}):
            self.stand()
        path = _rounded(np.array([(self._pose.x, self._pose.y), *waypoints], float))
        steps = np.diff(path, axis=0)
        lengths = np.hypot(*steps.T)
        if not lengths.any():
            return self
        headings = np.degrees(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])))
        self.turn(headings[0])
        walked = np.cumsum(lengths)
        stepping = np.sqrt(np.minimum(walked, walked[-1] - walked).clip(0, 0.3) / 0.3)
        poses = self._pose._replace(
            x=path[1:, 0],
            y=path[1:, 1],
            heading=headings - headings[0] + self._pose.heading,
            stepping=stepping,
            strides=self._pose.strides + walked / (self.person.stride * self.person.height),
        )
        times = np.cumsum(lengths / (self.person.speed * pace * np.maximum(stepping, 0.4)))
        return self._append(times, np.column_stack(np.broadcast_arrays(*poses)))

    def move(self, duration: float, **angles: float) -> Self:
        """Take `duration` seconds to reach any pose, given by how it differs from relaxed standing."""
        return self._glide(self._posed(angles), duration)

    def leave(self) -> Self:
        """Drop out of tracking, and out of depth images. The script goes on unseen."""
        return self._switch(self._absent, True)._switch(self._away, True)

    def enter(self) -> Self:
        """Be tracked again, under a new body id."""
        return self._switch(self._absent, False)._switch(self._away, False)

    def hide_legs(self, hidden: bool = True) -> Self:
        """From now on a desk stands between the camera and the legs, or no longer does."""
        return self._switch(self._legs_hidden, hidden)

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


def _rounded(corners: Floats) -> Floats:
    """Closely spaced points along the polyline, with its corners cut."""
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T))]
    stations = np.linspace(0, along[-1], int(along[-1] / _PATH_STEP) + 2)
    window = np.hanning(2 * _CORNER_STEPS + 1)
    padded = [
        np.pad(np.interp(stations, along, axis), _CORNER_STEPS, "reflect", reflect_type="odd")
        for axis in corners.T
    ]
    return np.column_stack([np.convolve(axis, window / window.sum(), "valid") for axis in padded])


def _state(switches: dict[float, bool], times: Floats) -> Bools:
    """The state that was last switched to at or before each time."""
    latest = np.searchsorted(list(switches), times, "right")
    states: Bools = np.array([False, *switches.values()])[latest]
    return states
