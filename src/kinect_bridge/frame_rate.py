"""Whether frames are lost between a driver and the tracker, and why."""

from skeleton_core.ros.transport import advice_on_lost_images

WINDOW = 3.0  # seconds over which rates are taken
ENOUGH = 0.8  # of the driver's frames
LOWEST_RATE = 9.0  # frames a second, under which more falls are missed and gait is not recognised
BUSY = 0.6  # of the time; the rest goes to receiving, and to other nodes of the process
RESTART = 2.0  # seconds without a frame, which are an outage and no rate


class FrameRate:
    """Compares the frames that were used with those that the driver sent."""

    def __init__(self) -> None:
        self._began = self._ended = -RESTART
        self._used = self._sent_before = 0
        self._busy = 0.0
        self._warning = ""

    def count(self, began: float, ended: float, sent: int) -> None:
        """One frame, with the times of the work on it. `sent` counts all so far, or is 0 if unknown."""
        interrupted, seconds = ended - self._ended >= RESTART, ended - self._began
        self._ended, self._used, self._busy = ended, self._used + 1, self._busy + ended - began
        if interrupted or seconds >= WINDOW:
            if not interrupted:
                rates = self._used / seconds, (sent - self._sent_before) / seconds
                self._warning = _warning(*rates, busy=self._busy / seconds)
            self._began, self._used, self._sent_before, self._busy = ended, 0, sent, 0.0

    def warnings(self) -> list[str]:
        return [self._warning] if self._warning else []


def _warning(used: float, sent: float, busy: float) -> str:
    if used >= max(ENOUGH * sent, LOWEST_RATE):
        return ""
    share = f"{used:.0f} of {sent:.0f}" if sent > used else f"{used:.0f}"
    if busy > BUSY:
        return (
            f"Only {share} frames a second are used, since this computer is too slow; lower the resolution."
        )
    if used < ENOUGH * sent:
        return (
            f"Only {share} frames a second arrive whole; {advice_on_lost_images()}, "
            "and give colour and depth the same rate."
        )
    return (
        f"Only {used:.0f} frames a second come from the driver, so more falls are missed; set it to 15 or 30."
    )
