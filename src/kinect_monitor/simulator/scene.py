"""Playing scripts in front of a camera."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinect_monitor.simulator.actor import Actor
from kinect_monitor.simulator.body import build_body, with_gait
from kinect_monitor.simulator.camera import Camera, wander
from kinect_monitor.simulator.pose import Pose, true_labels
from skeleton_core.arrays import Array, Floats, Ints
from skeleton_core.block import Block

_FIDGETING = ("flexion", "side_bend", "twist", "neck", "arm_left", "arm_right", "elbow_left", "elbow_right")
_FIDGET_DEGREES, _FIDGET_SECONDS = 0.8, 1.5


class Fall(NamedTuple):
    """Who fell, and when."""

    actor: int  # index into the scene's actors
    start: float
    end: float  # the landing


@dataclass(frozen=True)
class Scene:
    """A synthetic recording, and the truth about each of its N rows."""

    block: Block  # the floor is unknown
    camera: Camera
    actors: Ints  # (N,) whose row it is; also the body id, until that actor leaves and comes back
    labels: Array  # (N,) values of Posture
    angles: Floats  # (N, 10) degrees in Angle order
    points: Floats  # (N, J, 3) anatomical joints in the floor frame
    falls: list[Fall]
    cast: Sequence[Actor] = ()

    @property
    def block_with_floor(self) -> Block:
        floor = np.broadcast_to(self.camera.floor, self.block.floor.shape)
        return replace(self.block, floor=floor, floor_known=np.ones(self.block.frame_count, bool))


def simulate(actors: Actor | Sequence[Actor], camera: Camera | None = None, seed: int = 0) -> Scene:
    """Film from time 0 until the longest script ends. An actor who is done keeps the last pose."""
    cast = [actors] if isinstance(actors, Actor) else actors
    camera, rng = camera or Camera(), np.random.default_rng(seed)
    times = np.arange(int(max(actor.time for actor in cast) * camera.rate) + 1) / camera.rate
    takes = []
    for index, actor in enumerate(cast):
        frames = np.flatnonzero(~actor.absent(times))
        seen = times[frames]
        pose = with_gait(_fidgeting(actor.poses(seen), seen, rng), actor.person)
        body = build_body(pose, actor.person)
        positions, confidence = camera.observe(body, actor.person.height, seen, actor.legs_hidden(seen), rng)
        returns = np.cumsum(np.diff(frames, prepend=frames[:1]) > 1)
        truth = np.full(len(frames), index), true_labels(pose, body.angles), body.angles, body.points
        takes.append((frames, index + returns * len(cast), positions, confidence, *truth))
    columns = [np.concatenate(column) for column in zip(*takes, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    frames, body_ids, positions, confidence, owners, labels, angles, points = (
        column[order] for column in columns
    )
    block = Block.create(times, positions, frame=frames, body_ids=body_ids, confidence=confidence)
    falls = [Fall(index, *span) for index, actor in enumerate(cast) for span in actor.falls]
    return Scene(block, camera, owners, labels, angles, points, falls, cast)


def _fidgeting(pose: Pose, times: Floats, rng: np.random.Generator) -> Pose:
    offsets = _FIDGET_DEGREES * wander(times, _FIDGET_SECONDS, (len(_FIDGETING),), rng)
    return pose._replace(**{name: getattr(pose, name) + offsets[:, i] for i, name in enumerate(_FIDGETING)})
