"""Falls caught from skeletons alone, with defaults and the camera's pose unknown: python -m bench.alerts"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from bench.datasets import PARTS, florence, gist, intellirehab, kgbd, msr, nuitrack, part_of, utkinect
from bench.perturbations import ENDINGS, PERTURBATIONS, Ending, Perturbation, cut_off
from bench.rooms import random_room
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_monitor.pipeline import Pipeline
from kinect_monitor.simulator import Actor, simulate
from posture_reliability.alerts.monitor import AlertMonitor
from posture_reliability.reliability.stage import ReliabilityEstimator
from skeleton_core.block import Block
from skeleton_core.geometry import chest, pelvis
from skeleton_core.results import Alert, AlertKind, Angle, Angles, Posture, Postures, Reliability

GRACE = 1.0  # seconds after a fall's end
PLAIN_HEIGHT = 0.35  # metres; the baseline alerts whenever the hips sink under this
DIRECTIONS = ("forward", "backward", "left", "right")
SCENES, EXITS = 100, 1000
ON_THE_FLOOR = (AlertKind.FALL, AlertKind.LYING)

Script = Callable[[Actor, str], Actor]
FALLS: dict[str, Script] = {
    "fall from standing": lambda actor, way: actor.fall(way).wait(12),
    "slow collapse (1.6 s)": lambda actor, way: actor.fall(way, 1.6).wait(12),
    "fall from a chair": lambda actor, way: actor.sit(2).fall(way).wait(12),
    "fall, lost on the way down": lambda actor, way: actor.fall(way, lost=True).wait(12),
    "fall from a chair, lost": lambda actor, way: actor.sit(2).fall(way, lost=True).wait(12),
}
OTHER_MOVES: dict[str, Script] = {
    "lie down on the floor": lambda actor, _: actor.lie_down(12),
    "lie down on a sofa (0.4 m)": lambda actor, way: actor.lie_down(12, 0.4, way),
    "lie down on a bed (0.6 m)": lambda actor, way: actor.lie_down(12, 0.6, way),
    "crouch, bend and sit": lambda actor, _: actor.crouch(3).stand(1).bend(2, 80).stand(1).sit(5),
}


def raised(raw: Block) -> list[Alert]:
    return [alert for alert in Pipeline().process(FloorEstimator().process(raw)).alerts if alert.end is None]


def alert_changes(monitor: AlertMonitor, block: Block, reliability: Reliability) -> list[Alert]:
    """For a block that has its floor. Falls need neither angles nor postures, so none are given."""
    nothing, rows = np.zeros((block.row_count, len(Angle))), block.row_count
    postures = Postures([Posture.UNKNOWN] * rows, nothing[:, 0])
    return monitor.process(block, reliability, Angles(nothing, nothing), postures, [None] * rows)


def falls_in(block: Block) -> list[float]:
    """When `fall` is raised."""
    changes = alert_changes(AlertMonitor(), block, ReliabilityEstimator().process(block))
    return [alert.raised for alert in changes if alert.end is None and alert.kind == AlertKind.FALL]


def plain_rule(block: Block) -> list[float]:
    low = block.row_times[(pelvis(block.points)[:, 2] < PLAIN_HEIGHT) & block.floor_known[block.frame]]
    return low[np.diff(low, prepend=-np.inf) > GRACE].tolist()


def tally(times: list[float], falls: Iterable[Sequence[float]]) -> np.ndarray:
    """Falls caught, falls and false alerts. A second alert for one fall is false."""
    hits = [any(start <= moment <= end + GRACE for moment in times) for start, end in falls]
    return np.array([sum(hits), len(hits), max(len(times) - sum(hits), 0)])


def score(
    recordings: list[nuitrack.Recording],
    detect: Callable[[Block], list[float]] = falls_in,
    perturbation: Perturbation = PERTURBATIONS["as recorded"],
) -> np.ndarray:
    total = np.zeros(3, int)
    for recording in recordings:
        block = perturbation.apply(recording.block)
        falls = np.array(recording.spans(nuitrack.Activity.FALL)) / perturbation.speed
        total += tally(detect(block), falls[falls[:, 0] >= block.times[0]])
    return total


@cache
def everyday(part: str) -> dict[str, list[Block]]:
    """The raw recordings of each set without falls."""
    sets = {module: module.clips() for module in (florence, msr, intellirehab, kgbd, gist)}
    return {
        module.__name__.rpartition(".")[2]: [each.block for each in part_of(items, part)]
        for module, items in ({utkinect: utkinect.recordings()} | sets).items()
    }


@cache
def near_misses(part: str) -> list[Block]:
    """Those in which the chest sinks by half a metre: stoops, squats, sitting down and tracking faults."""
    blocks = [raw for blocks in everyday(part).values() for raw in blocks if raw.row_count]
    chests = [chest(FloorEstimator().process(raw).points)[:, 2] for raw in blocks]
    return [raw for raw, z in zip(blocks, chests, strict=True) if np.nanmax(z) - np.nanmin(z) > 0.5]


def report_perturbed(part: str) -> None:
    recordings, cell = part_of(nuitrack.recordings(), part), "{} of {}, {} false".format
    print(f"| Change | Nuitrack falls | Plain rule | Alerts in {len(near_misses(part))} near misses |")
    print("|---|---|---|---|")
    for name, change in PERTURBATIONS.items():
        ours, plain = (cell(*score(recordings, detect, change)) for detect in (falls_in, plain_rule))
        false = sum(len(falls_in(change.apply(raw))) for raw in near_misses(part))
        print(f"| {name} | {ours} | {plain} | {false} |", flush=True)


def report_false_alerts(part: str) -> None:
    print("\n| Set without falls | Hours | fall or lying | Per hour | Plain rule | Other alerts |")
    print("|---|---|---|---|---|---|")
    for name, blocks in everyday(part).items():
        hours = sum(np.ptp(block.times) for block in blocks) / 3600
        kinds = Counter(alert.kind.value for block in blocks for alert in raised(block))
        false = sum(kinds.pop(kind, 0) for kind in ON_THE_FLOOR)
        plain = sum(len(plain_rule(FloorEstimator().process(block))) for block in blocks)
        print(f"| {name} | {hours:.2f} | {false} | {false / hours:.1f} | {plain} | {dict(kinds) or 0} |")


def exits_that_alert(blocks: list[Block], ending: Ending, count: int, rng: np.random.Generator) -> int:
    """Of `count` random moments at which someone vanishes from one of these floored blocks."""
    chosen = [blocks[index] for index in rng.integers(len(blocks), size=count)]
    return sum(bool(falls_in(cut_off(block, rng.choice(block.times), ending, rng))) for block in chosen)


def report_vanishing(part: str) -> None:
    rng = np.random.default_rng(1)
    sets = {"walks": everyday(part)["kgbd"] + everyday(part)["gist"], "near misses": near_misses(part)}
    floored = [[FloorEstimator().process(raw) for raw in blocks] for blocks in sets.values()]
    print(f"\n| Alerts in {EXITS} exits; last frames | {' | '.join(sets)} |\n|---|---|---|")
    for name, ending in ENDINGS.items():
        print(
            f"| {name} | {' | '.join(str(exits_that_alert(each, ending, EXITS, rng)) for each in floored)} |"
        )
    for height in (0.55, 0.4, 0.25):
        caught = []
        for recording in part_of(nuitrack.recordings(), part):
            block = FloorEstimator().process(recording.block)
            low = block.times[pelvis(block.points)[:, 2] < height]
            for start, end in recording.spans(nuitrack.Activity.FALL):
                for moment in low[(start <= low) & (low <= end)][:1]:
                    times = falls_in(cut_off(block, moment, ENDINGS["as tracked"], rng))
                    caught.append(max(times, default=0) > start)
        print(f"\nReal falls cut off as the hips pass {height} m: {sum(caught)} of {len(caught)} alert")


def report_simulated() -> None:
    print(f"\n| Synthetic, {SCENES} rooms each | fall in time | other fall | lying | other alerts |")
    print("|---|---|---|---|---|")
    for name, script in (FALLS | OTHER_MOVES).items():
        counts: Counter[str] = Counter()
        for seed in range(SCENES):
            actor, camera, goal = random_room(seed)
            scene = simulate(script(actor.stand(1).walk(goal), DIRECTIONS[seed % 4]), camera, seed)
            for alert in raised(scene.block):
                in_time = any(fall.start <= alert.raised <= fall.end + GRACE for fall in scene.falls)
                counts["in time" if in_time and alert.kind == AlertKind.FALL else alert.kind] += 1
        cells = [counts.pop(key, 0) for key in ("in time", "fall", "lying")]
        print(f"| {name} | {' | '.join(map(str, cells))} | {counts.total()} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="held-out")
    chosen = parser.parse_args().part
    report_perturbed(chosen)
    report_false_alerts(chosen)
    report_vanishing(chosen)
    report_simulated()
