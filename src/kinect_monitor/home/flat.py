"""What launch/home.launch.py needs. Launch runs on the system's Python, so this imports nothing but YAML."""

import os
import socket
from contextlib import suppress
from pathlib import Path

from kinect_monitor.params_file import sections_of
from skeleton_core.yaml_file import read_yaml


def cameras_in(params_file: Path) -> list[str]:
    """Each namespace that a section's title names is a camera. Without any, there is one, in the root."""
    named = {section.namespace for section in sections_of(read_yaml(params_file))}
    return sorted(filter(None, named)) or ["/"]


def feed_systemd() -> None:
    """Tell its watchdog, if there is one, that this process still answers."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(b"WATCHDOG=1", f"\0{address[1:]}" if address.startswith("@") else address)
