"""Motion capture, played by a scripted person."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bench.datasets import mocap
from bench.rendered.people import heading_to
from kinect_monitor.simulator import Actor, Figure
from kinect_monitor.simulator.depth.shapes import turning
from skeleton_core.arrays import Floats
from skeleton_core.geometry import leftward, length, pelvis
from skeleton_core.joints import Joint, joint_indices

_BLEND_SECONDS = 0.6
_HEEL_TO_HEAD = joint_indices("ankle_left knee_left hip_left shoulder_left head")


class Replay(NamedTuple):
    """Recorded joints that stand in for the script's from `start` on."""

    start: float
    points: Floats

    @property
    def seconds(self) -> float:
        return (len(self.points) - 1) / mocap.RATE

    def blend_into(self, times: Floats, points: Floats) -> None:
        frames = np.flatnonzero((times > self.start) & (times < self.start + self.seconds))
        played = times[frames] - self.start
        share = (np.minimum(played, self.seconds - played) / _BLEND_SECONDS).clip(0, 1)[:, None, None]
        points[frames] += share * (self.points[np.rint(played * mocap.RATE).astype(int)] - points[frames])

    def follow(self, actor: Actor) -> None:
        """Keep the script under the recording, so that they meet at its end."""
        for points in np.array_split(self.points, int(self.seconds * 3)):
            actor.go(tuple(pelvis(points[-1])[:2]), _heading(points[-1]), len(points) / mocap.RATE)


@cache
def everyday_movements(part: str) -> list[Floats]:
    """Trials that need no seat, begin and end standing, and never lie or sit on the floor."""
    movements = []
    for trial in mocap.trials(part):
        hips, head = pelvis(trial.points)[:, 2], trial.points[:, Joint.HEAD, 2]
        on_feet = min(hips[0], hips[-1]) > 0.75 and hips.min() > 0.27 and head.min() > 0.45
        if trial.kind in ("walk", "lift", "chore", "other") and on_feet and len(hips) > 2 * mocap.RATE:
            movements.append(trial.points)
    return movements


def fitted(movement: Floats, actor: Actor, heading: float) -> Replay:
    """Scaled to the actor, and starting where the script has got to, along a heading."""
    standing = Figure.of(Actor(actor.person), np.zeros(1)).points
    points = (movement - pelvis(movement[0]) * (1, 1, 0)) * (_size(standing) / _size(movement))
    return Replay(actor.time, points @ turning(heading - _heading(points[0])).T + (*actor.place, 0))


def _size(points: Floats) -> float:
    return float(np.median(length(np.diff(points[:, _HEEL_TO_HEAD], axis=1)).sum(axis=1)))


def _heading(points: Floats) -> float:
    return heading_to((0, 0), leftward(points)) - 90
