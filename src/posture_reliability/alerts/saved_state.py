"""Alerts as data fit for JSON, and the migration of states that earlier releases saved."""

from dataclasses import asdict, replace
from typing import Any

from posture_reliability.alerts.falls.stance import LYING_TOP, USUAL_TOP
from posture_reliability.alerts.ledger import without_name
from skeleton_core.alert_kinds import Reason, Severity, kind_named
from skeleton_core.results import Alert

STATE_VERSION = 2
ALERT_GROUPS = ("alerts", "withheld")


def alert_from(fields: dict[str, Any]) -> Alert:
    """The inverse of `asdict` and a trip through JSON."""
    alert = Alert(**fields)
    return replace(
        alert,
        kind=kind_named(alert.kind),
        severity=Severity(alert.severity),
        reason=alert.reason and Reason(alert.reason),
        position=alert.position and (alert.position[0], alert.position[1]),
    )


def migrated(state: dict[str, Any]) -> dict[str, Any]:
    if state["version"] == 1:
        state = _from_version_1(state)
    if state["version"] != STATE_VERSION:
        raise ValueError(f"version {state['version']}")
    return state


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """It counted time in stamps, and knew no place for a hold."""
    time, episodes, places = state["time"] or 0.0, [], {}
    holders: dict[int, dict[str, Any]] = {}
    for spell in state["spells"]:
        place = places[spell["fall"]] = places[spell["lying"]] = spell["x"], spell["y"]
        episodes.append(
            {
                **{name: spell[name] for name in ("body_id", "since", "seen", "lying")},
                "place": place,
                "top": LYING_TOP,
                "standing_top": USUAL_TOP,
                "seen_down": spell["seen"] - spell["since"],
                "falls": [spell["fall"]] if spell["fall"] else [],
            }
        )
    for body_id, name, hold in state["holds"]:
        holder = {"body_id": body_id, "place": None, "checked": time, "holds": {}}
        holders.setdefault(body_id, holder)["holds"][name] = hold
    return {
        "version": 2,
        "time": time,
        "stamp": time,
        "replays": state["lap"],
        "floor": None,
        "alerts": [alert | {"position": places.get(alert["id"])} for alert in state["alerts"]],
        "withheld": [],
        "watches": {
            "falls": [{"episode": episode, "others": []} for episode in episodes],
            "holds": list(holders.values()),
        },
    }


def names_in(state: dict[str, Any]) -> set[str]:
    return {fields["person"] for group in ALERT_GROUPS for fields in state[group] if fields["person"]}


def state_without_name(state: dict[str, Any], person: str) -> dict[str, Any]:
    def scrubbed(fields: dict[str, Any]) -> dict[str, Any]:
        return asdict(without_name(alert_from(fields))) if fields["person"] == person else fields

    return state | {group: list(map(scrubbed, state[group])) for group in ALERT_GROUPS}
