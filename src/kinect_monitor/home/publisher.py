"""Turns one camera's topics into Home Assistant's, and its buttons into requests."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Protocol

from kinect_monitor.home.album import Album
from kinect_monitor.home.alert_feed import AlertFeed, decode_alert
from kinect_monitor.home.aliases import Aliases
from kinect_monitor.home.discovery import FIGURES, Command, mobility_device
from kinect_monitor.home.outbox import Outbox
from kinect_monitor.home.payloads import alert_payload, mobility_payload, state_payload
from kinect_monitor.home.room import Room
from kinect_monitor.home.topics import ANYONE, ONLINE, REPLAYED, Topics
from kinect_monitor.home.vigil import Vigil
from posture_reliability.alerts.journal import Entry, Journal
from posture_reliability.alerts.settings import AlertSettings
from skeleton_core.alert_kinds import Severity
from skeleton_core.errors import InputError
from skeleton_core.results import Alert
from skeleton_core.silhouettes import NO_SILHOUETTES
from skeleton_core.wire.messages import Message
from skeleton_core.wire.results import decode_names
from skeleton_core.wire.silhouettes import decode_silhouettes
from skeleton_core.wire.skeletons import decode_skeletons

SNOOZE_SECONDS = 3600.0
JOURNAL_PERIOD = 1.0  # seconds


class Desk(Protocol):
    """The alerts' services. No call may wait for its answer."""

    def acknowledge(self, alert_id: str) -> None: ...
    def snooze(self, seconds: float) -> None: ...
    def test(self) -> None: ...


class Publisher:
    """`hear` takes each piece of news, and `send` follows it, or comes a few times a second without."""

    def __init__(self, topics: Topics, broker: str, replay: str, settings: AlertSettings, desk: Desk) -> None:
        self.outbox, self.journal_problem = Outbox(topics), ""
        self._topics, self._desk, journal = topics, desk, Journal()
        self._aliases, self._album, self._room = Aliases(journal), Album(), Room(settings)
        self._feed = AlertFeed(journal, broker, topics.namespace, replay, self._on_new_alert)
        self._vigil = Vigil(time.monotonic(), replay=bool(replay))
        self._open: list[Alert] = []
        self._journal_due = 0.0
        self._listeners: dict[str, Callable[[Any], None]] = {
            "connected": self.outbox.connect,
            "home_assistant": lambda status: self.outbox.start_over() if status == ONLINE else None,
            "command": self._on_command,
            "alerts": self._on_alert,
            "alerts/active": self._on_active_alerts,
            "frame": lambda messages: self._on_frame(*messages),
            "mobility": self._on_mobility,
            "paused": lambda message: setattr(self._vigil, "paused", bool(message.data)),
            "diagnostics": lambda line: self._vigil.hear_node(time.monotonic(), *line),
        }

    def hear(self, subject: str, news: Any) -> None:
        if subject in ("connected", "alerts"):  # somebody may have been forgotten a moment ago
            self._read_journal()
        with suppress(InputError):  # the other nodes report a bad message, and a lack of good ones shows
            self._listeners[subject](news)

    def send(self) -> None:
        now, outbox, topics, aliases = time.monotonic(), self.outbox, self._topics, self._aliases
        if now >= self._journal_due:
            self._read_journal()
        outbox.send_alerts(now, self._feed.unsent, lambda entry: alert_payload(topics, self._shown(entry)))
        if picture := self._album.new_picture(time.monotonic()):
            outbox.retained[topics / "picture"] = picture
        for alias in aliases.forgotten:
            outbox.withdraw(alias)
        for name, alias in aliases.of.items():
            if topics.discovery(alias) not in outbox.retained:
                outbox.retained[topics.discovery(alias)] = mobility_device(topics, alias, name)
        waiting = list(map(self._shown, self._feed.waiting))
        outbox.retained.pop(topics / "state", None)  # so that it follows the picture, which it announces
        outbox.retained[topics / "state"] = state_payload(
            now, self._vigil, self._room, self._open, waiting, aliases.of
        )
        outbox.send_retained(now)
        if now >= self._journal_due:
            self._journal_due = now + JOURNAL_PERIOD
            self.save()

    def save(self) -> None:
        with self._without_journal():
            self._feed.save_bookmark()

    @contextmanager
    def _without_journal(self) -> Iterator[None]:
        """Alerts go out even if it fails."""
        try:
            yield
        except InputError as error:
            self.journal_problem = str(error)

    def _read_journal(self) -> None:
        with self._without_journal():
            self._aliases.refresh()
            self._feed.read_journal()
            self.journal_problem = ""

    def _admit(self, name: str | None) -> None:
        if not self.journal_problem:
            with self._without_journal():
                self._aliases.admit(name)

    def _shown(self, entry: Entry) -> Entry:
        return entry._replace(alert=self._aliases.shown(entry.alert))

    def _on_new_alert(self, entry: Entry) -> None:
        self._admit(entry.alert.person)
        self._album.notice(entry)
        if entry.alert.reason:
            self._open = [alert for alert in self._open if alert.id != entry.alert.id]

    def _on_alert(self, message: Message) -> None:
        self._feed.hear(decode_alert(message))

    def _on_active_alerts(self, message: Message) -> None:
        self._open = list(map(decode_alert, message.alerts))
        self._vigil.hear_alerts(time.monotonic())
        if any(map(self._feed.is_new, self._open)):
            self._read_journal()
        for alert in self._open:
            self._feed.find_open(alert)

    def _on_frame(self, skeletons: Message, silhouettes: Message | None, identities: Message | None) -> None:
        seen = decode_silhouettes(silhouettes) if silhouettes else NO_SILHOUETTES
        frame, now = replace(decode_skeletons(skeletons).block, silhouettes=[seen]), time.monotonic()
        names = decode_names(identities) if identities else {}
        for name in names.values():
            self._admit(name)
        self._vigil.see(now, seen, floor_known=bool(frame.floor_known[0]))
        self._room.see(now, frame, names)
        self._album.frames.append(frame)

    def _on_mobility(self, message: Message) -> None:
        if message.kind not in FIGURES:
            return
        topics, retained, replay = self._topics, self.outbox.retained, self._vigil.replay
        subjects: dict[str, str | None] = {ANYONE: None}
        if replay:  # a recording must not enter anybody's history
            subjects, retained[topics.discovery(REPLAYED)] = (
                {REPLAYED: None},
                mobility_device(topics, REPLAYED, REPLAYED),
            )
        else:
            self._admit(message.person)
            if alias := self._aliases.of.get(message.person):
                subjects[alias] = message.person
        for whose, name in subjects.items():
            retained[topics.mobility(whose, message.kind)] = mobility_payload(
                message, name, time.time(), replay=replay
            )

    def _on_command(self, command: str) -> None:
        if command == Command.ACKNOWLEDGE:
            self._feed.acknowledge(but=[alert.id for alert in self._open])
            for alert in self._open:
                if alert.severity == Severity.CRITICAL:
                    self._desk.acknowledge(alert.id)
        elif command in (Command.SNOOZE, Command.END_SNOOZE):
            self._desk.snooze(SNOOZE_SECONDS if command == Command.SNOOZE else 0.0)
        elif command == Command.TEST:
            self._desk.test()
