"""The action stage: finds actions in a stream, where nobody says when they start or end."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from posture_reliability.actions.model import ActionModel
from posture_reliability.actions.motion import Motion
from posture_reliability.actions.trajectory import frame_times
from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.results import Action, Reliability

SILENT_LABEL = "none"  # examples with this label teach what to ignore
LEAST_CONFIDENCE = 0.7
LEAST_SHARE = 0.5  # of the least travel and time among the examples
WINDOW_SLACK = 1.2  # a window may hold a little waiting
WINDOW_GROWTH = 1.35  # from each length of window to the next
WINDOW_HOP = 0.15  # the share of its length after which a window is due again
WINDOWS_PER_SECOND = 30  # for all bodies together, which bounds the work in a frame
MAX_WINDOWS_PER_FRAME = 4
PATIENCE = 0.5  # a match waits for a better one for this share of its length
OVERLAP = 0.3  # matches that share more of the shorter one are the same action
TIMEOUT = 1.0  # seconds after which an unseen body is forgotten
MAX_RATE = 120  # Hz; bounds the memory when stamps repeat


class _Frame(NamedTuple):
    time: float
    positions: Floats
    trust: Floats
    terms: Floats


class _Body:
    def __init__(self, time: float, lengths: list[float]) -> None:
        self.frames: deque[_Frame] = deque(maxlen=math.ceil(MAX_RATE * lengths[-1]))
        self.due = {length: time + length * (1 - WINDOW_HOP) for length in lengths}
        self.matches: list[Action] = []
        self.reported: Action | None = None

    def window(self, start: float, floor: Floats) -> Motion:
        recent = (frame for frame in self.frames if frame.time >= start)
        return Motion.under(floor, *map(np.array, zip(*recent, strict=True)))

    def settled(self, time: float) -> list[Action]:
        """The matches that no later one has beaten, each once."""
        actions = []
        while self.matches:
            first = min(self.matches, key=lambda match: match.end)
            best = max(
                (match for match in self.matches if _same(match, first)), key=lambda match: match.score
            )
            if time < best.end + PATIENCE * max(best.end - best.start, 1):
                break
            self.matches = [match for match in self.matches if not _same(match, best)]
            self.reported = best
            if best.label.casefold() != SILENT_LABEL:
                actions.append(best)
        return actions


class ActionSpotter:
    """Tries windows of several lengths that end now, and reports the best of those that overlap."""

    def __init__(self, model: ActionModel) -> None:
        self.model = model
        steps = math.ceil(math.log(model.longest / model.shortest, WINDOW_GROWTH))
        self._lengths = [WINDOW_SLACK * model.shortest * WINDOW_GROWTH**step for step in range(steps + 1)]
        self._bodies: dict[int, _Body] = {}
        self._time = -math.inf
        self._to_stamp = self._budget = 0.0

    def process(self, block: Block, reliability: Reliability) -> list[Action]:
        """The actions that became certain during this block; they ended a little earlier."""
        actions = []
        seen = np.flatnonzero(block.confidence.any(axis=1))
        ends = block.frame[seen].searchsorted(np.arange(block.frame_count + 1)).tolist()
        for frame, (time, stamp) in enumerate(zip(block.times.tolist(), block.stamps.tolist(), strict=True)):
            actions += self._stamped(self._advance(time))
            self._to_stamp = stamp - time
            present = []
            for row in seen[ends[frame] : ends[frame + 1]]:
                body_id = int(block.body_ids[row])
                trust, terms = reliability.combined[row], reliability.terms[row]
                self._remember(body_id, _Frame(time, block.positions[row], trust, terms))
                present.append(body_id)
            self._search(present, time, block.floor[frame])
        return actions

    def finish(self) -> list[Action]:
        """At the end of a recording: the actions that were still waiting for a better match."""
        bodies, self._bodies, self._time = self._bodies.values(), {}, -math.inf
        return self._stamped([action for body in bodies for action in body.settled(math.inf)])

    def _stamped(self, actions: list[Action]) -> list[Action]:
        return [
            replace(one, start=one.start + self._to_stamp, end=one.end + self._to_stamp) for one in actions
        ]

    def _advance(self, time: float) -> list[Action]:
        actions = []
        self._budget = min(
            self._budget % 1 + abs(time - self._time) * WINDOWS_PER_SECOND, MAX_WINDOWS_PER_FRAME
        )
        self._time = time
        for body_id, body in list(self._bodies.items()):
            gone = not 0 <= time - body.frames[-1].time <= TIMEOUT
            actions += body.settled(math.inf if gone else time)
            if gone:
                del self._bodies[body_id]
        return actions

    def _remember(self, body_id: int, frame: _Frame) -> None:
        if body_id not in self._bodies:
            self._bodies[body_id] = _Body(frame.time, self._lengths)
        frames = self._bodies[body_id].frames
        frames.append(frame)
        while frames[0].time < frame.time - self._lengths[-1]:
            frames.popleft()

    def _search(self, present: list[int], time: float, floor: Floats) -> None:
        """Try the windows that are most overdue, as far as the budget allows."""
        waiting = sorted(
            ((due - time) / length, body_id, length)
            for body_id in present
            for length, due in self._bodies[body_id].due.items()
            if due <= time
        )
        for _, body_id, length in waiting[: int(self._budget)]:
            body = self._bodies[body_id]
            body.due[length] = time + length * WINDOW_HOP
            match = self._recognise(body_id, body.window(time - length, floor))
            if match and not (body.reported and _same(match, body.reported)):
                body.matches.append(match)

    def _recognise(self, body_id: int, motion: Motion) -> Action | None:
        if motion.travel < LEAST_SHARE * self.model.least_travel:
            return None
        start, end = frame_times(motion)[[0, -1]].tolist()
        if end - start < LEAST_SHARE * self.model.shortest:
            return None
        (preferences,), (confidence,) = self.model.classifier.assess([motion])
        best = preferences.argmax()
        if confidence[best] < LEAST_CONFIDENCE:
            return None
        score = 1 / (1 + math.exp(7 * (LEAST_CONFIDENCE - confidence[best])))  # 0.9 for a typical example
        return Action(body_id, self.model.labels[best], score, start, end)


def _same(one: Action, other: Action) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared >= OVERLAP * min(one.end - one.start, other.end - other.start)
