"""A body's last seconds: gathered frame by frame, and laid out on an even clock to be measured."""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from skeleton_core.arrays import Bools, Floats

RATE = 30  # samples a second of a trace, whatever the camera's
LONGEST_HOLE = 0.4  # seconds between two frames, over which a trace is still drawn
STIR = 0.12  # metres from where it rested, at which a body has moved
REST = 2.0  # seconds without a stir that end a bout of movement
LEAD_IN = 10.0  # seconds kept from before a bout, which show whether it began on a chair
LONGEST_BOUT = 30.0
MAX_RATE = 70  # Hz; frames that come faster are skipped, which bounds the memory


class Sample(NamedTuple):
    """One sighting of a body."""

    time: float
    stamp: float
    floor: Floats  # (3, 4)
    points: Floats  # (J, 3) joints in optical axes, or the (1, 3) middle of a silhouette


class Trail:
    """One body's samples, and whether a bout of movement is under way."""

    def __init__(self, tracklet: int | None) -> None:
        self.tracklet = tracklet  # None without a skeleton
        self.person: str | None = None
        self.skeletons: list[Sample] = []
        self.silhouettes: list[Sample] = []
        self.seen = self._stirred = -math.inf
        self.place = [math.nan] * 3
        self.began: float | None = None  # the bout
        self.reported_until = -math.inf
        self._rested_at: list[float] | None = None

    def add(
        self, time: float, place: list[float], skeleton: Sample | None, silhouette: Sample | None
    ) -> None:
        if time - self.seen < 1 / MAX_RATE:
            return
        self.seen, self.place = time, place
        for samples, sample in ((self.skeletons, skeleton), (self.silhouettes, silhouette)):
            if sample:
                samples.append(sample)
            if self.began is None and samples and time - samples[0].time > LEAD_IN + 1:
                del samples[: bisect_left(samples, time - LEAD_IN, key=lambda kept: kept.time)]
        self._rested_at = self._rested_at or place
        if math.dist(place, self._rested_at) > STIR:
            self._rested_at, self._stirred = place, time
            self.began = time if self.began is None else self.began

    def bout_is_over(self, time: float) -> bool:
        return self.began is not None and (time - self._stirred > REST or time - self.began > LONGEST_BOUT)


class Trace(NamedTuple):
    """Samples at RATE, in a floor frame that stands still."""

    times: Floats  # (T,)
    points: Floats  # (T, K, 3); NaN in a hole

    @classmethod
    def of(cls, times: Floats, points: Floats) -> "Trace":
        even = times[0] + np.arange(int((times[-1] - times[0]) * RATE + 1e-3) + 1) / RATE
        return cls(even, np.stack([_resampled(even, times, one) for one in points.swapaxes(0, 1)], axis=1))


def is_on_robot(floors: Floats) -> bool:
    """A floor that was estimated lies under the lens and faces its way. One from TF does not."""
    return bool(np.abs(floors[:, [0, 1, 1], [3, 3, 2]]).max() > 1e-4)


def steady_points(samples: list[Sample]) -> tuple[Floats, Floats]:
    """Times and points. The newest estimate of the floor serves for all, so its jumps move nobody."""
    times, _, floors, points = map(np.array, zip(*samples, strict=True))
    poses = floors if is_on_robot(floors) else floors[-1:]
    return times, points @ poses[:, :, :3].transpose(0, 2, 1) + poses[:, None, :, 3]


def _resampled(even: Floats, times: Floats, points: Floats) -> Floats:
    present = np.isfinite(points[:, 0])
    times, points = times[present], points[present]
    if len(times) < 2:
        return np.full((len(even), 3), np.nan)
    values = np.column_stack([np.interp(even, times, axis) for axis in points.T])
    gaps = np.r_[np.inf, np.diff(times), np.inf][times.searchsorted(even.clip(times[0] + 1e-4) - 1e-5)]
    return np.where(((gaps <= LONGEST_HOLE) & (even >= times[0]))[:, None], values, np.nan)


def runs(mask: Bools) -> list[slice]:
    """Each stretch over which a mask is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def median_filtered(values: Floats, reach: int) -> Floats:
    """The median of each value and `reach` on either side, which drops a glitch and keeps a slope."""
    around = (np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)).clip(0, len(values) - 1)
    middle: Floats = np.sort(values[around], axis=1)[:, reach]
    return middle
