"""Running totals of how well the camera saw people."""

import numpy as np

from kinect_monitor.pipeline import Results
from kinect_monitor.report.summary import Tracking
from skeleton_core.joints import JOINT_COUNT
from skeleton_core.results import Assumed


class TrackingTally:
    def __init__(self) -> None:
        self._rows = self._scored_rows = 0
        self._reliability = np.zeros(JOINT_COUNT)
        self._present = np.zeros(JOINT_COUNT)
        self._assumed = np.zeros(len(Assumed))
        self._camera: tuple[float, float] | None = None

    def add(self, results: Results) -> None:
        block = results.block
        self._rows += block.row_count
        self._reliability += results.reliability.combined.sum(axis=0, dtype=float)
        self._present += np.count_nonzero(block.confidence, axis=0)
        flags = results.risk.assumed[results.risk.reba > 0]
        self._scored_rows += len(flags)
        self._assumed += np.count_nonzero(flags[:, None] & np.array(list(Assumed)), axis=0)
        if block.floor_known.any():
            _, _, forward_rise, height = block.floor[block.floor_known][-1, 2]
            self._camera = float(height), float(-np.degrees(np.arcsin(np.clip(forward_rise, -1, 1))))

    def result(self) -> Tracking:
        shares = (self._assumed / max(self._scored_rows, 1)).tolist()
        return Tracking(
            joint_reliability=self._reliability / np.where(self._present > 0, self._present, np.nan),
            joint_presence=self._present / max(self._rows, 1),
            assumed={str(flag.name).lower(): share for flag, share in zip(Assumed, shares, strict=True)},
            camera=self._camera,
        )
