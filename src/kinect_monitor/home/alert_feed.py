"""One camera's alerts that the broker has yet to get, and those that nobody has acknowledged."""

import time
from collections import deque
from collections.abc import Callable, Collection

from posture_reliability.alerts.journal import Entry, Journal, entries_after
from skeleton_core.alert_kinds import Reason, Severity, kind_named
from skeleton_core.results import Alert
from skeleton_core.wire.alerts import NO_BODY
from skeleton_core.wire.messages import Message, time_of

FIRST_LOOK_BACK = 60.0  # seconds of history that a broker gets the first time, as nodes start in any order
MEMORY = 1000  # changes


class AlertFeed:
    """Follows the journal from a bookmark. The topics stand in for whatever the journal has missed."""

    def __init__(
        self, journal: Journal, broker: str, camera: str, replay: str, on_new: Callable[[Entry], None]
    ) -> None:
        self.unsent: deque[tuple[int, Entry]] = deque()  # each with its row in the journal, or 0
        self._waiting: dict[str, tuple[int, Entry]] = {}
        self._journal, self._camera, self._replay, self._on_new = journal, camera, replay, on_new
        self._reader, self._started = f"{broker} {camera}", time.time()
        self._read: int | None = None  # the last row
        self._bookmark = (0, 0)  # as stored: the rows up to which all is sent, and all is acknowledged
        self._unheard: deque[tuple[str, str]] = deque(maxlen=MEMORY)  # taken, and yet to come on the topic
        self._known: deque[str] = deque(maxlen=MEMORY)

    @property
    def waiting(self) -> list[Entry]:
        """The latest change of each critical alert that nobody has acknowledged, even if it is over."""
        return [entry for _, entry in self._waiting.values()]

    def read_journal(self) -> None:
        with self._journal.transaction() as store:
            (last,) = store.execute("SELECT coalesce(max(rowid), 0) FROM entries").fetchone()
            if self._read is None or last < self._read:  # or else the journal has been begun anew
                query = "SELECT coalesce(min(rowid) - 1, ?) FROM entries WHERE time > ?"
                (first,) = store.execute(query, [last, self._started - FIRST_LOOK_BACK]).fetchone()
                store.execute(
                    "INSERT OR IGNORE INTO bookmarks VALUES (?, ?, ?)", [self._reader, first, first]
                )
                query = "SELECT sent, acknowledged FROM bookmarks WHERE reader = ?"
                self._bookmark = store.execute(query, [self._reader]).fetchone()
                self._read = min(self._bookmark)
            entries = entries_after(store, self._read, self._camera)
        self._read = last
        for row, entry in entries:
            if entry.replay and not self._replay and entry.time < self._started:
                continue  # somebody tried a recording while the camera was off
            self._unheard.append((entry.alert.id, entry.alert.state))
            self._take(row, entry, send=row > self._bookmark[0], wait=row > self._bookmark[1])

    def hear(self, alert: Alert) -> None:
        """A change from the topic. Read the journal first, which is written before the topic."""
        if (alert.id, alert.state) in self._unheard:
            self._unheard.remove((alert.id, alert.state))
        else:
            self._take(0, Entry(time.time(), self._camera, self._replay, alert))

    def is_new(self, alert: Alert) -> bool:
        return alert.id not in self._known

    def find_open(self, alert: Alert) -> None:
        """An open alert whose raising may have been missed."""
        if self.is_new(alert):
            self.hear(alert)
            self._unheard.append((alert.id, alert.state))

    def acknowledge(self, but: Collection[str]) -> None:
        """The open ones wait on, until their node says that it has cleared them."""
        self._waiting = {alert_id: one for alert_id, one in self._waiting.items() if alert_id in but}

    def save_bookmark(self) -> None:
        if (read := self._read) is None:
            return
        sent, acknowledged = (
            min((row - 1 for row, _ in pending if 0 < row <= read), default=read)
            for pending in (self.unsent, self._waiting.values())
        )
        if (sent, acknowledged) != self._bookmark:
            with self._journal.transaction() as store:
                store.execute("REPLACE INTO bookmarks VALUES (?, ?, ?)", [self._reader, sent, acknowledged])
            self._bookmark = sent, acknowledged

    def _take(self, row: int, entry: Entry, *, send: bool = True, wait: bool = True) -> None:
        alert = entry.alert
        if send:
            self.unsent.append((row, entry))
            self._on_new(entry)
        self._known.append(alert.id)
        earlier = self._waiting.pop(alert.id, None)
        settled = alert.reason in (Reason.ACKNOWLEDGED, Reason.RESTARTED)
        if wait and alert.severity == Severity.CRITICAL and not settled and (earlier or not alert.reason):
            self._waiting[alert.id] = (earlier[0] if earlier else row), entry


def decode_alert(message: Message) -> Alert:
    kind, point = kind_named(message.kind), message.position.point
    start, raised = (stamp.sec + stamp.nanosec / 1e9 for stamp in (message.start, message.raised))
    return Alert(
        id=message.id,
        kind=kind,
        severity=kind.severity,
        body_id=None if message.body_id == NO_BODY else message.body_id,
        person=message.person or None,
        start=start,
        raised=raised,
        message=message.message,
        end=time_of(message) if message.state == "cleared" else None,
        reason=next((reason for reason in Reason if reason == message.reason), None),
        position=(point.x, point.y) if message.position.header.frame_id else None,
    )
