"""The JSON on `alert`, `state` and the mobility topics."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import datetime

from kinect_monitor.home.room import NOBODY, Room
from kinect_monitor.home.topics import Topics
from kinect_monitor.home.vigil import Health, Vigil
from posture_reliability.alerts.journal import Entry
from skeleton_core.alert_kinds import AlertKind, Reason, Severity
from skeleton_core.results import Alert
from skeleton_core.wire.messages import Message

REPLAY_MARK = "REPLAY, not a real alert: "
LONGEST_STATE = 255  # characters that Home Assistant takes
_OUTCOMES = {Reason.RECOVERED: " They have been seen up again.", Reason.GONE: " They are no longer there."}


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()


def alert_payload(topics: Topics, entry: Entry) -> str:
    return json.dumps(
        asdict(entry.alert)
        | {
            "state": entry.alert.state,
            "message": REPLAY_MARK * bool(entry.replay) + entry.alert.message,
            "camera": topics.camera,
            "time": local_time(entry.time).isoformat(timespec="milliseconds"),
            "replay": bool(entry.replay),  # and not its path, which may name somebody
        }
    )


def mobility_payload(message: Message, person: str | None, now: float, *, replay: bool) -> str:
    names = ("duration", "distance", "speed", "cadence", "stride_length")
    figures = {name: float(getattr(message, name)) for name in names}
    return json.dumps(
        {"kind": message.kind, "person": person, "seen_as": message.seen_as, "replay": replay}
        | {"time": local_time(now).isoformat(timespec="seconds")}
        | {name: round(value, 3) if math.isfinite(value) else None for name, value in figures.items()}
    )


def state_payload(
    now: float,
    vigil: Vigil,
    room: Room,
    still_open: Sequence[Alert],
    waiting: Sequence[Entry],
    names: Collection[str],
) -> str:
    """What cannot be known is null. Only the `names` are told."""
    open_kinds = {alert.kind for alert in still_open}
    health, explanation = vigil.health(now, open_kinds)
    watching = health is Health.WATCHING
    sight = room.sight if watching or health is Health.REPLAY else None
    moved = None if vigil.replay else room.last_movement
    alerts = {
        kind: kind in open_kinds or (False if watching and vigil.would_raise(kind) else None)
        for kind in AlertKind
    }
    alerts |= {kind: True for kind in AlertKind if kind.value == health.value}
    urgent = bool(waiting) or any(kind.severity == Severity.CRITICAL for kind in open_kinds)
    # A real alert is told before a test or a replay, and the latest of them first.
    ranked = sorted(waiting, key=lambda one: (not one.replay, one.alert.kind.concerns_person, one.time))[::-1]
    who = ", ".join(name for name in sight.names if name in names)[:LONGEST_STATE] if sight else ""
    return json.dumps(
        {
            "health": health,
            "problem": not watching,
            "explanation": explanation,
            "attention": urgent or (False if alerts[AlertKind.FALL] is False else None),
            "message": " ".join(map(_told, ranked[:3])),
            "replay": all(one.replay for one in waiting) if waiting else vigil.replay,
            "pictured": any(one.alert.kind.concerns_person for one in waiting),
            "alerts": alerts,
            "snoozed": bool(vigil.snoozed),
            "presence": sight and sight.people > 0,
            "people": sight and sight.people,
            "posture": sight and sight.posture,
            "in_bed": sight and sight.in_bed,
            "who": sight and (who or ("someone" if sight.people else NOBODY)),
            "last_movement": moved and local_time(moved).isoformat(),
        }
    )


def _told(entry: Entry) -> str:
    alert = entry.alert
    raised = entry.time - (0 if alert.end is None else max(alert.end - alert.raised, 0))
    outcome = _OUTCOMES.get(alert.reason, "") if alert.reason else ""
    return f"{REPLAY_MARK * bool(entry.replay)}{alert.message} ({local_time(raised):%a %H:%M}){outcome}"
