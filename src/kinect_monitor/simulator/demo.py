"""The demo's synthetic people and scene."""

from pathlib import Path

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.collection import recorded_cycles
from gait_recognition.enrolment.gallery import Enrolled, Gallery
from kinect_monitor.simulator import Actor, Camera, Person, Scene, simulate
from posture_reliability.reliability.stage import ReliabilityEstimator
from skeleton_core.block import Block

CAMERA = Camera(height=2.0, tilt=18, tracker="kinect_v2")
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
    """One stoops over some work for too long and then rests. The other walks in, falls, and gets up."""
    worker = (
        Actor(PEOPLE["Worker"], at=(5.5, 1.5)).stand(1).walk((2.2, 1.5), (2.2, 0.3), (5, 0.3), (3.5, 1.5))
    )
    worker.turn(120).reach(36, 65).stand(2).twist(2).crouch(2).turn(180).sit(5)
    resident = Actor(PEOPLE["Resident"], at=(5.5, -2)).leave().wait(14).enter()
    resident.walk((2.2, -2), (2.2, -0.7), (5.5, -0.7), (3.8, -1.2)).fall("left").wait(14).get_up()
    resident.walk((4.5, -1)).turn(180).sit()
    resident.wait(max(worker.time - resident.time, 1))
    return simulate([worker, resident], CAMERA, seed=0)
