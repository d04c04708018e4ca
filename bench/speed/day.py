"""A day of synthetic traffic through every stage, with people coming and going: memory must stay flat."""

from argparse import Namespace
from dataclasses import replace

import psutil

from bench.speed import print_table
from kinect_bridge.floor.estimator import FloorEstimator
from kinect_monitor.inputs import Inputs
from kinect_monitor.pipeline import Pipeline
from kinect_monitor.simulator.demo import demo_scene

VISIT = 120  # seconds from one playing of the scene to the next, under new body ids
HOURS_SHOWN = (1, 6, 12, 24)


def main(options: Namespace) -> None:
    config = Inputs().with_settings({"gait_identifier.gallery": options.gallery}).config
    scene, floor, pipeline = demo_scene().block, FloorEstimator(), Pipeline(config)
    rows, alerts = [], 0
    for visit in range(1, 24 * 3600 // VISIT + 1):
        block = replace(scene, times=scene.times + visit * VISIT, body_ids=scene.body_ids + 2 * visit)
        alerts += sum(alert.end is None for alert in pipeline.process(floor.process(block)).alerts)
        if (hours := visit * VISIT / 3600) in HOURS_SHOWN:
            rows.append(
                [f"{hours:.0f}", 2 * visit, alerts, f"{psutil.Process().memory_info().rss / 1e6:.0f}"]
            )
    print_table(["Hours", "Bodies so far", "Alerts so far", "Memory, MB"], rows)
