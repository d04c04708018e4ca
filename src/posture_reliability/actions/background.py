"""Examples of no action, made from the examples of actions, so that a model learns when to stay silent."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from posture_reliability.actions.motion import Motion
from posture_reliability.actions.trajectory import FRAMES, frame_times
from skeleton_core.arrays import Floats
from skeleton_core.geometry import chest
from skeleton_core.joints import Joint

MAX_CUT = 200  # examples that are cut into parts
PART = (0.15, 0.45)  # shares of an action that are too little to count as it
RANDOM_MOVEMENTS = 300
JITTER, STROLL = 0.01, 0.8  # metres

# A joint, the last of the joints that hang from it, and the degrees by which it may swing them.
_HINGES = (
    (Joint.ELBOW_LEFT, Joint.HAND_LEFT, 50),
    (Joint.ELBOW_RIGHT, Joint.HAND_RIGHT, 50),
    (Joint.SHOULDER_LEFT, Joint.HAND_LEFT, 40),
    (Joint.SHOULDER_RIGHT, Joint.HAND_RIGHT, 40),
    (Joint.KNEE_LEFT, Joint.FOOT_LEFT, 25),
    (Joint.KNEE_RIGHT, Joint.FOOT_RIGHT, 25),
    (Joint.HIP_LEFT, Joint.FOOT_LEFT, 20),
    (Joint.HIP_RIGHT, Joint.FOOT_RIGHT, 20),
    (Joint.SPINE, Joint.HAND_RIGHT, 15),
)
_PHASE = np.linspace(0, 1, FRAMES)[:, None]


def background(motions: Sequence[Motion]) -> list[Motion]:
    """Mere beginnings and ends of the actions, and random movements from their poses."""
    random, made = np.random.default_rng(0), []
    for index in random.permutation(len(motions))[:MAX_CUT]:
        motion = motions[index]
        times = frame_times(motion)
        head, tail = (random.uniform(*PART, 2) * len(times)).astype(int)
        made += [motion.between(times[0], times[head]), motion.between(times[-1 - tail], times[-1])]
    return made + [
        _random_movement(motions[index], random)
        for index in random.integers(len(motions), size=RANDOM_MOVEMENTS)
    ]


def _random_movement(motion: Motion, random: np.random.Generator) -> Motion:
    held = motion.rows(np.full(FRAMES, random.choice([0, -1, int(random.integers(len(motion)))])))
    points: Floats = held.points + random.normal(0, JITTER, held.points.shape)
    amplitude = random.choice([0.1, 1, 1, 1, 1])
    for hinge, last, degrees in _HINGES:
        swing = _curve(random)
        swing = (swing - swing[0] * random.integers(2)) * degrees * amplitude * random.random() ** 2
        hanging = slice(hinge + 1, last + 1)
        points[:, hanging] = _turned(points[:, hanging], points[:, hinge], swing)
    if random.random() < 0.5:  # walking about
        path = _PHASE * random.normal(0, (STROLL, STROLL, 0)) + _curve(random) * (0.05, 0.05, 0.01)
        points = _turned(points, chest(points), _curve(random) * (0, 0, 30)) + path[:, None]
    return replace(held, times=_PHASE[:, 0] * max(motion.duration, 1), points=points)


def _curve(random: np.random.Generator) -> Floats:
    """(FRAMES, 3) smooth noise of unit variance."""
    count = random.integers(1, 7)
    waves = np.cos(np.pi * (_PHASE * np.arange(1, count + 1) + random.uniform(0, 2, count)))
    curve: Floats = waves @ random.normal(0, np.sqrt(2 / count), (count, 3))
    return curve


def _turned(points: Floats, pivots: Floats, degrees: Floats) -> Floats:
    turns = Rotation.from_rotvec(degrees, degrees=True).as_matrix()
    turned: Floats = pivots[:, None] + (points - pivots[:, None]) @ turns
    return turned
