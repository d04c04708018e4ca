"""What a generator hands over."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinect_monitor.simulator import Camera, Figure, Film
from kinect_monitor.simulator.body import Body
from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.geometry import chest, pelvis, unit
from skeleton_core.joints import Joint

UNSEEN = 10_000


class TrueFall(NamedTuple):
    """One fall, as it really was."""

    person: int  # index into the scene's people
    kind: str
    start: float
    landing: float  # when the trunk is down
    place: tuple[float, float]  # of the pelvis at rest
    hidden: float  # the share of the fallen body that is behind furniture


@dataclass(frozen=True)
class RenderedScene:
    """F frames. Places are in the floor frame of the camera's first pose: x ahead, y to the left, z up."""

    images: Film  # `images[frame]` is drawn when asked for; the people are its first things
    camera: Camera  # as it was mounted
    people: list[Figure]  # `.points` are (F, J, 3) true joints, NaN while away; `.person` is the build
    falls: list[TrueFall]
    events: list[tuple[float, str]]  # what began when, to explain a false alert

    @property
    def times(self) -> Floats:
        return self.images.times

    @property
    def floor(self) -> Floats:
        """(F, 3, 4) the true map from optical axes to the floor frame."""
        return self.images.floor

    def skeletons(self, seed: int = 0) -> Block:
        """What a tracker that saw through furniture would report of those in view. The floor is unknown."""
        rng, lens, takes = np.random.default_rng(seed), self.images.lens, []
        for index, figure in enumerate(self.people):
            pixels = lens.project(_optical(figure.points[:, [Joint.SPINE]], self.floor))[:, 0]
            frames = np.flatnonzero(((pixels >= 0) & (pixels < (lens.width, lens.height))).all(axis=1))
            body, legs_hidden = _body(figure.points[frames]), np.zeros(len(frames), bool)
            seen, confidence = self.camera.observe(
                body, figure.person.height, self.times[frames], legs_hidden, rng
            )
            points = seen @ self.camera.floor[:, :3].T + self.camera.floor[:, 3]
            returns = np.cumsum(np.diff(frames, prepend=frames[:1]) > 1)
            takes.append(
                (frames, index + returns * len(self.people), _optical(points, self.floor[frames]), confidence)
            )
        columns = [np.concatenate(column) for column in zip(*takes, strict=True)]
        frames, ids, positions, confidence = (
            column[np.argsort(columns[0], kind="stable")] for column in columns
        )
        block = Block.create(self.times, positions, frame=frames, body_ids=ids, confidence=confidence)
        return replace(block, images=self.images)


def _optical(points: Floats, floor: Floats) -> Floats:
    return (points - floor[:, None, :, 3]) @ floor[:, :, :3]


def _body(points: Floats) -> Body:
    up = unit(chest(points) - pelvis(points))
    forward = unit(np.cross(points[:, Joint.SHOULDER_LEFT] - points[:, Joint.SHOULDER_RIGHT], up))
    return Body(points, np.stack([forward, np.cross(up, forward), up], axis=2), np.zeros((len(points), 0)))
