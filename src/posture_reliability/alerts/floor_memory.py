"""The last floor that was known, by which someone on it is found again after the bridge has restarted."""

import math
from dataclasses import replace

import numpy as np

from skeleton_core.arrays import Floats
from skeleton_core.block import Block

JUMP, TYPICAL_RANGE = 0.2, 3.0  # metres of height in one frame, this far from the camera


class FloorMemory:
    """Stands in for a floor that is not known, and notices one that jumps."""

    def __init__(self) -> None:
        self.known: Floats | None = None  # (3, 4)
        self._vertical: list[float] | None = None

    def process(self, block: Block) -> tuple[Block, list[bool]]:
        """The block under that floor, and for each frame whether its heights have jumped."""
        if block.floor_known.all():
            self.known = block.floor[-1] if block.frame_count else self.known
        elif self.known is not None or block.floor_known.any():
            floors = np.array(block.floor)
            for frame, known in enumerate(block.floor_known.tolist()):
                if known:
                    self.known = floors[frame]
                elif self.known is not None:
                    floors[frame] = self.known
            block = replace(block, floor=floors)
        return block, list(map(self._has_jumped, block.floor[:, 2].tolist()))

    def _has_jumped(self, vertical: list[float]) -> bool:
        before, self._vertical = self._vertical or vertical, vertical
        return TYPICAL_RANGE * math.dist(before[:3], vertical[:3]) + abs(before[3] - vertical[3]) > JUMP
