"""A rigid thing, and where it goes."""

import math
from bisect import bisect_right
from typing import Self

from kinect_monitor.simulator.depth.shapes import NOTHING, Place, Shape


class Prop:
    """Furniture, a door or a vacuum cleaner. Like an `Actor`, it follows a script and then stays put."""

    def __init__(
        self, parts: Shape, at: Place = (0.0, 0.0), heading: float = 0.0, height: float = 0.0
    ) -> None:
        self.parts = parts
        self._times, self._places = [0.0], [(*at, height, heading)]
        self._latest: tuple[tuple[float, ...], Shape] = (), NOTHING

    @property
    def time(self) -> float:
        """Where the script has got to."""
        return self._times[-1]

    def wait(self, seconds: float) -> Self:
        return self.move(seconds)

    def move(
        self,
        seconds: float,
        to: Place | None = None,
        heading: float | None = None,
        height: float | None = None,
    ) -> Self:
        """Slide, turn and rise at an even pace."""
        x, y, z, facing = self._places[-1]
        self._places.append(
            (*(to or (x, y)), z if height is None else height, facing if heading is None else heading)
        )
        self._times.append(self.time + seconds)
        return self

    def face(self, point: Place, turn_rate: float = 60.0) -> Self:
        """Turn on the spot, at so many degrees a second."""
        x, y, _, heading = self._places[-1]
        change = (math.degrees(math.atan2(point[1] - y, point[0] - x)) - heading + 180) % 360 - 180
        return self.move(abs(change) / turn_rate, heading=heading + change)

    def drive(self, *waypoints: Place, speed: float = 0.3, turn_rate: float = 60.0) -> Self:
        """Turn to each waypoint and go to it, as a robot does."""
        for point in waypoints:
            self.face(point, turn_rate).move(math.dist(self._places[-1][:2], point) / speed, point)
        return self

    def place(self, time: float) -> tuple[float, ...]:
        """x, y, height and heading."""
        following = bisect_right(self._times, time)
        if following == len(self._times):
            return self._places[-1]
        start, end = self._times[following - 1], self._times[following]
        before, after = self._places[following - 1], self._places[following]
        return tuple(a + (b - a) * (time - start) / (end - start) for a, b in zip(before, after, strict=True))

    def shape(self, time: float) -> Shape:
        place = self.place(time)
        if place != self._latest[0]:
            self._latest = place, self.parts.placed(*place)
        return self._latest[1]
