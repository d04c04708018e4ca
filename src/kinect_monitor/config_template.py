"""config/monitor.yaml is made from the settings' declarations: `python -m kinect_monitor.config_template`."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

from kinect_monitor import NODE_NAMES
from kinect_monitor.config import Config
from kinect_monitor.params_file import EVERY_NODE
from skeleton_core.settings import describe

_HEADING = """\
# Every setting of kinect_monitor, at its default. Copy this file and keep the lines that you change; give it
# to the launch file as params_file:=FILE, or to any command as --config FILE.
# A setting marked (live) can be changed on a running node with `ros2 param set`.
"""


def default_yaml() -> str:
    config = Config()
    sections = {EVERY_NODE: config.streams} | {f"/**/{name}": getattr(config, name) for name in NODE_NAMES}
    return _HEADING + "".join(
        f"\n{title}:\n  ros__parameters:\n" + "".join(_lines(settings))
        for title, settings in sections.items()
    )


def _lines(settings: Any) -> Iterator[str]:
    groups: list[str] = []
    for name, value, spec in describe(settings):
        *path, key = name.split(".")
        for depth, group in enumerate(path):
            if groups[: depth + 1] != path[: depth + 1]:
                yield f"\n{'  ' * (2 + depth)}{group}:\n"
        groups, indent = path, "  " * (2 + len(path))
        bounds = " {:g} to {:g}.".format(*spec.bounds) if spec.bounds else ""
        comment = spec.description + bounds + " (live)" * spec.live
        yield (
            textwrap.fill(comment, 110, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ") + "\n"
        )
        yield f"{indent}{key}: {json.dumps(value)}\n"


if __name__ == "__main__":
    print(default_yaml(), end="")
