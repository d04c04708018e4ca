"""Sources turn a driver's or tracker's messages into frames, in the same way live and from a bag."""

from kinect_bridge.presets import Preset
from kinect_bridge.sources.feed import Feed
from kinect_bridge.sources.trackers import azure_kinect_feed


def driver_feeds(preset: Preset) -> list[Feed]:
    if preset.markers:
        return [azure_kinect_feed(preset.markers)]
    from kinect_bridge.sources.rgbd import RgbdSource  # OpenCV is slow to import

    return RgbdSource(preset).feeds
