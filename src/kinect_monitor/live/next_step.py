"""What `doctor` advises, given the rate at which each topic arrives."""

from collections.abc import Mapping, Sequence

from kinect_bridge.frame_rate import ENOUGH
from kinect_bridge.presets import Preset, likeliest_preset
from skeleton_core.ros.transport import advice_on_lost_images


def next_step(rates: Mapping[str, float], presets: Sequence[Preset]) -> tuple[bool, list[str]]:
    """Whether all is ready, and a line for each camera. The first preset is the user's own choice."""
    found = [camera for preset in presets for camera in preset.cameras_among(rates)]
    cameras = list({_absolute(camera.markers or camera.depth): camera for camera in reversed(found)}.values())
    if faults := [fault for camera in cameras for fault in _faults(camera, rates)]:
        return False, faults[:1]
    if cameras:
        return True, sorted(f"kinect-monitor run --preset {camera.choice}" for camera in cameras)
    if any(name.endswith("/skeletons_in") and rate for name, rate in rates.items()):
        return True, ["kinect-monitor run"]
    advice = likeliest_preset(presets, rates).advice
    return False, [f"no camera is complete; {advice}. If it is on another machine, add --discovery subnet."]


def _faults(camera: Preset, rates: Mapping[str, float]) -> list[str]:
    faults = []
    for topic, info in (camera.markers or camera.color, camera.color_info), (camera.depth, camera.depth_info):
        name = _absolute(topic)
        rate = max(
            (rate for other, rate in rates.items() if f"{other}/".startswith(f"{name}/")), default=None
        )
        sent = rates.get(_absolute(info or camera.color_info), 0)  # small enough to arrive when images do not
        if rate == 0:
            faults.append(f"nothing arrives on {name}; check the camera, and {advice_on_lost_images()}.")
        elif rate and rate < ENOUGH * sent:
            lost = f"only {rate:.0f} of {sent:.0f} images a second arrive on {name}"
            faults.append(f"{lost}; {advice_on_lost_images()}.")
    return faults


def _absolute(topic: str) -> str:
    return "/" + topic.lstrip("/")
