"""The private store of alerts: a journal of every change, and what each node needs after a restart."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from typing import Any, NamedTuple

from platformdirs import user_state_path

from posture_reliability.alerts.ledger import without_name
from posture_reliability.alerts.saved_state import alert_from, migrated, names_in, state_without_name
from skeleton_core.errors import InputError
from skeleton_core.results import Alert

MAX_ENTRIES = 20_000  # of cameras, and as many again of replays, which so never push a real one out
LOCK_SECONDS = 1.0  # the longest that a node waits for another process

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS entries (time REAL, camera TEXT, replay TEXT, alert TEXT);
CREATE INDEX IF NOT EXISTS entries_by_origin ON entries (replay != '');
CREATE TABLE IF NOT EXISTS states (stream TEXT PRIMARY KEY, state TEXT);
CREATE TABLE IF NOT EXISTS bookmarks (reader TEXT PRIMARY KEY, sent INTEGER, acknowledged INTEGER);
CREATE TABLE IF NOT EXISTS aliases (alias TEXT, name TEXT UNIQUE, forgotten REAL);
"""


class Entry(NamedTuple):
    """One change of an alert."""

    time: float  # seconds since 1970 by this computer's clock
    camera: str
    replay: str  # the recording that was played; empty for a live camera
    alert: Alert


class Stream(NamedTuple):
    """Whose alerts they are. No camera or replay inherits another's."""

    domain: int
    node: str  # its full name
    replay: str

    @property
    def camera(self) -> str:
        return self.node.rpartition("/")[0] or "/"

    @property
    def key(self) -> str:
        return hashlib.sha256(ascii(f"{self.domain} {self.node} {self.replay}").encode()).hexdigest()[:16]


class Journal:
    """An SQLite file in the user's state folder, which any number of processes may use at once."""

    def __init__(self) -> None:
        self.path = user_state_path("kinect-monitor") / "alerts.sqlite3"

    def entries(self, since: float = 0.0) -> list[Entry]:
        if not self.path.exists():
            return []
        with self.transaction() as store:
            rows = store.execute("SELECT * FROM entries WHERE time >= ? ORDER BY rowid", [since]).fetchall()
        return [_entry(*row) for row in rows]

    def forget(self, person: str) -> int:
        """Take a name off every entry and open alert. Returns how many of them had it."""
        if not self.path.parent.exists():
            return 0
        with self.transaction() as store:
            query = "SELECT rowid, alert FROM entries WHERE json_extract(alert, '$.person') = ?"
            entries = store.execute(query, [person]).fetchall()
            for row, fields in entries:
                nameless = asdict(without_name(alert_from(json.loads(fields))))
                store.execute("UPDATE entries SET alert = ? WHERE rowid = ?", [json.dumps(nameless), row])
            states = {key: json.loads(state) for key, state in store.execute("SELECT * FROM states")}
            named = {key: state for key, state in states.items() if person in names_in(state)}
            for key, state in named.items():
                write_state(store, key, state_without_name(state, person))
            # An alias without a name tells the MQTT node, whenever it next runs, what to take off the broker.
            store.execute("UPDATE aliases SET name = NULL WHERE name = ?", [person])
            store.execute("INSERT INTO aliases (forgotten) VALUES (?)", [time.time()])
        return len(entries) + len(named)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk afterwards, or none."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(sqlite3.connect(self.path, timeout=LOCK_SECONDS)) as store:
                store.executescript(_SCHEMA)
                self._take_in_first_format(store)
                with store:
                    store.execute("BEGIN IMMEDIATE")
                    yield store
        except (OSError, sqlite3.OperationalError) as error:
            raise InputError(
                f"Alerts cannot be kept in {self.path} ({error}); free some space, or set XDG_STATE_HOME "
                "to a folder that can be written."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} is damaged ({error}); move it away to begin a new one.") from error

    def _take_in_first_format(self, store: sqlite3.Connection) -> None:
        """Version 1 kept each stream's open alerts in a file of its own. One that is no JSON stays there."""
        for path in self.path.parent.glob("alerts-*.json"):
            with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
                with store:
                    write_state(
                        store, path.stem.removeprefix("alerts-"), migrated(json.loads(path.read_bytes()))
                    )
                path.unlink()


def entries_after(store: sqlite3.Connection, row: int, camera: str) -> list[tuple[int, Entry]]:
    """Each with its own row."""
    query = "SELECT rowid, * FROM entries WHERE rowid > ? AND camera = ? ORDER BY rowid"
    return [(found, _entry(*fields)) for found, *fields in store.execute(query, [row, camera])]


def _entry(when: float, camera: str, replay: str, alert: str) -> Entry:
    return Entry(when, camera, replay, alert_from(json.loads(alert)))


def read_state(store: sqlite3.Connection, key: str) -> dict[str, Any] | None:
    row = store.execute("SELECT state FROM states WHERE stream = ?", [key]).fetchone()
    return json.loads(row[0]) if row else None


def write_state(store: sqlite3.Connection, key: str, state: dict[str, Any] | None) -> None:
    if state:
        store.execute("REPLACE INTO states VALUES (?, ?)", [key, json.dumps(state)])
    else:
        store.execute("DELETE FROM states WHERE stream = ?", [key])


def append(store: sqlite3.Connection, stream: Stream, changes: Sequence[Alert]) -> None:
    replay = stream.replay.encode(errors="replace").decode()  # a path need not be valid text
    rows = [(time.time(), stream.camera, replay, json.dumps(asdict(alert))) for alert in changes]
    store.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
    oldest = "SELECT rowid FROM entries WHERE (replay != '') = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    if changes:
        store.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})", [bool(replay), MAX_ENTRIES])
