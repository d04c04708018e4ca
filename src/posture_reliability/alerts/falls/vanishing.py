"""Whether someone who is no longer seen was falling. Most are only leaving the view. Lengths are metres."""

import math

from posture_reliability.alerts.falls.descent import (
    FROM_A_SEAT,
    Descent,
    Sample,
    fastest_drop,
    is_clear_landing,
)
from posture_reliability.alerts.falls.stance import Stance
from posture_reliability.alerts.observations import FLESH, Legs, Observation

FINAL_SECONDS = 0.19  # over which they must still be sinking
SEEN_DROP, SEEN_SINKING, TRAVEL = 0.3, 0.1, 0.28  # of the top, of the middle, and along the floor
WHOLE = 0.8  # the share of its size that the body must have kept
TOPPLED, STRETCH = 0.15, 0.2  # gains in length along the floor: of a trunk that topples, and of an outline
FASTEST_FALL, JITTER = 4.0, 0.08  # m/s, and metres


def was_falling(descent: Descent, fall_speed: float) -> Sample | None:
    """If a whole body was followed into a fall away from its feet, the sample at which that began."""
    if len(way := descent.way_down(least=SEEN_DROP / 2)) < 2:
        return None
    start, last = way[0].seen, way[-1].seen
    share = 1 if way[0].stance is Stance.STANDING else FROM_A_SEAT
    # At a low rate the last frame may come early, so a body that topples is allowed one frame's drop.
    topples = last.length > start.length + TOPPLED and last.legs is not Legs.UNSEEN
    unseen = topples * fall_speed * min(way[-1].time - way[-2].time, FINAL_SECONDS)
    final = way[-1 - sum(way[-1].time - sample.time < FINAL_SECONDS for sample in way[1:])]
    sinking = final.seen.top - last.top > fall_speed * (way[-1].time - final.time)
    landed = is_clear_landing(way[0], way[-1]) and fastest_drop(way, final.time) > fall_speed
    fell = (
        (sinking or landed)
        and (len(way) > 2 or topples)
        and start.top - last.top + unseen > SEEN_DROP * share
        and start.middle - last.middle > SEEN_SINKING * share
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
