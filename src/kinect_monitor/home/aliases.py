"""The names that may be published. Topics hold a random alias in place of each."""

import secrets
import time

from posture_reliability.alerts.journal import Journal
from posture_reliability.alerts.ledger import without_name
from skeleton_core.results import Alert

STILL_NAMED = 5.0  # seconds after `forget` in which the other nodes may go on using a name


class Aliases:
    """They are in the journal, where `forget` blanks the name. The alias stays, to say what to remove."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.of: dict[str, str] = {}  # by name
        self.forgotten: list[str] = []

    def refresh(self) -> None:
        with self._journal.transaction() as store:
            rows = store.execute("SELECT name, alias FROM aliases WHERE alias IS NOT NULL").fetchall()
        self.of = {name: alias for name, alias in rows if name}
        self.forgotten = [alias for name, alias in rows if not name]

    def admit(self, name: str | None) -> None:
        """For a name that has just been heard, and never for a remembered one."""
        if not name or name in self.of:
            return
        with self._journal.transaction() as store:
            lately = "SELECT 1 FROM aliases WHERE abs(forgotten - ?) < ?"
            if not store.execute(lately, [time.time(), STILL_NAMED]).fetchone():
                store.execute(
                    "INSERT OR IGNORE INTO aliases VALUES (?, ?, NULL)", [secrets.token_hex(6), name]
                )
        self.refresh()

    def shown(self, alert: Alert) -> Alert:
        return alert if alert.person in self.of else without_name(alert)
