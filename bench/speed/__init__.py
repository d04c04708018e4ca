"""What every feature costs, through Python, the command line and the nodes, each beside its baseline."""

from collections.abc import Iterable, Sequence

import numpy as np

from kinect_monitor.simulator import Actor, Person, simulate
from kinect_monitor.simulator.demo import CAMERA, PEOPLE
from skeleton_core.block import Block


def shift(seconds: float, bodies: int = 1, seed: int = 7) -> Block:
    """Synthetic people who walk, stoop and sit by turns. The first is enrolled in the demo's gallery."""
    random, actors = np.random.default_rng(seed), []
    for person in [PEOPLE["Worker"], *(Person.random(seed + 10 + other) for other in range(bodies - 1))]:
        actors.append(actor := Actor(person, at=(3, len(actors) - 2.0)).stand(1))
        while actor.time < seconds:
            actor.walk(*random.uniform((2, -2), (5.5, 2), (4, 2))).bend(random.uniform(1, 8)).sit(4)
    return simulate(actors, CAMERA, seed=seed).block.frames(0, int(seconds * CAMERA.rate))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(heading) + " |\n" + "|---" * len(heading) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
