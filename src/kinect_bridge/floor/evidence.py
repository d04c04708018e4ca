"""What a body that stands or walks shows of the floor."""

import math
from typing import NamedTuple

from kinect_bridge.floor.stance import Stance, degrees_between, direction
from skeleton_core.arrays import Floats

ANKLE_HEIGHT, PELVIS_HEIGHT = 0.08, 0.9  # metres, of a standing adult
WIDE_STANCE = 0.45  # metres between the ankles, beyond which one leg may be lifted
STEP_SECONDS = 1.2  # at the longest
SLOWEST, BRISK, FASTEST = 0.3, 0.7, 3.0  # m/s
STEP_SLOPE, STEP_SWAY = 20.0, 12.0  # degrees: of the step against the trunk, and of the trunk meanwhile
STEP_WEIGHT = 4.0  # a walking body counts as this many standing ones


class Evidence(NamedTuple):
    axis: Floats  # the body's own vertical
    sole: Floats  # a point on the floor
    step: Floats | None  # a level displacement, if the body walks
    may_sit: bool  # its legs are hidden or made up, and it is no faster than an office chair

    @property
    def weight(self) -> float:
        return 1.0 if self.step is None else STEP_WEIGHT


def gather(before: Stance | None, now: Stance) -> Evidence | None:
    step = _step(before, now) if before else None
    axis, legs = now.standing_axis(), now.legs
    legless = may_sit = legs is None or legs.hanging
    if before and step is not None:
        axis = now.trunk if legless or axis is None else axis
        may_sit = legless and math.hypot(*step.tolist()) < BRISK * (now.time - before.time)
    if axis is None:
        return None
    if legs is None:
        return Evidence(axis, now.pelvis - PELVIS_HEIGHT * axis, step, may_sit)
    if step is None and math.dist(*legs.ankles.tolist()) > WIDE_STANCE:
        return None
    return Evidence(axis, legs.ankles[(legs.ankles @ axis).argmin()] - ANKLE_HEIGHT * axis, step, may_sit)


def _step(before: Stance, now: Stance) -> Floats | None:
    """The chest's displacement, if it is one of walking and not of sitting down, bowing or crawling."""
    step, seconds = now.chest - before.chest, now.time - before.time
    walks = (
        0 < seconds < STEP_SECONDS
        and SLOWEST < math.hypot(*step.tolist()) / seconds < FASTEST
        and degrees_between(before.trunk, now.trunk) < STEP_SWAY
        and abs(degrees_between(direction(step), now.trunk) - 90) < STEP_SLOPE
    )
    if not walks:
        return None
    carried = now.pelvis - before.pelvis
    if now.legs and before.legs:
        carried = (now.legs.ankles - before.legs.ankles).sum(axis=0) / 2
    return step if carried @ step > 0.5 * (step @ step) else None
