"""Times for drivers that stamp only some of their messages."""

from skeleton_core.wire.messages import Message, time_of

MAX_REPEAT = 1.0  # seconds; a stamp that stays the same for longer has frozen


class Stamper:
    """A message with no stamp, or a frozen one, is timed by arrival, on the clock of the last good one."""

    def __init__(self, *, start_at_zero: bool = False) -> None:
        self._good: tuple[float, float] | None = None if start_at_zero else (0.0, 0.0)  # stamp and arrival

    def time(self, message: Message | None, arrival: float) -> float:
        time = 0.0 if message is None else time_of(message)
        if self._good is None or time not in (0, self._good[0]):
            self._good = time, arrival
        elif not time or arrival - self._good[1] > MAX_REPEAT:
            time = self._good[0] + arrival - self._good[1]
        return time
