"""What tells one synthetic person from another: build and gait."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Person:
    """An average adult by default. Lengths other than `height` are shares of it."""

    height: float = 1.72
    trunk: float = 0.285  # hips to shoulders
    neck: float = 0.115  # base of the neck to the middle of the head
    shoulder_width: float = 0.205
    hip_width: float = 0.1
    upper_arm: float = 0.16
    forearm: float = 0.145
    thigh: float = 0.245
    shin: float = 0.235
    stride: float = 0.72  # two steps
    cycle: float = 1.1  # seconds for two steps
    knee_lift: float = 55.0  # degrees while walking, as are the rest
    arm_swing: float = 16.0
    elbow_swing: float = 14.0
    sway: float = 2.0
    stoop: float = 3.0
    girth: float = 1.0  # of the flesh in depth images: 0.8 is thin, and 1.4 heavy

    @classmethod
    def random(cls, seed: int) -> "Person":
        rng, average = np.random.default_rng(seed), cls()
        return cls(
            **{name: getattr(average, name) * (1 + rng.uniform(-by, by)) for name, by in _SPREAD.items()}
        )

    @property
    def leg_length(self) -> float:
        return (self.thigh + self.shin) * self.height

    @property
    def speed(self) -> float:
        return self.stride * self.height / self.cycle


_SPREAD = {
    **dict.fromkeys(["trunk", "upper_arm", "forearm", "thigh", "shin"], 0.08),
    **dict.fromkeys(["height", "neck", "shoulder_width", "hip_width", "stride", "cycle"], 0.12),
    "knee_lift": 0.2,
    **dict.fromkeys(["arm_swing", "elbow_swing", "sway", "stoop"], 0.7),
    "girth": 0.2,
}
