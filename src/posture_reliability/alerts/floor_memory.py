"""The last floor that was known, by which someone on it is found again after the bridge has restarted."""

from dataclasses import replace

import numpy as np

from skeleton_core.arrays import Floats
from skeleton_core.block import Block


class FloorMemory:
    """Stands in for a floor that is not known."""

    def __init__(self) -> None:
        self.known: Floats | None = None  # (3, 4)

    def process(self, block: Block) -> Block:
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
        return block
