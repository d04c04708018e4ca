"""Rendered depth against a real Kinect v1's, and its cost: `python -m bench.rendered.realism`."""

import time

import cv2
import numpy as np

from bench.datasets import folder
from bench.rendered import daily_scene, fall_scene
from kinect_monitor.simulator.depth.rays import FAR
from kinect_monitor.simulator.depth.sensor import KINECT, Sensor

_FRAMES = 12
_CLIPS = {"rgbd_hepach": "*/depth/*.png", "rgbd_urfall": "fall-01-depth16/*.png"}


def noise(frames: np.ndarray, metres: float) -> str:
    """Of the still pixels at about that depth."""
    pixels = frames[:, (frames > 0).all(axis=0) & (np.ptp(frames, axis=0) < 250)]
    pixels = pixels[:, np.abs(pixels.mean(axis=0) - 1000 * metres) < 250]
    changes = np.abs(np.diff(pixels, axis=0))
    deviation, step = np.sqrt(pixels.var(axis=0).mean()), np.median(changes[changes > 0])
    return (
        f"{deviation:4.0f} mm over time, steps of {step:3.0f} mm, {np.mean(changes > 0):4.0%} change a frame"
    )


def flickering_holes(frames: np.ndarray) -> float:
    seen = (frames > 0).any(axis=0)
    return float((frames[:, seen] == 0).mean())


def compare_noise(name: str, pattern: str) -> None:
    """The real room's smoothed median stands in as the truth that the simulated sensor reads."""
    paths = sorted(folder(name).glob(pattern))[:_FRAMES]
    real = np.array([cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in paths], np.float32)
    truth = np.ma.median(np.ma.masked_equal(real, 0), axis=0).filled(1000 * FAR).astype(np.float32) / 1000
    rng = np.random.default_rng(0)
    sensor = Sensor(KINECT, 1.0, rng)
    exposure = sensor.expose(cv2.bilateralFilter(truth, 15, 0.1, 5), [])
    rendered = np.array([sensor.read(*exposure, draw) for draw in rng.integers(2**31, size=_FRAMES)], float)
    for label, frames in ((name, real), ("  rendered", rendered)):
        print(f"{label}: {flickering_holes(frames):.1%} of readings missing, where there is ever one")
        for metres in (2.5, 3.5):
            print(f"    at {metres} m: {noise(frames, metres)}")


def measure_cost() -> None:
    for generate, count in ((fall_scene, 33), (daily_scene, 4)):
        began = time.process_time()
        films = [generate(seed).images for seed in range(count)]
        made = time.process_time()
        frames = sum(1 for film in films for _ in film)
        making, drawing = (made - began) / count, 1000 * (time.process_time() - made) / frames
        print(f"{generate.__name__}: {making:.2f} s to make, {drawing:.2f} ms a frame")


if __name__ == "__main__":
    for clip in _CLIPS.items():
        compare_noise(*clip)
    measure_cost()
