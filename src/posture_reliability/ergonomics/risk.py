"""The risk stage: angles fall into the worksheets' bands, and the bands into their tables."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from posture_reliability.ergonomics.settings import COUPLINGS, RiskSettings
from posture_reliability.ergonomics.tables import Segments, reba, rula
from skeleton_core.arrays import Bools, Floats, Ints
from skeleton_core.block import Block
from skeleton_core.geometry import dot
from skeleton_core.joints import Joint, joint_indices
from skeleton_core.results import Angle, Angles, Assumed, Posture, Postures, Risk

NEVER_MEASURED = int(Assumed.WRIST | Assumed.LOAD | Assumed.COUPLING | Assumed.SUPPORT | Assumed.ACTIVITY)
ABDUCTED = np.sin(np.radians(45))  # of the upper arm, out of the plane in which it swings forward
FOOT_RAISED = 0.35  # metres between the ankles' heights; more than in walking

_NEUTRAL = np.array([0, 0, 0, 0, 0, 0, 80, 80, 0, 0])  # the degrees that add no risk, in Angle order
_FLAGS = np.repeat(
    [Assumed.TRUNK, Assumed.NECK, Assumed.UPPER_ARM, Assumed.LOWER_ARM, Assumed.LEGS], [3, 1, 2, 2, 2]
)
_ANGLES = np.arange(len(Angle))[:, None]
_LIMIT = 240  # degrees; beyond any angle, even after calibration
_ARM_ENDS = np.array(
    [
        joint_indices("elbow_left elbow_right shoulder_left"),
        joint_indices("shoulder_left shoulder_right shoulder_right"),
    ]
)
_OUTWARD = np.array([1, -1])
_UPPER_ARMS = slice(Angle.UPPER_ARM_LEFT, Angle.UPPER_ARM_RIGHT + 1)
_ELBOWS = slice(Angle.ELBOW_LEFT, Angle.ELBOW_RIGHT + 1)


class _Worksheet(NamedTuple):
    """All that the settings decide."""

    points: Ints  # (2, angles, whole degrees) for REBA and for RULA
    wrists: tuple[int, int]  # likewise
    load: int
    coupling: int
    activity: int
    effort: int


class RiskScorer:
    """Fills in REBA and RULA for each row, and flags every input that it had to assume."""

    def __init__(self, settings: RiskSettings | None = None) -> None:
        self.settings = settings or RiskSettings()

    def process(self, block: Block, angles: Angles, postures: Postures) -> Risk:
        """Score the worse side. People who lie, or whose posture is unknown, get no score."""
        sheet = _worksheet(self.settings)
        measured = angles.reliability > self.settings.min_reliability
        degrees = np.where(measured, angles.degrees, _NEUTRAL)
        scored = np.array([label not in (Posture.LIE, Posture.UNKNOWN) for label in postures.labels], bool)
        standing = np.array([not label.startswith("sit") for label in postures.labels], bool)

        # Angles come first and rows last, so that a score of the body broadcasts over both arms.
        by_reba, by_rula = sheet.points[:, _ANGLES, (degrees.T + _LIMIT).astype(int)]
        upper_arms = by_reba[_UPPER_ARMS] + (_abducted(block.points) & measured[:, _UPPER_ARMS]).T
        if self.settings.arms_supported:
            upper_arms = np.maximum(upper_arms - 1, 1)
        arms = upper_arms, by_reba[_ELBOWS]
        ankles = block.points[:, Joint.ANKLE_LEFT, 2] - block.points[:, Joint.ANKLE_RIGHT, 2]
        legs_seen = measured[:, Angle.KNEE_LEFT] & measured[:, Angle.KNEE_RIGHT]
        legs = 1 + ((np.abs(ankles) > FOOT_RAISED) & legs_seen & standing)
        # The straighter knee bears the weight.
        knees = np.minimum(by_reba[Angle.KNEE_LEFT], by_reba[Angle.KNEE_RIGHT]) * standing

        flexion, side_bend, twist, neck = by_reba[: Angle.UPPER_ARM_LEFT]
        segments = Segments(flexion + (side_bend | twist), neck, legs + knees, *arms, sheet.wrists[0])
        reba_scores = reba(segments, sheet.load, sheet.coupling, sheet.activity)
        segments = Segments(
            flexion + side_bend + twist, by_rula[Angle.NECK_FLEXION], legs, *arms, sheet.wrists[1]
        )
        rula_scores = rula(segments, sheet.effort)
        assumed = np.bitwise_or.reduce(_FLAGS * ~measured, axis=1, initial=NEVER_MEASURED)
        return Risk(np.maximum(*reba_scores) * scored, np.maximum(*rula_scores) * scored, assumed)


def _abducted(points: Floats) -> Bools:
    """(N, 2) for the left and the right arm."""
    ends = points.take(_ARM_ENDS, axis=1)
    vectors = ends[:, 0] - ends[:, 1]  # both upper arms, then the line of the shoulders
    squares = dot(vectors, vectors)
    outward = dot(vectors[:, :2], vectors[:, 2:]) * _OUTWARD
    abducted: Bools = outward > ABDUCTED * np.sqrt(squares[:, :2] * squares[:, 2:])
    return abducted


@lru_cache(maxsize=8)
def _worksheet(settings: RiskSettings) -> _Worksheet:
    upright, twisted = settings.upright_tolerance, settings.twist_threshold
    trunk = _bands([-20, -upright, upright, 20, 60], [3, 2, 1, 2, 3, 4])
    turned = _bands([-twisted, twisted], [1, 0, 1])
    necks = _bands([-upright, 20], [2, 1, 2]), _bands([-upright, 10, 20], [4, 1, 2, 3])
    arm = _bands([20, 45, 90], [1, 2, 3, 4])
    elbow = _bands([60, 100], [2, 1, 2])
    knee = _bands([30, 60], [0, 1, 2])
    sustained = settings.static or settings.repetitive
    force = 3 if settings.shock else (settings.load >= 2) * (1 + (settings.load > 10) + sustained)
    return _Worksheet(
        points=np.array(
            [[trunk, turned, turned, neck, arm, arm, elbow, elbow, knee, knee] for neck in necks]
        ),
        wrists=(2, 3) if settings.wrists_bent else (1, 1),
        load=(settings.load >= 5) + (settings.load > 10) + settings.shock,
        coupling=COUPLINGS.index(settings.coupling),
        activity=settings.static + settings.repetitive,
        effort=sustained + force,
    )


def _bands(edges: list[float], points: list[int]) -> Ints:
    """The points for each whole degree. An edge belongs to the band above it."""
    return np.array(points)[np.digitize(np.arange(-_LIMIT, _LIMIT), edges)]
