"""A person's script, written as a chain of moves."""

from typing import Literal, Self

import numpy as np

from kinect_monitor.simulator.pose import both
from kinect_monitor.simulator.script import FALLING, Script
from skeleton_core.arrays import Floats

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
_KNEELING = both(thigh=8, knee=108)
_ON_ALL_FOURS = {"flexion": 76, "neck": -20, **both(thigh=8, knee=108, arm=6, arm_out=10, elbow=5)}
_ON_THE_FLOOR = {"seated": 1, "legs_apart": 8, **both(thigh=112, knee=45, arm=20, arm_out=60, elbow=45)}
_PATH_STEP = 0.05  # metres
_CRAWL_STEP = 0.3
_CORNER_STEPS = 8  # a corner is rounded from this far before it


class Actor(Script):
    """A script. Each move returns the actor; `time` is where the script has got to.

    A posture takes about a second to reach and is then held for `seconds`. Its keywords override fields of
    `Pose`, as in `sit(5, neck=40)` or `stand(3, arm_left=120)`.
    """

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

    def kneel(self, seconds: float = 0.0, **angles: float) -> Self:
        return self.move(0.9, **_CROUCHING).move(0.8, **{**_KNEELING, **angles}).wait(seconds)

    def all_fours(self, seconds: float = 0.0, **angles: float) -> Self:
        """Get onto hands and knees, from standing or from lying."""
        return self.move(1.0, **_CROUCHING).move(1.0, **{**_ON_ALL_FOURS, **angles}).wait(seconds)

    def crawl(self, distance: float, speed: float = 0.3) -> Self:
        """Go straight ahead on hands and knees."""
        for _ in range(round(distance / _CRAWL_STEP)):
            for ahead, behind in (("left", "right"), ("right", "left")):
                reach = {f"thigh_{ahead}": 28, f"knee_{ahead}": 128, f"arm_{behind}": 25}
                self._shift(0, _CRAWL_STEP / 2, _CRAWL_STEP / 2 / speed, {**_ON_ALL_FOURS, **reach})
        return self

    def sit_on_floor(self, seconds: float = 0.0, **angles: float) -> Self:
        return self.crouch()._shift(180, 0.2, 1.3, {**_ON_THE_FLOOR, **angles}).wait(seconds)

    def slide_down(self, duration: float = 2.0, **angles: float) -> Self:
        """A slow fall, down a wall just behind, that ends sitting on the floor."""
        self.falls.append((self.time, self.time + duration))
        self.move(0.65 * duration, flexion=4, **both(thigh=100, knee=120))
        return self.move(0.35 * duration, **{**_ON_THE_FLOOR, "neck": 30, **angles})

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

    def lie_on(
        self,
        at: tuple[float, float],
        head: float,
        height: float,
        side: Direction = "backward",
        duration: float = 2.5,
    ) -> Self:
        """Lie along a bed or sofa, with the head towards a heading. In under a second, it is a flop."""
        return self.go(at, head - _BEARINGS[side], duration, **_TIPPED[side], support=height)

    def roll_out_of_bed(self, towards: float, distance: float = 0.8) -> Self:
        """From lying, slide over the edge along a heading, and drop to the floor."""
        self.falls.append((self.time + 1.0, self.time + 1.5))
        bearing, lying = towards - self._pose.heading, self._pose._asdict()
        del lying["x"], lying["y"]
        self._shift(bearing, 0.7 * distance, 1.0, lying)
        return self._shift(bearing, 0.3 * distance, 0.5, {**lying, "support": 0}, FALLING)

    def fall(self, direction: Direction = "forward", duration: float = 0.9, lost: bool = False) -> Self:
        """Fall from standing or from a chair. If `lost`, the tracker drops the body on the way down."""
        self.falls.append((self.time, self.time + duration))
        if lost:
            self._absent[self.time + 0.8 * duration] = True
        distance = self.person.leg_length * (0.5 if self._pose.seated else 0.8)
        landed = _TIPPED[direction]
        if self._pose.seated and direction == "forward":  # by way of the knees, as the hips cannot rise
            duration /= 2
            self._shift(0, 0.3, duration, {"flexion": 45, **both(thigh=75, knee=155)}, FALLING)
            landed = {**landed, **both(knee=100)}
        return self._shift(_BEARINGS[direction], distance, duration, landed, FALLING)

    def get_up(self) -> Self:
        """Rise from lying to standing."""
        self.move(1.8, **(_SITTING if self._pose.support else _CROUCHING))
        return self.wait(0.4).stand()

    def turn(self, heading: float) -> Self:
        """Turn on the spot. A heading of 180 faces the camera."""
        change = self._turn_to(heading)
        return self._glide(self._pose._replace(heading=self._pose.heading + change), abs(change) / 150)

    def walk(self, *waypoints: tuple[float, float], pace: float = 1.0, **angles: float) -> Self:
        """Walk through the (x, y) waypoints, rounding the corners, at `pace` times the usual speed."""
        if self._pose != self._posed(angles):
            self.stand(**angles)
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
