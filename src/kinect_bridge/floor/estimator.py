"""The floor stage."""

import math
from dataclasses import replace

import numpy as np

from kinect_bridge.floor.depth import FloorFromDepth
from kinect_bridge.floor.knock import KnockDetector
from kinect_bridge.floor.people import FloorFromPeople
from kinect_bridge.floor.plane import Plane
from kinect_bridge.floor.settings import FloorSettings
from skeleton_core.arrays import Floats
from skeleton_core.block import LEVEL_CAMERA, Block, floor_pose


class FloorEstimator:
    """Fills in each frame's floor from the first that has one: the frame, the settings, depth, people."""

    def __init__(self, settings: FloorSettings | None = None) -> None:
        self.settings = settings or FloorSettings()
        height, tilt, roll = self.settings.height, self.settings.tilt, self.settings.roll
        self._mounting = floor_pose(height or LEVEL_CAMERA[2, 3], math.radians(tilt), math.radians(roll))
        self._knocks = KnockDetector()
        self._people = FloorFromPeople(self._mounting)
        self._depth = FloorFromDepth(self._mounting)
        self._plane, self._pose = self._people.guess, self._mounting

    def process(self, block: Block) -> Block:
        floor, known = np.array(block.floor), block.floor_known.copy()
        if self.settings.height:
            floor[~known] = self._mounting
            return replace(block, floor=floor, floor_known=np.ones_like(known))
        body_ids = block.body_ids.tolist()
        frames = zip(block.times.tolist(), known.tolist(), block.rows_by_frame(), strict=True)
        for frame, (time, given, rows) in enumerate(frames):
            if given:
                continue
            if block.images and self._depth.look(time, block.images[frame], block.positions[rows]):
                self._people, self._knocks = FloorFromPeople(self._mounting), KnockDetector()
                self._people.guess = self._plane
            plane, turn = self._depth.plane, None
            if plane is None or self._people.walk_off(plane):
                plane, turn = None, self._follow_knock(time, {body_ids[r]: block.positions[r] for r in rows})
            if turn is None:
                for row in rows:
                    self._people.look(body_ids[row], time, block.positions[row], block.confidence[row])
            plane = plane or self._people.plane
            known[frame] = plane is not None
            plane = plane or self._people.guess
            floor[frame] = self._pose_of(plane if turn is None else plane.turned(turn))
        return replace(block, floor=floor, floor_known=known)

    def _follow_knock(self, time: float, bodies: dict[int, Floats]) -> Floats | None:
        """Turn the people's floor with a knock that is over, and return the turn of one that is not."""
        finished = self._knocks.look(time, bodies, (self._people.plane or self._people.guess).up)
        if finished is not None:
            self._people.turn(finished)
        return self._knocks.turn

    def _pose_of(self, plane: Plane) -> Floats:
        if plane is not self._plane:
            self._plane, self._pose = plane, plane.pose()
        return self._pose
