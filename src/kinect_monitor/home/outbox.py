"""What the broker should hold, and sending it whenever there is a connection."""

import math
from collections import deque
from collections.abc import Callable

from paho.mqtt.client import MQTTMessageInfo

from kinect_monitor.home.discovery import FIGURES, camera_device, mobility_device
from kinect_monitor.home.link import Connection
from kinect_monitor.home.topics import OFFLINE, ONLINE, Topics
from posture_reliability.alerts.journal import Entry

FIRST_PULSE, SLOWEST_PULSE = 1.0, 20.0  # seconds; new entities take a moment to subscribe
RESEND_SECONDS = 10.0
IN_FLIGHT = 20  # alerts


class Outbox:
    """Of each retained topic only the latest is kept, so that an outage builds up no queue."""

    def __init__(self, topics: Topics) -> None:
        self.retained: dict[str, str | bytes] = {topics.discovery(): camera_device(topics)}
        self._topics = topics
        self._connection: Connection | None = None
        self._sent: dict[str, str | bytes] = {}
        self._withdrawn: set[str] = set()
        self._receipts: deque[MQTTMessageInfo] = deque()  # of the first few unsent alerts
        self._sent_at, self._pulse_due, self._pulse_gap = 0.0, -math.inf, FIRST_PULSE

    @property
    def connection(self) -> Connection | None:
        return self._connection if self._connection and not self._connection.ended.is_set() else None

    def connect(self, connection: Connection) -> None:
        self._connection = connection
        self._receipts.clear()
        # A power cut that stops the broker too leaves `availability` online, and no will is ever sent. So
        # entities also need a pulse, of which the broker retains only this.
        connection.publish(self._topics / "pulse", OFFLINE, retain=True)
        self.start_over()

    def start_over(self) -> None:
        """The broker or Home Assistant may have lost all that it had."""
        self._sent, self._withdrawn, self._pulse_due, self._pulse_gap = {}, set(), -math.inf, FIRST_PULSE

    def withdraw(self, alias: str) -> None:
        """Remove a person's entities and retained messages."""
        topics = self._topics
        theirs = [topics.discovery(alias), *(topics.mobility(alias, kind) for kind in FIGURES)]
        for topic in theirs:
            self.retained.pop(topic, None)
        if (connection := self.connection) and alias not in self._withdrawn:
            self._withdrawn.add(alias)
            # Home Assistant removes only what it has discovered since it last started.
            connection.publish(theirs[0], mobility_device(topics, alias, "forgotten"))
            for topic in theirs:
                connection.publish(topic, b"", retain=True)

    def send_alerts(
        self, now: float, unsent: deque[tuple[int, Entry]], encode: Callable[[Entry], str]
    ) -> None:
        """An alert leaves `unsent` only when the broker has confirmed it."""
        if not (connection := self.connection):
            return
        while self._receipts and connection.has_delivered(self._receipts[0]):
            self._receipts.popleft()
            unsent.popleft()
        if now - self._sent_at > RESEND_SECONDS:
            self._receipts.clear()
        for index in range(len(self._receipts), min(len(unsent), IN_FLIGHT)):
            self._receipts.append(connection.publish(self._topics / "alert", encode(unsent[index][1])))
            self._sent_at = now

    def send_retained(self, now: float) -> None:
        if not (connection := self.connection):
            return
        # Availability comes last, so that it never vouches for a state from before.
        for topic, payload in (self.retained | {self._topics / "availability": ONLINE}).items():
            if self._sent.get(topic) != payload:
                connection.publish(topic, payload, retain=True)
                self._sent[topic] = payload
        if now >= self._pulse_due:
            connection.publish(self._topics / "pulse", ONLINE)
            self._pulse_due, self._pulse_gap = now + self._pulse_gap, min(2 * self._pulse_gap, SLOWEST_PULSE)
