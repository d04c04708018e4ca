"""Who is in the room and what they do, summed up every few seconds so that a flicker sends nothing."""

import math
import time
from collections.abc import Mapping
from statistics import mode
from typing import NamedTuple

from posture_reliability.alerts.falls.stance import Stance, stance_of
from posture_reliability.alerts.observations import Place
from posture_reliability.alerts.observer import Observer
from posture_reliability.alerts.settings import AlertSettings
from skeleton_core.block import Block
from skeleton_core.results import Reliability

SPELL = 3.0  # seconds that are summed up
STEP = 0.5  # metres that someone on their feet must cover to have moved
NOBODY, UNCLEAR = "nobody", "unclear"
POSTURES = {  # of several people, the first of these is told
    Stance.LYING: "lying_on_the_floor",
    Stance.SITTING_ON_THE_FLOOR: "sitting_on_the_floor",
    Stance.STANDING: "standing",
    Stance.SEATED: "sitting",
    Stance.IN_BED: "in_bed",
    Stance.BETWEEN: UNCLEAR,
}


class Sight(NamedTuple):
    """The room in one frame, or in most frames of a spell."""

    people: int
    posture: str
    in_bed: bool
    names: tuple[str, ...]


class Room:
    """It goes by the heights that falls are judged by, so it works in the dark too."""

    def __init__(self, settings: AlertSettings) -> None:
        self.sight: Sight | None = None
        self.last_movement: float | None = None  # seconds since 1970, to the minute
        self._settings, self._observer = settings, Observer()
        self._spell: list[Sight] = []
        self._spell_began = 0.0
        self._stood: dict[int, Place] = {}

    def see(self, now: float, frame: Block, names: Mapping[int, str]) -> None:
        least = self._settings.min_reliability
        (seen,) = self._observer.observe(frame, Reliability.from_confidence(frame), least)
        stances = {
            one: stance_of(one, self._settings.floor_height) if one.reliability >= least else Stance.BETWEEN
            for one in seen
        }
        self._notice_movement({one.body_id: one.place for one in seen if stances[one] is Stance.STANDING})
        posture = next((word for stance, word in POSTURES.items() if stance in stances.values()), NOBODY)
        named = sorted({names[one.body_id] for one in seen if one.body_id in names})
        if now - self._spell_began > 2 * SPELL:  # what was seen before a gap says nothing of the present
            self.sight, self._spell, self._spell_began = None, [], now
        self._spell.append(Sight(len(seen), posture, Stance.IN_BED in stances.values(), tuple(named)))
        if now - self._spell_began >= SPELL:
            self.sight, self._spell, self._spell_began = mode(self._spell), [], now

    def _notice_movement(self, standing: dict[int, Place]) -> None:
        self._stood = {body: self._stood.get(body, place) for body, place in standing.items()}
        if any(math.dist(place, self._stood[body]) > STEP for body, place in standing.items()):
            self._stood, self.last_movement = standing, time.time() // 60 * 60
