"""A synthetic robot that drives through a doorway, into a room where someone lies on the floor."""

from dataclasses import replace

import numpy as np

from kinect_monitor.simulator import Actor, Camera, Person, Prop, carried, simulate

CAMERA = Camera(height=1.1, tilt=20, rate=10)
DOORWAY = (-0.3, 0.0)


def drive_in():
    """The scene, the camera's true poses, and the skeletons as a tracker on that camera would report them."""
    actor = Actor(Person.random(3), at=(3.5, 1.2), facing=100).lie_down().wait(30)
    scene = simulate(actor, CAMERA, seed=1)
    first, count = 100, 170  # they are down before the robot comes
    block = scene.block.frames(first, first + count)
    robot = Prop(None, at=(-1.5, 0.0)).wait(block.times[0]).drive((0.0, 0.0), (0.8, 0.4), speed=0.6)
    poses = carried(CAMERA, block.times, robot)
    on_the_floor = block.positions @ CAMERA.floor[:, :3].T + CAMERA.floor[:, 3]
    seen = (on_the_floor - poses[:, None, :, 3]) @ poses[:, :, :3]
    in_the_room = poses[:, 0, 3] > DOORWAY[0]
    block = replace(block, positions=seen.astype(np.float32)).rows(in_the_room)
    return actor, scene.points[-1], poses, block
