"""The one place that decides what a jump in the stamps means. Stages get time that only moves forward."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from skeleton_core.block import Block
from skeleton_core.errors import InputError

TOLERANCE = 1.0  # seconds by which a stamp may be out of step before the clock counts as having been set
USUAL_PERIOD = 1 / 30
LONGEST_GAP = 3e7  # seconds; a step of a year is a computer learning the date
BREAK_BETWEEN_PASSES = 100.0  # seconds, which no stage's memory of a body outlasts
OPENING_FRAMES = 30  # by which a recording is recognised when it is played again


class StreamClock:
    """Follows one stream. Its times equal the stamps until the source's clock is set."""

    def __init__(self) -> None:
        self._stamp = self._time = self._highest_stamp = math.nan
        self._offset = 0.0
        self._step = USUAL_PERIOD  # between the last two stamps that rose
        self._opening: dict[float, bytes] = {}
        self._ended = False

    def process(self, block: Block, waited: float = math.inf, ends_recording: bool = False) -> Block:
        """The block with forward times, and its own as `input_times`. One that has both is left alone.

        For a live frame, `waited` is the seconds since the last, which tell a gap from a clock being set.
        """
        if block.input_times is not None:
            return block
        times, restarts = [], []
        for stamp, rows in zip(block.times.tolist(), block.rows_by_frame(), strict=True):
            if not math.isfinite(stamp):
                raise InputError(f"A frame has the time {stamp}; give each its time in seconds.")
            restarts.append(self._ended or self._plays_again(stamp, block, rows))
            times.append(self._restart(stamp) if restarts[-1] else self._advance(stamp, waited))
        self._ended = ends_recording
        return replace(
            block, times=np.array(times), input_times=block.times, restarts=np.array(restarts, bool)
        )

    def _advance(self, stamp: float, waited: float) -> float:
        step = stamp + self._offset - self._time
        # Frames that have been coming sparsely may be played faster than they were recorded.
        believable = min(waited + TOLERANCE + 2 * self._step, LONGEST_GAP)
        if step < -TOLERANCE / 2 or step > believable:
            passed = waited if waited < math.inf else min(self._step, TOLERANCE)
            self._offset = self._time + passed - stamp
        if stamp > self._stamp:
            self._step = stamp - self._stamp
        self._stamp, self._highest_stamp = stamp, max(stamp, self._highest_stamp)
        self._time = max(stamp + self._offset, self._time)  # a frame that is a little late takes no time
        return self._time

    def _restart(self, stamp: float) -> float:
        self._time += BREAK_BETWEEN_PASSES
        self._stamp = self._highest_stamp = stamp
        self._offset, self._ended = self._time - stamp, False
        return self._time

    def _plays_again(self, stamp: float, block: Block, rows: range) -> bool:
        """Only a replay repeats an old stamp with its very joints, as `ros2 bag play --loop` does."""
        if not rows or (stamp not in self._opening and len(self._opening) == OPENING_FRAMES):
            return False
        joints = block.positions[rows.start : rows.stop].tobytes()
        repeated = self._opening.get(stamp) == joints
        self._opening.setdefault(stamp, joints)
        return repeated and stamp < self._highest_stamp - TOLERANCE


def without_stray_stamps(blocks: Iterable[Block]) -> Iterator[Block]:
    """A recording's blocks, in which a lone stamp far from its two neighbours is put between them."""
    before = math.nan
    for block, following in pairwise(chain(blocks, [None])):
        assert block
        stamps = np.concatenate([[before], block.times, following.times[:1] if following else [math.nan]])
        span, middle = stamps[2:] - stamps[:-2], (stamps[2:] + stamps[:-2]) / 2
        stray = (span >= 0) & (np.abs(block.times - middle) > (span + TOLERANCE) / 2)
        mended = replace(block, times=np.where(stray, middle, block.times)) if stray.any() else block
        before = mended.times[-1]
        yield mended
