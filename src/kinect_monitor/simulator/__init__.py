"""Synthetic people who follow a script, as a depth camera's tracker would report them, with ground truth.

    worker = Actor(Person.random(1), at=(3, 1)).stand(2).walk((2, 0), (3, -1)).bend(4).sit(5)
    visitor = Actor(Person.random(2)).leave().wait(4).enter().walk((2, 1)).fall("left").wait(9).get_up()
    scene = simulate([worker, visitor], Camera(height=2, tilt=20, tracker="kinect_v2"), seed=0)

    scene.block             # what the stages take, with the floor unknown
    scene.block_with_floor  # the same under the true camera pose
    scene.labels, scene.angles, scene.points, scene.actors  # the truth for each row
    scene.falls             # who fell, from when to when

    film = render(scene, [furniture.room(), Prop(furniture.sofa(), at=(4, 1), heading=180)], size=(160, 120))
    film[30].depth          # millimetres, drawn when asked for
    film.owners(30)         # which thing each pixel shows; the actors come first

The camera stands over the origin and looks along x; y is to its left. Units are metres, seconds and degrees.
`Actor` lists the moves, `Pose` what a move can override, and `Camera` the tracker's faults.
"""

from kinect_monitor.simulator.actor import Actor
from kinect_monitor.simulator.camera import Camera
from kinect_monitor.simulator.depth import furniture
from kinect_monitor.simulator.depth.cloth import Blanket, Coat, Curtain
from kinect_monitor.simulator.depth.dog import Dog
from kinect_monitor.simulator.depth.figure import Figure
from kinect_monitor.simulator.depth.film import Film, render
from kinect_monitor.simulator.depth.prop import Prop
from kinect_monitor.simulator.depth.viewpoints import carried, knocked
from kinect_monitor.simulator.person import Person
from kinect_monitor.simulator.pose import Pose
from kinect_monitor.simulator.scene import Fall, Scene, simulate
from kinect_monitor.simulator.trackers import TRACKERS

__all__ = [
    "TRACKERS",
    "Actor",
    "Blanket",
    "Camera",
    "Coat",
    "Curtain",
    "Dog",
    "Fall",
    "Figure",
    "Film",
    "Person",
    "Pose",
    "Prop",
    "Scene",
    "carried",
    "furniture",
    "knocked",
    "render",
    "simulate",
]
