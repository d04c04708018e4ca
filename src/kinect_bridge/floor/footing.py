"""What a body that stands or walks shows of the floor."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from kinect_bridge.floor.stance import Stance, degrees_between, direction
from skeleton_core.arrays import Floats

ANKLE_HEIGHT, PELVIS_HEIGHT = 0.08, 0.9  # metres, of a standing adult
WIDE_STANCE = 0.45  # metres between the ankles, beyond which one leg may be lifted
STEP_LOOKS = 3  # a step spans at least this many looks, which evens out the bob of the chest
STEP_SECONDS = 1.7  # at the longest
SHORTEST_STEP, SWING = 0.25, 0.15  # metres: of the chest, and of one ankle against the other
BRISK, FASTEST = 0.7, 3.0  # m/s; an office chair is slower than either
STEP_SLOPE, STEP_SWAY = 20.0, 12.0  # degrees: of the step against the trunk, and of the trunk meanwhile
STEP_WEIGHT = 4.0  # a walking body counts as this many standing ones


class Footing(NamedTuple):
    """Where one upright body meets the floor, and which way is up for it."""

    axis: Floats  # the body's own vertical
    sole: Floats  # a point on the floor
    chest: Floats
    step: Floats | None = None  # a level displacement, if the body travels
    strides: bool = False  # it surely travels on foot

    @property
    def weight(self) -> float:
        return 1.0 if self.step is None else STEP_WEIGHT


def find_footing(trail: Sequence[Stance]) -> Footing | None:
    """From the latest looks at a body, oldest first; None unless it now stands or walks."""
    now, legs = trail[-1], trail[-1].legs
    if walk := _walk(trail):
        step = now.chest - walk[0].chest
        up = _walking_axis(now, direction(step))
        return Footing(up, _sole(now, up), now.chest, step, _strides(walk))
    axis = now.standing_axis()
    if axis is None or legs is None or math.dist(*legs.ankles.tolist()) > WIDE_STANCE:
        return None
    return Footing(axis, _sole(now, axis), now.chest)


def _walking_axis(stance: Stance, ahead: Floats) -> Floats:
    """The trunk, which trackers see best, less any stoop that both the legs and the level step show."""
    if stance.legs is None:
        return stance.trunk
    lean = float(stance.trunk @ ahead)
    stoop = sorted([0, lean, lean - float(stance.legs.line @ ahead)])[1]
    return direction(stance.trunk - stoop * ahead)


def _sole(stance: Stance, up: Floats) -> Floats:
    if stance.legs is None:
        return stance.pelvis - PELVIS_HEIGHT * up
    sole: Floats = stance.legs.ankles[(stance.legs.ankles @ up).argmin()] - ANKLE_HEIGHT * up
    return sole


def _walk(trail: Sequence[Stance]) -> Sequence[Stance]:
    """The looks that make up the latest step; none if the body stays, sits down, bows or crawls."""
    now = trail[-1]
    here = now.chest.tolist()
    for start in reversed(range(len(trail) - STEP_LOOKS)):
        before = trail[start]
        if (distance := math.dist(here, before.chest.tolist())) > SHORTEST_STEP:
            break
    else:
        return ()
    step, carried = now.chest - before.chest, now.pelvis - before.pelvis
    if now.legs and before.legs:
        carried = (now.legs.ankles - before.legs.ankles).sum(axis=0) / 2
    walks = (
        distance / FASTEST < now.time - before.time < STEP_SECONDS
        and degrees_between(before.trunk, now.trunk) < STEP_SWAY
        and abs(degrees_between(step / distance, now.trunk) - 90) < STEP_SLOPE
        and carried @ step > 0.5 * distance**2
    )
    return trail[start:] if walks else ()


def _strides(walk: Sequence[Stance]) -> bool:
    step = walk[-1].chest - walk[0].chest
    ahead = direction(step)
    leads = [(legs.ankles[0] - legs.ankles[1]) @ ahead for stance in walk if (legs := stance.legs)]
    swings = bool(leads) and max(leads) - min(leads) > SWING
    return bool(swings or step @ ahead > BRISK * (walk[-1].time - walk[0].time))
