"""Whether one person's last moments were a fall. Lengths are metres; no posture label is used."""

import math
from collections import deque
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import NamedTuple

from posture_reliability.alerts.falls.stance import DOWN, Stance
from posture_reliability.alerts.observations import FLESH, Legs, Observation

WINDOW = 2.5  # seconds from the start of a fall to the last moment at which it can be confirmed
STEADY_SECONDS = 0.2  # for which the height that it starts from must have been seen
LEAST_DROP = 0.3
SPEED_SECONDS = 0.5
PAUSE_SECONDS = 1.2  # a drop that ended longer ago was a squat, from which the person went on down
FROM_FURNITURE = 0.75  # the share of `fall_speed` that a fall from a seat or a bed reaches
# A deep squat sinks as fast as some falls, but keeps the body over the feet. So the height under which the
# middle of the body has clearly landed rises with the distance that it has travelled.
LANDING_HEIGHT, LANDING_SLOPE = 0.05, 0.45
CLEAR_SECONDS, UNCLEAR_SECONDS = 0.1, 0.8  # on the floor, which confirm a clear landing and any other
JUMP, JUMP_SECONDS = 0.7, 0.25  # a landing takes this much longer if one frame made this share of the drop
RIGID = 0.12  # the share by which the drops of the top and the middle differ if only the camera turns
BLIND_DROP, LEVEL_BODY = 0.55, 0.35  # with no floor: the drop, and the most from the middle to the top
# Someone who is lost on the way down must still be sinking, away from their feet, and be seen whole.
FINAL_SECONDS, LEAST_TRAVEL, WHOLE = 0.19, 0.28, 0.8
FASTEST_FALL, JITTER = 4.0, 0.08  # m/s and metres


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
        if len(self.trail) > 1 and _floor_has_moved(self.trail[-2], self.trail[-1], sample):
            self.trail.clear()
        self.trail.append(sample)
        while sample.time - self.trail[0].time > WINDOW:
            self.trail.popleft()

    def landed(self, fall_speed: float, floor_known: bool) -> Sample | None:
        """If the latest observation confirms a fall, the sample at which that began."""
        now = self.trail[-1]
        low = now.stance in DOWN if floor_known else now.seen.top - now.seen.middle < LEVEL_BODY
        if not low or len(way := self._way_down(floor_known)) < 2:
            return None
        start = way[0]
        if floor_known:
            clear = _seconds_of(way, lambda sample: _is_clear_landing(start.seen, sample))
            unclear = _seconds_of(
                way, lambda one: one.stance is Stance.LYING and one.seen.legs is not Legs.FOLDED
            )
        else:
            clear, unclear = _seconds_of(way, lambda sample: _has_dropped(start.seen, sample.seen)), 0.0
        confirmed = max(clear - CLEAR_SECONDS, unclear - UNCLEAR_SECONDS) >= JUMP_SECONDS * _jumps(way) - 1e-3
        least = fall_speed * (1 if start.stance is Stance.STANDING else FROM_FURNITURE)
        return start if confirmed and _speed(list(self.trail)) > least else None

    def was_falling(self, fall_speed: float) -> Sample | None:
        """For someone who is no longer seen: if they were lost in a fall, the sample at which that began."""
        if not self.trail or len(way := self._way_down(floor_known=True)) < 3:
            return None
        start, last = way[0].seen, way[-1].seen
        final = way[-1 - sum(way[-1].time - sample.time < FINAL_SECONDS for sample in way[1:]) :]
        sinking = final[0].seen.top - last.top > fall_speed * (way[-1].time - final[0].time)
        fell = (
            (sinking or (_is_clear_landing(start, way[-1]) and _speed(way) > fall_speed))
            and start.middle - last.middle > LEAST_DROP / 3
            and math.dist(start.place, last.place) > LEAST_TRAVEL
            and _size(last) > WHOLE * _size(start)
            and all(map(_is_possible, way, way[1:]))
        )
        return way[0] if fell else None

    def _way_down(self, floor_known: bool) -> list[Sample]:
        """The samples since the body began to sink, if it has sunk from off the floor."""
        trail, now = list(self.trail), self.trail[-1].seen
        highest = max(sample.seen.top for sample in trail)
        high = highest - LEAST_DROP / 2
        steady = sum(b.time - a.time for a, b in pairwise(trail) if a.seen.top > high < b.seen.top)
        first = max(index for index, sample in enumerate(trail) if sample.seen.top > highest - 0.05)
        start = trail[first]
        sank = max(start.seen.top - now.top, start.seen.middle - now.middle) > LEAST_DROP
        sound = steady >= STEADY_SECONDS - 1e-3 and not (floor_known and start.stance in DOWN)
        return trail[first:] if sank and sound else []


def _floor_has_moved(earlier: Sample, before: Sample, now: Sample) -> bool:
    """Whether a body at rest sank all of a piece in one frame, as when the camera is knocked."""
    drop, sinking = before.seen.top - now.seen.top, before.seen.middle - now.seen.middle
    abrupt = drop > LEAST_DROP > 3 * abs(earlier.seen.top - before.seen.top)
    rigid = abs(drop - sinking) < RIGID * drop and before.seen.legs is now.seen.legs
    return abrupt and rigid and now.time - before.time < JUMP_SECONDS


def _is_clear_landing(start: Observation, sample: Sample) -> bool:
    travel = math.dist(start.place, sample.seen.place)
    return sample.stance in DOWN and sample.seen.middle < LANDING_HEIGHT + LANDING_SLOPE * travel


def _has_dropped(start: Observation, now: Observation) -> bool:
    return start.top - now.top > BLIND_DROP and start.middle - now.middle > LEAST_DROP


def _seconds_of(way: list[Sample], condition: Callable[[Sample], bool]) -> float:
    """For how long the condition has held without a break."""
    run = list(takewhile(condition, reversed(way)))
    return run[0].time - run[-1].time if run else 0.0


def _is_possible(before: Sample, now: Sample) -> bool:
    moved = math.dist((*before.seen.place, before.seen.top), (*now.seen.place, now.seen.top))
    return moved < JITTER + FASTEST_FALL * min(now.time - before.time, 2 * FINAL_SECONDS)


def _size(body: Observation) -> float:
    """It shrinks as the edge of the image cuts a body off."""
    return math.hypot(body.top - body.middle - FLESH, body.length)


def _jumps(way: list[Sample]) -> bool:
    """Trackers that err jump to the floor, where a body takes several frames."""
    drop = way[0].seen.top - way[-1].seen.top
    return any(above.seen.top - below.seen.top > JUMP * drop for above, below in pairwise(way))


def _speed(trail: list[Sample]) -> float:
    """The fastest that the body sank over SPEED_SECONDS, or across a longer gap in tracking."""
    first, fastest = 0, 0.0
    for last, now in enumerate(trail):
        while first + 1 < last and now.time - trail[first + 1].time >= SPEED_SECONDS:
            first += 1
        then = trail[first]
        drop = max(then.seen.top - now.seen.top, then.seen.middle - now.seen.middle)
        if trail[-1].time - now.time < PAUSE_SECONDS:
            fastest = max(fastest, drop / max(now.time - then.time, SPEED_SECONDS))
    return fastest
