"""Cameras that move. Each function gives the (F, 3, 4) true poses that a `Film` takes as its `floor`."""

from dataclasses import replace

import numpy as np

from kinect_monitor.simulator.camera import Camera
from kinect_monitor.simulator.depth.prop import Prop
from kinect_monitor.simulator.depth.shapes import turning
from skeleton_core.arrays import Floats

_KNOCK_SECONDS = 0.3


def knocked(
    camera: Camera, times: Floats, at: float, tilt: float = 8.0, roll: float = 0.0, turn: float = 0.0
) -> Floats:
    """The camera swings by these degrees at the time `at`, and stays so."""
    shares, frames = np.unique(((times - at) / _KNOCK_SECONDS).clip(0, 1), return_inverse=True)
    poses = [
        turning(share * turn)
        @ replace(camera, tilt=camera.tilt + share * tilt, roll=camera.roll + share * roll).floor
        for share in shares
    ]
    return np.array(poses)[frames]


def carried(camera: Camera, times: Floats, robot: Prop) -> Floats:
    """The camera rides on a robot, and looks where that heads."""
    places, mounted = np.array([robot.place(time) for time in times]), camera.floor
    poses = np.array([turning(heading) @ mounted for heading in places[:, 3]])
    poses[:, :, 3] += places[:, :3]
    return poses
