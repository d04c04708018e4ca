"""Keeps one monitor's alerts in the journal, so that they survive a restart of the node."""

import logging
from collections.abc import Sequence

from posture_reliability.alerts.journal import Journal, Stream, append, read_state, write_state
from posture_reliability.alerts.ledger import without_name
from posture_reliability.alerts.monitor import AlertMonitor
from posture_reliability.alerts.saved_state import names_in
from skeleton_core.errors import InputError
from skeleton_core.results import Alert

_log = logging.getLogger(__name__)


class AlertKeeper:
    """Restores the monitor when it is made."""

    def __init__(self, monitor: AlertMonitor, stream: Stream) -> None:
        self._monitor, self._stream, self._journal = monitor, stream, Journal()
        self._names: set[str] = set()  # in the state that was last stored
        self._stored = False
        try:
            with self._journal.transaction() as store:
                state = read_state(store, stream.key)
            if state:
                monitor.restore(state)
                self._names, self._stored = names_in(state), True
        except InputError as error:  # watching without them beats not watching
            _log.warning("The alerts that were open are lost: %s", error)

    def keep(self, changes: Sequence[Alert], *, resumable: bool = True) -> list[Alert]:
        """Store the changes and the open alerts. Returns the changes, less any forgotten name."""
        changes, monitor = list(changes), self._monitor
        if not (changes or self._stored or monitor.has_alerts):
            return changes
        with self._journal.transaction() as store:
            stored = read_state(store, self._stream.key)
            for person in self._names - names_in(stored) if stored else ():  # `forget` has been there
                monitor.forget(person)
                changes = [without_name(alert) if alert.person == person else alert for alert in changes]
            state = monitor.save() if resumable and monitor.has_alerts else None
            write_state(store, self._stream.key, state)
            append(store, self._stream, changes)
        self._names, self._stored = names_in(state) if state else set(), bool(state)
        return changes
