"""Whether someone who is no longer seen was falling. Most are only leaving the view. Lengths are metres."""

import math

from posture_reliability.alerts.falls.descent import Descent, Sample, fastest_drop, is_clear_landing
from posture_reliability.alerts.observations import FLESH, Legs, Observation

FINAL_SECONDS = 0.19  # over which they must still be sinking
SEEN_DROP, SEEN_SINKING, TRAVEL = 0.3, 0.1, 0.28  # of the top, of the middle, and along the floor
WHOLE = 0.8  # the share of its size that the body must have kept
STRETCH = 0.2  # along the floor, of a body that topples
FASTEST_FALL, JITTER = 4.0, 0.08  # m/s, and metres


def was_falling(descent: Descent, fall_speed: float) -> Sample | None:
    """If a whole body was followed into a fall away from its feet, the sample at which that began."""
    if len(way := descent.way_down()) < 3:
        return None
    start, last = way[0].seen, way[-1].seen
    final = way[-1 - sum(way[-1].time - sample.time < FINAL_SECONDS for sample in way[1:])]
    sinking = final.seen.top - last.top > fall_speed * (way[-1].time - final.time)
    landed = is_clear_landing(way[0], way[-1]) and fastest_drop(way, final.time) > fall_speed
    fell = (
        (sinking or landed)
        and start.top - last.top > SEEN_DROP
        and start.middle - last.middle > SEEN_SINKING
        and math.dist(start.place, last.place) > TRAVEL
        # A body that the edge of the image cuts off shrinks, and has no legs to show where it is.
        and _size(last) > WHOLE * _size(start)
        and (last.legs is not Legs.UNSEEN or last.length > start.length + STRETCH)
        and all(map(_is_possible, way, way[1:]))
    )
    return way[0] if fell else None


def _size(body: Observation) -> float:
    return math.hypot(body.top - body.middle - FLESH, body.length)


def _is_possible(before: Sample, now: Sample) -> bool:
    moved = math.dist((*before.seen.place, before.seen.top), (*now.seen.place, now.seen.top))
    return moved < JITTER + FASTEST_FALL * min(now.time - before.time, 2 * FINAL_SECONDS)
