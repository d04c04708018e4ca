"""The sections of a ROS parameters file, and which nodes each is meant for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kinect_monitor import NODE_NAMES
from skeleton_core.errors import InputError

EVERY_NODE = "/**"
MAX_NESTING = 8  # YAML's aliases can make a mapping hold itself
_WILDCARDS = {"*": r"/\w+", "**": r"(/\w+)*"}
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")  # as `ros2 param dump` lists


@dataclass(frozen=True)
class Section:
    """One `ros__parameters` mapping, under a node's full name or a pattern for such names."""

    title: str
    values: dict[str, Any]  # by dotted name

    @property
    def nodes(self) -> tuple[str, ...]:
        """Those of ours that it names, in whatever namespace."""
        name = self.title.rpartition("/")[2]
        return NODE_NAMES if name in _WILDCARDS else (name,)

    @property
    def namespace(self) -> str | None:
        """None if that is a pattern."""
        namespace = self.title.rpartition("/")[0] or "/"
        return None if "*" in namespace or self.title == EVERY_NODE else namespace

    def holds_in(self, namespace: str) -> bool:
        """As in ROS, * stands for one part of a name, and ** for any number."""
        pattern = "".join(_WILDCARDS.get(part, re.escape(f"/{part}")) for part in self.title.split("/")[1:])
        return bool(re.fullmatch(pattern, absolute(f"{namespace}/{self.nodes[0]}")))


def absolute(name: str) -> str:
    return "/" + "/".join(filter(None, name.split("/")))


def sections_of(content: Mapping[Any, Any], path: tuple[str, ...] = ()) -> Iterator[Section]:
    """In the file's order. A namespace may be part of a title, or a level of its own."""
    for key, inner in content.items():
        title = "/".join((*path, str(key)))
        if isinstance(inner, dict) and list(inner) == ["ros__parameters"]:
            values = dict(_flattened(inner["ros__parameters"] or {}))
            ours = {name: value for name, value in values.items() if name.split(".")[0] not in _ROS_OWN}
            # ROS takes a bare name for a node in the root namespace. Here it holds in every namespace.
            section = Section(f"{EVERY_NODE}/{title}" if title in NODE_NAMES else absolute(title), ours)
            if section.nodes[0] not in NODE_NAMES:
                raise InputError(f"There is no node '{title}'; use {EVERY_NODE} or {', '.join(NODE_NAMES)}.")
            yield section
        elif _is_namespace(inner) and len(path) < MAX_NESTING:
            yield from sections_of(inner, (*path, str(key)))
        else:
            raise InputError(
                f"Section '{title}' is malformed; put all its settings under 'ros__parameters:'."
            )


def _is_namespace(value: Any) -> bool:
    nested = isinstance(value, dict) and value and "ros__parameters" not in value
    return bool(nested and all(isinstance(inner, dict) for inner in value.values()))


def _flattened(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and len(path) < 4:
        for key, inner in value.items():
            yield from _flattened(inner, (*path, str(key)))
    else:
        yield ".".join(path), value
