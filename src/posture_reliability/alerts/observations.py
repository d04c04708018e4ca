"""The few numbers about each person that alerts are judged by, from a silhouette, a skeleton or both."""

import math
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from skeleton_core.block import Block
from skeleton_core.joints import JOINT_COUNT, joint_indices
from skeleton_core.results import Reliability
from skeleton_core.silhouettes import NO_SILHOUETTES, Silhouettes

Place = tuple[float, float]  # x and y in the floor frame

FLESH = 0.15  # metres from the joints of the trunk to the outline of the body
HIPS_PER_CHEST = 0.62  # the ratio of their heights, for a body whose hips are not seen
SURE_LEGS = 0.5  # trackers give this confidence, or less, to legs that they guess
TUCKED = 0.3  # metres along the floor within which the feet are under the hips
# An impact shakes every joint just when it matters most, so a skeleton loses its trust only this fast.
TRUST_LOST_PER_SECOND = 0.5
# Trackers shrink a skeleton to fit whatever they still see. One that is often too short is no person's.
SHORTEST_TRUNK, MOST_MISSHAPEN, SHAPE_SECONDS = 0.27, 0.15, 3.0

_PARTS = ("shoulder", "hip", "knee", "ankle")
_WEIGHTS = np.array(
    [np.eye(JOINT_COUNT)[joint_indices(f"{part}_left {part}_right")].sum(0) for part in _PARTS]
)
_WEIGHTS[[0, 1], joint_indices("shoulder_center hip_center")] = (
    1e-3  # these count only if the pair is missing
)


class Legs(Enum):
    """What a skeleton's legs do. This does not depend on the height of the floor."""

    UNSEEN = auto()
    STRAIGHT = auto()  # they hold the body up
    FOLDED = auto()  # they bear it in a squat or on the knees
    HANGING = auto()  # from a seat
    LEVEL = auto()  # they rest on what the body rests on


class Observation(NamedTuple):
    """One person in one frame. Lengths are metres, and heights are above the floor."""

    body_id: int
    place: Place
    top: float  # of the body, without its arms
    middle: float  # of its mass
    length: float  # along the floor
    support: float  # the height of what it rests on; NaN if unknown
    reliability: float
    legs: Legs = Legs.UNSEEN
    row: int | None = None  # of its skeleton in the block


class _Trust(NamedTuple):
    """How far one skeleton's heights can be believed."""

    time: float
    joints: float = 0.0
    misshapen: float = 0.0  # the share of its recent frames

    def after(self, time: float, chest: list[float], hips: list[float]) -> "_Trust":
        step = abs(time - self.time)
        shrunk = math.dist(chest[:3], hips[:3]) < SHORTEST_TRUNK
        misshapen = self.misshapen + (shrunk - self.misshapen) * min(step / SHAPE_SECONDS, 1)
        return _Trust(time, max(chest[3], self.joints - TRUST_LOST_PER_SECOND * step), misshapen)

    @property
    def reliability(self) -> float:
        return self.joints * max(1 - self.misshapen / MOST_MISSHAPEN, 0)


class Observer:
    """Turns frames into observations."""

    def __init__(self) -> None:
        self._trust: dict[int, _Trust] = {}  # of the bodies in the last frame

    def observe(self, block: Block, reliability: Reliability, least: float) -> Iterator[list[Observation]]:
        """Those of each frame. Where a person has both, a silhouette gives the heights if it is reliable."""
        weights = _WEIGHTS * (block.confidence > 0)[:, None]
        values = np.empty((block.row_count, JOINT_COUNT, 4))
        values[..., :3], values[..., 3] = block.points, reliability.combined
        values[np.isnan(values)] = 0
        totals = weights.sum(axis=2, keepdims=True)
        parts = (weights @ values / np.where(totals > 0, totals, np.nan)).tolist()
        body_ids = block.body_ids.tolist()
        all_seen = block.silhouettes or [NO_SILHOUETTES] * block.frame_count
        for time, rows, seen in zip(block.times.tolist(), block.rows_by_frame(), all_seen, strict=True):
            people, before, self._trust = {}, self._trust, {}
            for row in rows:
                body_id, (chest, hips, *_) = body_ids[row], parts[row]
                if not math.isnan(chest[0]):
                    trust = self._trust[body_id] = (before.get(body_id) or _Trust(time)).after(
                        time, chest, hips
                    )
                    people[body_id] = _of_skeleton(body_id, row, trust.reliability, *parts[row])
            for outline in _of_silhouettes(seen):
                if (skeleton := people.get(outline.body_id)) is None:
                    people[outline.body_id] = outline
                elif outline.reliability >= least:
                    people[outline.body_id] = outline._replace(legs=skeleton.legs, row=skeleton.row)
            yield list(people.values())


def _of_silhouettes(seen: Silhouettes) -> Iterator[Observation]:
    if len(seen.body_ids):
        measures = np.column_stack(
            [seen.places, seen.top, seen.middle, seen.length, seen.support, seen.reliability]
        )
        for body_id, (x, y, *heights) in zip(seen.body_ids.tolist(), measures.tolist(), strict=True):
            if math.isfinite(x + y + heights[0] + heights[1]):
                yield Observation(body_id, (x, y), *heights)


def _of_skeleton(
    body_id: int,
    row: int,
    reliability: float,
    chest: list[float],
    hips: list[float],
    knees: list[float],
    ankles: list[float],
) -> Observation:
    """Each part is its x, y, z and reliability, all NaN if it is missing."""
    legs = _legs(hips[:3], knees[:3], ankles[:3]) if knees[3] > SURE_LEGS < ankles[3] else Legs.UNSEEN
    if math.isnan(hips[0]):
        hips, legs = [chest[0], chest[1], chest[2] * HIPS_PER_CHEST], Legs.UNSEEN
    support = min(chest[2], hips[2]) - FLESH if legs in (Legs.HANGING, Legs.LEVEL) else math.nan
    place = (chest[0] + hips[0]) / 2, (chest[1] + hips[1]) / 2
    length = math.dist(chest[:2], hips[:2])
    top = max(chest[2], hips[2]) + FLESH
    return Observation(body_id, place, top, hips[2], length, support, reliability, legs, row)


def _legs(hips: list[float], knees: list[float], ankles: list[float]) -> Legs:
    thigh, shin = math.dist(hips, knees), math.dist(knees, ankles)
    thigh_drop, shin_drop = hips[2] - knees[2], knees[2] - ankles[2]
    if thigh_drop > 0.7 * thigh and shin_drop > 0.7 * shin:
        return Legs.STRAIGHT
    squats = math.dist(hips[:2], ankles[:2]) < TUCKED and thigh_drop + shin_drop > FLESH
    kneels = thigh_drop > 0.4 * thigh and shin_drop < 0.4 * shin
    if squats or kneels:
        return Legs.FOLDED
    return Legs.HANGING if thigh_drop + shin_drop > 0.6 * shin else Legs.LEVEL
