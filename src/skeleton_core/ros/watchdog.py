"""Ends a process that hangs, so that launch or systemd starts it again.

The watcher is a process of its own, which runs this file: a thread would freeze with the rest.
"""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TICK = 0.5  # seconds
DOWNLOAD_SECONDS = 900.0  # for work that may have to fetch the tracker's weights


class Watchdog:
    """Does nothing until it is started."""

    def __init__(self) -> None:
        self._watcher: subprocess.Popen[bytes] | None = None
        self._patience = self._fed_at = 0.0

    def start(self, patience: float) -> None:
        """After the first `feed`, `patience` seconds without another end this process."""
        self._patience = patience
        self._watcher = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(os.getpid())], stdin=subprocess.PIPE, bufsize=0
        )
        self._allow(DOWNLOAD_SECONDS)

    def stop(self) -> None:
        if self._watcher:
            self._watcher.communicate()
            self._watcher = None

    def feed(self) -> None:
        if self._watcher and time.monotonic() - self._fed_at > TICK:
            self._fed_at = time.monotonic()
            self._allow(self._patience)

    @contextmanager
    def downloading(self) -> Iterator[None]:
        self._allow(DOWNLOAD_SECONDS)
        try:
            yield
        finally:
            self._allow(self._patience)

    def _allow(self, seconds: float) -> None:
        if self._watcher and self._watcher.stdin:
            with suppress(BrokenPipeError):  # the node matters more than its watcher
                self._watcher.stdin.write(b"%f\n" % seconds)


def _watch(pid: int) -> None:
    """Counts ticks, not the clock, so that a suspended computer or Ctrl-Z is no hang."""
    allowed, silent = DOWNLOAD_SECONDS, 0.0
    while silent <= allowed:
        silent += TICK
        if select.select([sys.stdin], [], [], TICK)[0]:
            if not (lines := os.read(sys.stdin.fileno(), 2**16).split()):
                return
            allowed, silent = float(lines[-1]), 0.0
    os.kill(pid, signal.SIGKILL)
    print(f"The node has not answered for {allowed:g} s, and was ended.", file=sys.stderr)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches us too, and the node may hang as it stops
    _watch(int(sys.argv[1]))
