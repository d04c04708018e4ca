"""Playing a recording, at its own pace or at that of the slowest node."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from kinect_bridge.perception import Perception
from kinect_bridge.recording import read_frames
from kinect_bridge.settings import BridgeSettings
from skeleton_core.errors import InputError
from skeleton_core.ros.bus import LOSSLESS, Outlet, subscribe
from skeleton_core.ros.nodes import QUIET, SuiteNode
from skeleton_core.wire.messages import Message, time_of
from skeleton_core.wire.skeletons import Frame

DOWNSTREAM_NODES = 3
MAX_WAIT = 5.0  # seconds to wait for them
LINGER = 0.5  # seconds for subscribers to read the last frame
ANSWERS = ("postures", "identities")  # a lossless replay waits for both, which in turn wait for reliability


class Replay:
    """Reads and waits on a thread of its own, and publishes on the executor's."""

    def __init__(
        self,
        node: SuiteNode,
        path: Path,
        settings: BridgeSettings,
        skeletons: Outlet,
        publish: Callable[[Frame], None],
    ) -> None:
        self.finished = False
        self._node, self._path, self._settings = node, path, settings
        self._skeletons, self._publish = skeletons, publish
        self._stopped, self._done = threading.Event(), threading.Event()
        self._playing = threading.Event()
        self._playing.set()
        self._awaited: set[str] = set()
        self._sent_time, self._sent_at = 0.0, time.monotonic()
        self.perception = Perception(settings)
        self._frames = self._read()
        self._first = next(self._frames)  # a bad file fails here, at start-up
        for topic in ANSWERS if node.streams.lossless else ():
            subscribe(node, topic, partial(self._on_answer, topic), LOSSLESS)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._done.set()
        self._playing.set()
        self._thread.join()

    def pause(self, paused: bool) -> None:
        (self._playing.clear if paused else self._playing.set)()

    @property
    def flowing(self) -> bool:
        return not self.warnings()

    def warnings(self) -> list[str]:
        if self._awaited and time.monotonic() - self._sent_at > QUIET:
            return [f"The lossless replay waits for {' and '.join(sorted(self._awaited))}; start every node."]
        return []

    def _read(self) -> Iterator[Frame]:
        """Every frame, with the last of each pass marked."""
        while True:
            previous = None
            for frame in read_frames(self._path, self.perception):
                if previous:
                    yield previous
                previous = frame
            if previous is None:
                raise InputError(f"{self._path} holds no frames; check that it is the right file.")
            yield replace(previous, ends_recording=True)
            if not self._settings.loop:
                return
            self.perception = Perception(self.perception.settings)

    def _run(self) -> None:
        deadline = time.monotonic() + MAX_WAIT
        while self._node.executor is None or not self._has_audience(deadline):
            if self._stopped.wait(0.05):
                return
        try:
            self._play()
        except Exception as error:  # raised again on the executor's thread, where it ends the process
            self._node.executor.create_task(_raise, error)

    def _has_audience(self, deadline: float) -> bool:
        expected = DOWNSTREAM_NODES if time.monotonic() < deadline else 0
        return self._skeletons.subscriber_count >= max(expected, self._settings.await_subscribers)

    def _play(self) -> None:
        due, previous = time.monotonic() + self._settings.start_delay, self._first.block.times[0]
        for frame in itertools.chain([self._first], self._frames):
            step = 0 if np.any(frame.block.restarts) else max(frame.block.times[0] - previous, 0)
            previous = frame.block.times[0]
            # Time lost to a slow frame is not made up in a burst, which would overflow the queues.
            due = max(due + step / self._settings.rate, time.monotonic() - 0.05)
            self._done.clear()
            self._playing.wait()
            if self._stopped.wait(due - time.monotonic()):
                return
            self._node.executor.create_task(self._send, frame)
            self._done.wait()
        if not self._stopped.wait(LINGER):
            self._node.get_logger().info(f"The replay of {self._path} has ended.")
            self.finished = True

    def _send(self, frame: Frame) -> None:
        self._sent_time, self._sent_at = frame.stamp, time.monotonic()
        self._publish(frame)
        if self._node.streams.lossless:
            self._awaited = set(ANSWERS)
        else:
            self._done.set()

    def _on_answer(self, topic: str, message: Message) -> None:
        if topic in self._awaited and abs(time_of(message) - self._sent_time) < 1e-6:
            self._awaited.remove(topic)
            if not self._awaited:
                self._done.set()


def _raise(error: Exception) -> None:
    raise error
