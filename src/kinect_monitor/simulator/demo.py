"""The demo's synthetic people and scene."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.collection import recorded_cycles
from gait_recognition.enrolment.gallery import Enrolled, Gallery
from kinect_monitor.simulator import Actor, Camera, Film, Person, Prop, Scene, furniture, render, simulate
from posture_reliability.reliability.stage import ReliabilityEstimator
from skeleton_core.block import Block
from skeleton_core.wire.bags import Entry, write_bag
from skeleton_core.wire.images import encode_images
from skeleton_core.wire.skeletons import Frame, encode_skeletons

CAMERA = Camera(height=2.0, tilt=18, tracker="kinect_v2")
RECORDING_RATE = 15
PEOPLE = {"Worker": Person.random(1), "Resident": Person.random(2)}


def walk_round(person: Person, seed: int) -> Block:
    actor = Actor(person, at=(5, 1)).stand(1).walk((2, 1), (2, -1), (5, -1), (5, 1), (2, 0)).stand(1)
    return simulate([actor], CAMERA, seed=seed).block


def enroll_people(gallery: Path) -> list[Enrolled]:
    walks: list[Walk] = []
    for name, person in PEOPLE.items():
        for _ in range(3):
            block = walk_round(person, seed=100 + len(walks))
            walks.append(Walk(name, recorded_cycles([(block, ReliabilityEstimator().process(block))], name)))
    return Gallery(gallery).enroll(walks)


def demo_scene() -> Scene:
    return simulate(_by_day(), CAMERA, seed=0)


def write_demo_recording(path: Path) -> float:
    """A bag of the scene in depth images, after which the light goes out. Returns the time of that.

    While there is light, the simulator's skeletons stand in for those of a tracker that needs it.
    """
    worker, resident = _by_day()
    worker.wait(max(resident.time - worker.time, 0)).walk((5.5, 2.5), (5.5, 4)).leave()
    dusk = worker.time
    resident.wait(dusk + 2 - resident.time).walk((5, 0.3), (3.8, 0)).fall("right").wait(12).get_up().wait(2)
    scene = simulate([worker, resident], replace(CAMERA, rate=RECORDING_RATE), seed=0)
    things = [furniture.room(), *(_chair_under(actor, dusk - 8) for actor in (worker, resident))]
    write_bag(path, _messages(scene.block.rows(scene.block.row_times < dusk), render(scene, things)))
    return dusk


def _chair_under(actor: Actor, time: float) -> Prop:
    seated = actor.poses(np.array([time]))
    return Prop(furniture.chair(), at=(seated.x[0], seated.y[0]), heading=seated.heading[0])


def _messages(skeletons: Block, film: Film) -> Iterator[Entry]:
    for block, images in zip(skeletons.split(1), film, strict=True):
        frame = Frame(block, "depth_optical_frame", has_depth=True)
        messages = encode_images(frame.header, replace(images, color=None)) | {
            "skeletons": encode_skeletons(frame)
        }
        yield from ((f"/{topic}", frame.stamp, message) for topic, message in messages.items())


def _by_day() -> tuple[Actor, Actor]:
    """One stoops over some work for too long and then rests. The other walks in, falls, and gets up."""
    worker = (
        Actor(PEOPLE["Worker"], at=(5.5, 1.5)).stand(1).walk((2.2, 1.5), (2.2, 0.3), (5, 0.3), (3.5, 1.5))
    )
    worker.turn(120).reach(36, 65).stand(2).twist(2).crouch(2).turn(180).sit(5)
    resident = Actor(PEOPLE["Resident"], at=(5.5, -2)).leave().wait(14).enter()
    resident.walk((2.2, -2), (2.2, -0.7), (5.5, -0.7), (3.8, -1.2)).fall("left").wait(14).get_up()
    resident.walk((4.5, -1)).turn(180).sit()
    resident.wait(max(worker.time - resident.time, 1))
    return worker, resident
