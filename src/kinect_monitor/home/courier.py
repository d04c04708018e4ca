"""The thread that publishes, so that neither the broker nor the disk ever delays a frame."""

import queue
import threading
import time
from contextlib import suppress
from typing import Any

from kinect_monitor.home.broker import Broker
from kinect_monitor.home.link import Link
from kinect_monitor.home.publisher import Desk, Publisher
from kinect_monitor.home.topics import Topics
from posture_reliability.alerts.settings import AlertSettings

TICK = 0.2  # seconds
STALLED = 10.0  # seconds without a round


class Courier:
    """Connects when it is made. `replay` names the recording that is played, if any."""

    def __init__(
        self, broker: Broker, namespace: str, replay: str, settings: AlertSettings, desk: Desk
    ) -> None:
        topics = Topics(namespace)
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._publisher = Publisher(topics, broker.address, replay, settings, desk)
        self._stopping, self._worked_at = threading.Event(), time.monotonic()
        self._link = Link(broker, topics, self.tell)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def working(self) -> bool:
        """If not, close it: its connection would go on vouching for an old state."""
        return self._thread.is_alive() and time.monotonic() - self._worked_at < STALLED

    @property
    def problems(self) -> list[str]:
        publisher = self._publisher
        return list(
            filter(None, [self._link.problem(publisher.outbox.connection), publisher.journal_problem])
        )

    def tell(self, subject: str, news: Any) -> None:
        """From any thread. It never waits."""
        self._inbox.put((subject, news))

    def close(self) -> None:
        self._stopping.set()
        self._thread.join(2 * TICK)
        self._link.close()

    def _run(self) -> None:
        while not self._stopping.is_set():
            with suppress(queue.Empty):
                self._publisher.hear(*self._inbox.get(timeout=TICK))
            for _ in range(self._inbox.qsize()):
                self._publisher.hear(*self._inbox.get())
            self._publisher.send()
            self._worked_at = time.monotonic()
        self._publisher.save()
