"""Whether one person's last moments were a fall. Lengths are metres; no posture label is used."""

import math
from collections import deque
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import NamedTuple

from posture_reliability.alerts.falls.stance import DOWN, FURNITURE, Stance
from posture_reliability.alerts.observations import FLESH, Legs, Observation

WINDOW = 3.0  # seconds from the start of a fall to the last moment at which it can be confirmed
STEADY_SECONDS, BOB = 0.1, 0.05  # how long the height that it starts from must last, and a walker's bob
LEAST_DROP = 0.25
SPEED_SECONDS = 0.5
PAUSE_SECONDS = 0.6  # a drop that ended longer before the landing was a squat, from which they went on down
FROM_A_SEAT, VIOLENT = 0.75, 1.6  # multiples of `fall_speed`
# A deep squat sinks as fast as some falls, but keeps the body over the feet. So the height under which the
# middle of the body has clearly landed rises with the distance that it has travelled.
LANDING_HEIGHT, LANDING_SLOPE = 0.05, 0.45
CLEAR_SECONDS, UNCLEAR_SECONDS = 0.1, 0.7  # on the floor, which confirm a clear landing and any other
HEAP = 0.75  # the highest top of someone who has crumpled
JUMP, JUMP_SECONDS = 0.8, 0.25  # a landing takes this much longer if one frame made this share of the drop
RIGID = 0.12  # the share by which the drops of the top and the middle differ if only the camera turns
BLIND_DROP = 0.55  # of the top, if no floor is known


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
        low = now.stance in DOWN or _is_heap(now) if floor_known else _is_level(now)
        if not low or len(way := self.way_down(floor_known)) < 2:
            return None
        start, delay = way[0], JUMP_SECONDS * _jumps(way)

        def held(condition: Callable[[Sample], bool], seconds: float, speed: float, pause: float) -> bool:
            run = list(takewhile(condition, reversed(way)))
            long_enough = run and run[0].time - run[-1].time >= seconds + delay - 1e-3
            return (
                bool(long_enough)
                and fastest_drop(list(self.trail), next(filter(condition, way)).time - pause) > speed
            )

        # At the edge of the window, a low start may be the middle of a slow descent from standing.
        from_low = start.stance is not Stance.STANDING and now.time - start.time < WINDOW - SPEED_SECONDS
        speed = fall_speed * (FROM_A_SEAT if from_low else 1)
        from_furniture = any(sample.stance in FURNITURE for sample in way)
        if not floor_known:
            fell = held(lambda one: _has_dropped(start, one), CLEAR_SECONDS, speed, PAUSE_SECONDS)
        else:
            fell = (
                held(lambda one: is_clear_landing(start, one), CLEAR_SECONDS, speed, PAUSE_SECONDS)
                # Nobody goes on purpose straight from a bed or a seat to lying on the floor.
                or held(_is_lying, UNCLEAR_SECONDS, speed * (not from_furniture), PAUSE_SECONDS)
                or held(_is_heap, UNCLEAR_SECONDS, VIOLENT * speed, WINDOW)
            )
        return start if fell else None

    def way_down(self, floor_known: bool = True, least: float = LEAST_DROP) -> list[Sample]:
        """The samples since the body began to sink, if it has sunk from off the floor."""
        trail, now = list(self.trail), self.trail[-1].seen
        # The height that it started from must have lasted, since any one frame may be wild.
        period = (trail[-1].time - trail[0].time) / len(trail)
        frames = min(int(STEADY_SECONDS / max(period, 1e-3)), len(trail) - 1)
        high = sorted(sample.seen.top for sample in trail)[-1 - frames]
        first = max(index for index, sample in enumerate(trail) if sample.seen.top > high - BOB)
        start = trail[first]
        sank = max(start.seen.top - now.top, start.seen.middle - now.middle) > least
        return trail[first:] if sank and not (floor_known and start.stance in DOWN) else []


def is_clear_landing(start: Sample, now: Sample) -> bool:
    travel = math.dist(start.seen.place, now.seen.place)
    return now.stance in DOWN and now.seen.middle < LANDING_HEIGHT + LANDING_SLOPE * travel


def fastest_drop(trail: list[Sample], since: float) -> float:
    """In m/s over SPEED_SECONDS, or across a longer gap in tracking, among those that end after `since`."""
    first, fastest = 0, 0.0
    for last, now in enumerate(trail):
        while first + 1 < last and now.time - trail[first + 1].time >= SPEED_SECONDS:
            first += 1
        if now.time >= since:
            then = trail[first]
            drop = max(then.seen.top - now.seen.top, then.seen.middle - now.seen.middle)
            fastest = max(fastest, drop / max(now.time - then.time, SPEED_SECONDS))
    return fastest


def _is_lying(now: Sample) -> bool:
    return now.stance is Stance.LYING and now.seen.legs is not Legs.FOLDED


def _is_heap(now: Sample) -> bool:
    return now.seen.top < HEAP and now.stance not in FURNITURE


def _is_level(now: Sample) -> bool:
    """With no floor, only a skeleton shows this; an outline cannot be parted from the ground."""
    return now.seen.row is not None and now.seen.top - now.seen.middle < FLESH + LEAST_DROP


def _has_dropped(start: Sample, now: Sample) -> bool:
    drop, sinking = start.seen.top - now.seen.top, start.seen.middle - now.seen.middle
    return drop > BLIND_DROP and sinking > LEAST_DROP


def _jumps(way: list[Sample]) -> bool:
    """Trackers that err jump to the floor, where a body takes several frames."""
    drop = way[0].seen.top - way[-1].seen.top
    return any(above.seen.top - below.seen.top > JUMP * drop for above, below in pairwise(way))


def _floor_has_moved(earlier: Sample, before: Sample, now: Sample) -> bool:
    """Whether a body at rest sank all of a piece in one frame, as when the camera is knocked."""
    drop, sinking = before.seen.top - now.seen.top, before.seen.middle - now.seen.middle
    abrupt = drop > LEAST_DROP > 3 * abs(earlier.seen.top - before.seen.top)
    rigid = abs(drop - sinking) < RIGID * drop and before.seen.legs is now.seen.legs
    return abrupt and rigid and now.time - before.time < JUMP_SECONDS
