"""Every node's settings, from the same YAML file for nodes and offline commands."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gait_recognition.settings import GaitSettings
from kinect_bridge.settings import BridgeSettings
from kinect_monitor.params_file import EVERY_NODE, Section, absolute, sections_of
from posture_reliability.reliability.stage import ReliabilitySettings
from posture_reliability.settings import PostureSettings
from skeleton_core.errors import InputError
from skeleton_core.settings import describe, updated
from skeleton_core.stream_settings import StreamSettings
from skeleton_core.yaml_file import read_yaml

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Config:
    """A setting's full name is its section and then its own, as in `kinect_bridge.floor.height`."""

    streams: StreamSettings = field(default_factory=StreamSettings)
    kinect_bridge: BridgeSettings = field(default_factory=BridgeSettings)
    joint_reliability: ReliabilitySettings = field(default_factory=ReliabilitySettings)
    posture_classifier: PostureSettings = field(default_factory=PostureSettings)
    gait_identifier: GaitSettings = field(default_factory=GaitSettings)

    @classmethod
    def load(cls, path: Path, namespace: str | None = None) -> "Config":
        """Read a ROS parameters file as the nodes in `namespace` do; by default, in the one that it names.

        Unlike ROS, this refuses a name that no node has, also in the sections of other namespaces.
        """
        content, config = read_yaml(path), cls()
        try:
            sections = sorted(sections_of(content), key=lambda one: one.title != EVERY_NODE)  # others win
            namespace = _chosen_namespace(path, sections, namespace)
            for section in sections:
                changed = updated(config, dict(_changes(section)))
                config = changed if section.holds_in(namespace) else config
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return config


def _chosen_namespace(path: Path, sections: list[Section], given: str | None) -> str:
    named = sorted({section.namespace for section in sections if section.namespace})
    if given is None and len(named) == 1:
        return named[0]
    namespace = absolute(given or "")
    if named and namespace not in named:  # ROS says nothing, and a threshold would silently be the default
        _log.warning(
            "%s: the sections for the namespace %s are left out, since ours is %s. To use one everywhere, "
            "begin its title with /**/.",
            *(path, " and ".join(named), namespace),
        )
    return namespace


def _changes(section: Section) -> Iterator[tuple[str, Any]]:
    known = {name for name, _, _ in describe(Config())}
    for name, value in section.values.items():
        owners = [owner for owner in ("streams", *section.nodes) if f"{owner}.{name}" in known]
        if not owners:  # for `updated` to refuse
            yield (name if len(section.nodes) > 1 else f"{section.nodes[0]}.{name}"), value
        yield from ((f"{owner}.{name}", value) for owner in owners)
