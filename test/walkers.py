"""Synthetic walkers for the gait tests."""

from functools import cache

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.collection import recorded_cycles
from kinect_monitor.simulator import Actor, Camera, Person, simulate
from posture_reliability.reliability.stage import ReliabilityEstimator

CAMERA = Camera(height=2.0, tilt=20)
PEOPLE = {"Ada": Person.random(1), "Ben": Person.random(2), "Cy": Person.random(3), "Di": Person.random(4)}
LAP = [(2, 1.5), (2, -1.5), (5, -1.5), (5, 1.5)]


def lapping(name, laps=1):
    return Actor(PEOPLE[name], at=LAP[-1]).walk(*LAP * laps)


def scored(block):
    return block, ReliabilityEstimator().process(block)


def filmed(actors, camera=CAMERA, seed=0):
    return scored(simulate(actors, camera, seed).block)


@cache
def walk(name, take, camera=CAMERA):
    return Walk(name, recorded_cycles([filmed(lapping(name), camera, seed=100 + take)], name))


def walks(*names, camera=CAMERA):
    return [walk(name, take, camera) for name in names for take in range(2)]
