"""The frame in which the nodes give places."""

from pathlib import Path

from kinect_bridge.recording import is_bag
from kinect_bridge.settings import BridgeSettings


def fixed_frame_in_use(settings: BridgeSettings) -> str:
    """Empty if places are in the nodes' own floor frame. A replayed CSV has no TF to give them otherwise."""
    if settings.fixed_frame and settings.replay and not is_bag(Path(settings.replay).expanduser()):
        return ""
    return settings.fixed_frame.lstrip("/")
