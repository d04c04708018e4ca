"""The messages from which Home Assistant makes its devices and entities."""

import json
from enum import StrEnum
from typing import Any

from kinect_monitor.home.room import NOBODY, POSTURES
from kinect_monitor.home.topics import ANYONE, Topics
from kinect_monitor.home.vigil import Health
from skeleton_core.alert_kinds import AlertKind

Entity = dict[str, Any]

# Each kind's fields of the Mobility message, with a name, a unit and a device class.
FIGURES: dict[str, dict[str, tuple[str, str, str | None]]] = {
    "walk": {
        "speed": ("Walking speed", "m/s", "speed"),
        "cadence": ("Cadence", "steps/min", None),
        "stride_length": ("Stride length", "m", "distance"),
    },
    "rise": {"duration": ("Rise from a chair", "s", "duration")},
}


class Command(StrEnum):
    """What a button sends."""

    ACKNOWLEDGE = "acknowledge"
    SNOOZE = "snooze"
    END_SNOOZE = "end_snooze"
    TEST = "test"


BUTTONS = {
    Command.ACKNOWLEDGE: "Acknowledge",
    Command.SNOOZE: "Snooze for an hour",
    Command.END_SNOOZE: "End snooze",
    Command.TEST: "Send test alert",
}


def camera_device(topics: Topics) -> str:
    def shown(platform: str, field: str, name: str, *told: str, **more: Any) -> tuple[str, Entity]:
        """A field of `state`. While it is null the entity is unavailable, which nobody reads as "no"."""
        value, state = f"value_json.{field}", topics / "state"
        known = {"topic": state, "value_template": f"{{{{ 'offline' if {value} is none else 'online' }}}}"}
        if platform == "binary_sensor":
            value = f"none if {value} is none else 'ON' if {value} else 'OFF'"
        if told:
            pairs = ", ".join(f"'{one}': value_json.{one}" for one in told)
            more |= {
                "json_attributes_topic": state,
                "json_attributes_template": f"{{{{ {{{pairs}}} | to_json }}}}",
            }
        entity = {
            "platform": platform,
            "name": name,
            "state_topic": state,
            "value_template": f"{{{{ {value} }}}}",
        }
        return field.replace(".", "_"), entity | {"availability": [*_alive(topics), known]} | more

    fields = [
        shown(
            "binary_sensor",
            "attention",
            "Needs attention",
            "message",
            "replay",
            "pictured",
            device_class="safety",
        ),
        shown("binary_sensor", "problem", "Problem", "explanation", device_class="problem"),
        shown("sensor", "health", "Health", "explanation", device_class="enum", options=list(Health)),
        shown("binary_sensor", "snoozed", "Snoozed"),
        shown("binary_sensor", "presence", "Presence", device_class="occupancy"),
        shown("binary_sensor", "in_bed", "In bed"),
        shown("sensor", "people", "People", state_class="measurement"),
        shown("sensor", "posture", "Posture", device_class="enum", options=[NOBODY, *POSTURES.values()]),
        shown("sensor", "who", "Who"),
        shown("sensor", "last_movement", "Last movement", device_class="timestamp"),
        *(
            shown("binary_sensor", f"alerts.{kind}", kind.label, "replay", device_class="problem")
            for kind in AlertKind
        ),
    ]
    buttons: dict[str, Entity] = {
        command: {
            "platform": "button",
            "name": name,
            "command_topic": topics / "command",
            "payload_press": command,
        }
        for command, name in BUTTONS.items()
    }
    others: dict[str, Entity] = {
        "picture": {
            "platform": "image",
            "name": "Last fall",
            "image_topic": topics / "picture",
            "content_type": "image/png",
        },
        "alert": {
            "platform": "event",
            "name": "Alert",
            "state_topic": topics / "alert",
            "event_types": list(AlertKind),
            "value_template": "{{ dict(value_json, event_type=value_json.kind) | to_json }}",
        },
    }
    return _device(topics, ANYONE, topics.title, dict(fields) | buttons | others | _figures(topics, ANYONE))


def mobility_device(topics: Topics, whose: str, name: str) -> str:
    """One person's figures. Their name is only ever the device's, which is no template."""
    return _device(topics, whose, f"{topics.title} {name}", _figures(topics, whose))


def _figures(topics: Topics, whose: str) -> dict[str, Entity]:
    return {
        field: {
            "platform": "sensor",
            "name": name,
            "state_topic": topics.mobility(whose, kind),
            "value_template": f"{{{{ value_json.{field} }}}}",
            "unit_of_measurement": unit,
            "device_class": device_class,
            "state_class": "measurement",  # which gives it long-term statistics
            "suggested_display_precision": 2 if device_class else 0,
        }
        for kind, figures in FIGURES.items()
        for field, (name, unit, device_class) in figures.items()
    }


def _alive(topics: Topics) -> list[dict[str, str]]:
    return [{"topic": topics / "availability"}, {"topic": topics / "pulse"}]


def _device(topics: Topics, whose: str, name: str, entities: dict[str, Entity]) -> str:
    device = topics.device(whose)
    return json.dumps(
        {
            "device": {"identifiers": [device], "name": name, "model": "kinect_monitor"},
            "origin": {"name": "kinect_monitor"},
            "qos": 1,
            "availability": _alive(topics),
            "availability_mode": "all",
            "components": {
                key: entity | {"unique_id": f"{device}_{key}"} for key, entity in entities.items()
            },
        }
    )
