"""Whether one person's last moments were a fall. Lengths are metres; no posture label is used."""

import math
from collections import deque
from typing import NamedTuple

from posture_reliability.alerts.falls.stance import DOWN, Stance
from posture_reliability.alerts.observations import Observation

WINDOW = 1.8  # seconds from the start of a fall to the last moment at which it can be confirmed
SPEED_SECONDS = 0.5
LANDED_SECONDS = 0.1
LEAST_DROP = 0.3
FROM_FURNITURE = 0.75  # the share of `fall_speed` that a fall from a seat or a bed reaches
# A deep squat sinks as fast as some falls, but less far, and it keeps the body over the feet.
LOWEST_SQUAT, TRAVEL = 0.2, 0.4
BLIND_DROP, LEVEL_BODY = 0.55, 0.35  # with no floor: the drop, and the most from the middle to the top
PLUNGE, PLUNGE_SPEED = 0.5, 1.5  # a drop, and its last speed in m/s, that nobody makes on purpose
BOB = 0.05  # of someone who walks


class Sample(NamedTuple):
    """An observation, and what was made of it."""

    time: float
    seen: Observation
    stance: Stance


class Descent:
    """One person's recent reliable observations."""

    def __init__(self) -> None:
        self.trail: deque[Sample] = deque(maxlen=256)

    def add(self, sample: Sample) -> None:
        self.trail.append(sample)
        while sample.time - self.trail[0].time > WINDOW:
            self.trail.popleft()

    def landed(self, fall_speed: float, floor_known: bool) -> float | None:
        """If the latest observation confirms a fall, the time at which that began."""
        trail, now = self.trail, self.trail[-1]
        if not (now.stance in DOWN if floor_known else now.seen.top - now.seen.middle < LEVEL_BODY):
            return None
        start = self._start()
        if start.stance in DOWN and floor_known:
            return None
        before = [sample for sample in trail if now.time - sample.time >= LANDED_SECONDS - 1e-3]
        recent = [sample for sample in trail if before and sample.time >= before[-1].time]
        if not recent or not all(_has_landed(start.seen, sample, floor_known) for sample in recent):
            return None
        least = fall_speed * (1 if start.stance is Stance.STANDING else FROM_FURNITURE)
        return start.time if self._speed() > least else None

    def was_falling(self) -> float | None:
        """For someone who is no longer seen: if they were lost in a fall, the time at which that began."""
        if len(self.trail) < 3:
            return None
        start, last = self._start(), self.trail[-1]
        earlier = [sample for sample in self.trail if last.time - sample.time >= LANDED_SECONDS]
        if not earlier or start.stance in DOWN or earlier[-1].time < start.time:
            return None
        before = earlier[-1]
        plunged = (
            start.seen.top - last.seen.top > PLUNGE
            and start.seen.middle - last.seen.middle > PLUNGE / 2
            and before.seen.top - last.seen.top > PLUNGE_SPEED * (last.time - before.time)
        )
        return start.time if plunged else None

    def _start(self) -> Sample:
        """The last sample before the body began to sink."""
        highest = max(sample.seen.top for sample in self.trail)
        return next(sample for sample in reversed(self.trail) if sample.seen.top > highest - BOB)

    def _speed(self) -> float:
        """The fastest that the body sank over SPEED_SECONDS, or across a longer gap in tracking."""
        trail, first, fastest = list(self.trail), 0, 0.0
        for last, now in enumerate(trail):
            while first + 1 < last and now.time - trail[first + 1].time >= SPEED_SECONDS:
                first += 1
            then = trail[first]
            drop = max(then.seen.top - now.seen.top, then.seen.middle - now.seen.middle)
            fastest = max(fastest, drop / max(now.time - then.time, SPEED_SECONDS))
        return fastest


def _has_landed(start: Observation, sample: Sample, floor_known: bool) -> bool:
    now = sample.seen
    drop, sinking = start.top - now.top, start.middle - now.middle
    if not floor_known:
        return drop > BLIND_DROP and sinking > LEAST_DROP
    no_squat = (
        sample.stance is Stance.LYING
        or now.middle < LOWEST_SQUAT
        or math.dist(start.place, now.place) > TRAVEL
    )
    return sample.stance in DOWN and max(drop, sinking) > LEAST_DROP and no_squat
