"""The table of alert kinds. Messages, settings, the journal and the report all read it."""

from enum import StrEnum
from typing import Self

from skeleton_core.errors import InputError


class Severity(StrEnum):
    """How urgent an alert is."""

    INFO = "info"
    WARNING = "warning"
    CRITICAL = "critical"


class AlertKind(StrEnum):
    """A row is the kind, its severity, whether it concerns a person, its label, and the report's headline."""

    FALL = "fall", "critical", True, "Fall", "A fall was detected"
    LYING = "lying", "critical", True, "On the floor", "Someone stayed on the floor"
    BAD_POSTURE = "bad_posture", "warning", True, "Bad posture", "A bad posture was held"
    STATIC_HOLD = "static_hold", "warning", True, "Static hold", "A static hold passed its limit"
    LONG_SITTING = "long_sitting", "info", True, "Long sitting", "Someone sat for too long"
    SENSOR_LOST = "sensor_lost", "warning", False, "Sensor lost", "The camera fell silent"
    SENSOR_BLIND = "sensor_blind", "warning", False, "Sensor blind", "The camera could not see"
    TEST = "test", "critical", False, "Test", "The alerts were tested"

    severity: Severity
    concerns_person: bool
    label: str
    headline: str

    def __new__(cls, name: str, severity: str, concerns_person: bool, label: str, headline: str) -> Self:
        kind = str.__new__(cls, name)
        kind._value_, kind.severity, kind.concerns_person = name, Severity(severity), concerns_person
        kind.label, kind.headline = label, headline
        return kind


def kind_named(name: str) -> AlertKind:
    for kind in AlertKind:
        if kind == name.strip().lower():
            return kind
    raise InputError(f"There is no alert kind '{name}'; choose from {', '.join(AlertKind)}.")


class Reason(StrEnum):
    """Why an alert was cleared."""

    RECOVERED = "recovered"  # seen up again
    GONE = "gone"  # depth shows the place empty
    ACKNOWLEDGED = "acknowledged"
    ENDED = "ended"  # a posture or a fault of the sensor is over
    RESTARTED = "restarted"  # a replay looped
