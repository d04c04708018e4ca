"""Other trackers' joint orders and axes, and how they map to ours."""

from dataclasses import dataclass

import numpy as np

from skeleton_core.arrays import Floats

ABSENT = -1

# Kinect SDK axes (x to the sensor's left, y up) and optical axes (x right, y down) differ by a half turn.
SDK_TO_OPTICAL = np.array([-1.0, -1.0, 1.0])


@dataclass(frozen=True)
class Layout:
    """Where another tracker's list of joints has each of ours."""

    joint_count: int
    sources: tuple[int, ...]  # for each of our joints, the tracker's index or ABSENT

    def select(self, values: Floats) -> Floats:
        """Reorder axis 1 from the tracker's joints to ours; those it lacks are NaN."""
        sources = np.array(self.sources)
        selected = values[:, sources].astype(float)
        selected[:, sources == ABSENT] = np.nan
        return selected


KINECT_V1 = Layout(20, tuple(range(20)))
KINECT_V2 = Layout(25, (0, 1, 20, *range(3, 20)))
OPENNI = Layout(
    15, (ABSENT, 2, 1, 0, 3, 4, 5, ABSENT, 6, 7, 8, ABSENT, 9, 10, 11, ABSENT, 12, 13, 14, ABSENT)
)
AZURE_KINECT = Layout(32, (0, 1, 3, 26, 5, 6, 7, 8, 12, 13, 14, 15, *range(18, 26)))
