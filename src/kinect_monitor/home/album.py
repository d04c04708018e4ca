"""The last few seconds of frames, and the picture of the last fall."""

import time
from collections import deque

from kinect_monitor.home.payloads import REPLAY_MARK, local_time
from kinect_monitor.home.picture import MOMENTS, draw_fall
from posture_reliability.alerts.journal import Entry
from skeleton_core.alert_kinds import AlertKind, Severity
from skeleton_core.block import Block

FRAMES = 100  # ten seconds of them


class Album:
    """A fall is drawn at once, for the first notification, and again when its aftermath has been seen."""

    def __init__(self) -> None:
        self.frames: deque[Block] = deque(maxlen=FRAMES)
        self._fall: Entry | None = None
        self._due: list[float] = []

    def notice(self, entry: Entry) -> None:
        alert, last = entry.alert, self._fall and self._fall.alert
        if alert.reason or not (alert.kind.concerns_person and alert.severity == Severity.CRITICAL):
            return
        # Staying down after a fall, or hearing of it again, must not replace the picture of the fall itself.
        follows = last and alert.kind != AlertKind.FALL and abs(alert.start - last.raised) < MOMENTS[-1] + 3
        if not (follows or (last and alert.id == last.id)):
            now = time.monotonic()
            self._fall, self._due = entry, [now, now + MOMENTS[-1] + 0.3]

    def new_picture(self, now: float) -> bytes | None:
        if not (self._fall and self._due and now >= self._due[0]):
            return None
        self._due.pop(0)
        alert, when = self._fall.alert, local_time(self._fall.time)
        title = f"{REPLAY_MARK * bool(self._fall.replay)}{alert.kind.label}, {when:%a %d %b %H:%M:%S}"
        return draw_fall(self.frames, alert, title)
