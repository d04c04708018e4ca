"""One body's movement: a training example, or a window of a stream."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeleton_core.arrays import Floats, Ints
from skeleton_core.clip import Clip
from skeleton_core.geometry import length

SMOOTHING = (1 / 30, 0.08)  # seconds, for reliable and unreliable joints; the same at any higher frame rate
TAIL_WEIGHT = 0.03  # of distant frames, which bridges gaps
LEAST_WEIGHT = 0.03
FULL_TRUST = 0.8
ACTIVITY_SAMPLES = 48

# Trackers lose whole limbs, so the three outer joints of each share their trust.
_LIMB = np.array([0, 1, 2, 3, 4, 5, 5, 5, 6, 7, 7, 7, 8, 9, 9, 9, 10, 11, 11, 11])
_SAME_LIMB = np.equal.outer(_LIMB, _LIMB).astype(float)


@dataclass(frozen=True)
class Motion:
    """One body's joints over time, as tracked: unevenly spaced, with gaps, and with their reliability."""

    times: Floats  # (N,) seconds, never decreasing
    points: Floats  # (N, J, 3) in the floor frame; NaN if missing
    trust: Floats  # (N, J) combined reliability
    terms: Floats  # (N, J, 4)

    @classmethod
    def from_clip(cls, clip: Clip) -> "Motion":
        """From a clip of one body."""
        block, reliability = clip.block, clip.reliability
        clock = np.diff(block.row_times, prepend=block.row_times[0]).clip(0).cumsum()
        return cls.under(block.floor[-1], clock, block.positions, reliability.combined, reliability.terms)

    @classmethod
    def under(cls, floor: Floats, times: Floats, positions: Floats, trust: Floats, terms: Floats) -> "Motion":
        """One floor pose serves all frames, or each new estimate of it would look like a movement."""
        return cls(times, positions @ floor[:, :3].T + floor[:, 3], trust, terms)

    def __len__(self) -> int:
        return len(self.times)

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    @property
    def travel(self) -> float:
        """How far the joint that moves most strays while it is trusted, in metres."""
        trusted = np.where(self.trust[..., None] > 0.5, self.points, np.nan)
        return float(np.fmax(length(np.fmax.reduce(trusted) - np.fmin.reduce(trusted)), 0).max())

    def between(self, start: float, end: float) -> "Motion":
        """At least one frame, the nearest after `start` if there is none until `end`."""
        first = min(int(self.times.searchsorted(start)), len(self) - 1)
        return self.rows(slice(first, max(int(self.times.searchsorted(end, "right")), first + 1)))

    def rows(self, chosen: Ints | slice) -> "Motion":
        return Motion(self.times[chosen], self.points[chosen], self.trust[chosen], self.terms[chosen])

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """Joints and their trust at any times.

        An unreliable limb is smoothed more and leans on reliable frames nearby. It is not dropped: averaged
        over a few frames, a mis-tracked limb still says more than a guess does.
        """
        present = ~np.isnan(self.points[..., 0])
        trust = self.trust @ _SAME_LIMB / np.maximum(present @ _SAME_LIMB, 1) * present
        weights = (np.square(trust) + LEAST_WEIGHT) * present
        weighted = np.where(present[..., None], self.points * weights[..., None], 0).reshape(len(self), -1)
        widths = np.maximum(SMOOTHING, self.duration * max(0.01, 0.5 / len(self)))
        lag = np.square((times[:, None] - self.times) / widths[:, None, None])
        nearness = np.exp(-0.5 * np.minimum(lag, 200)) + TAIL_WEIGHT / np.square(1 + lag / 9)
        mass = nearness @ weights
        sharp, smooth = (nearness @ weighted).reshape(*mass.shape, 3) / np.where(mass > 0, mass, np.nan)[
            ..., None
        ]
        trust = np.minimum(
            (nearness @ trust / nearness.sum(axis=2, keepdims=True)).min(axis=0) / FULL_TRUST, 1
        )
        return smooth + (sharp - smooth) * np.square(trust)[..., None], trust

    @cached_property
    def activity(self) -> tuple[Floats, Floats]:
        """Evenly spaced times, and how far the trusted joints move from each to the next."""
        times = np.linspace(self.times[0], self.times[-1], ACTIVITY_SAMPLES)
        points, trust = self.at(times)
        steps = np.fmax(length(points[1:] - points[:-1]), 0) * trust[1:] * trust[:-1]
        return times, length(steps) + 1e-9
