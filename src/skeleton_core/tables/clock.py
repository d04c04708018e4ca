"""Seconds from whatever a skeleton CSV counts: seconds, frames, milliseconds, ticks or nothing."""

import logging
import math
from pathlib import Path

import numpy as np

from skeleton_core.arrays import Floats, Ints
from skeleton_core.errors import InputError
from skeleton_core.tables.cells import Cells
from skeleton_core.tables.columns import Columns

_PER_SECOND = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e3, "us": 1e6, "μs": 1e6, "ticks": 1e7, "ns": 1e9}
_KINECT_TICK_STEPS = (2.6e5, 2.5e6)  # 100 ns ticks at 4 to 38 Hz, which no other unit resembles
_MAX_FRAME_NUMBER_STEP = 8
_ENOUGH_STEPS = 10  # with fewer, a column called time is taken at its word

_log = logging.getLogger(__name__)


class Clock:
    """Gives one file's rows their seconds, finding the unit from the first rows if nothing names it."""

    def __init__(self, path: Path, columns: Columns, rate: float) -> None:
        self._path, self._columns, self._rate = path, columns, rate
        self._per_second = _PER_SECOND.get(columns.time_unit)
        self._rows_read = 0
        self._last = -math.inf
        self._warned = False

    def seconds(self, cells: Cells, bodies: Ints) -> Floats:
        """The time of each row in the next part of the file."""
        if self._columns.time is None:
            return self._count_rows(cells, bodies)
        if not (known := np.isfinite(cells.times)).all():
            line = cells.lines[known.argmin()]
            raise InputError(f"{self._path}, line {line}: the row has no time; fill it in or remove the row.")
        self._check_order(cells)
        self._per_second = self._per_second or self._find_unit(cells)
        return cells.times / self._per_second

    def _count_rows(self, cells: Cells, bodies: Ints) -> Floats:
        if np.count_nonzero(np.diff(bodies)) > len(bodies) / 2:
            raise InputError(f"{self._path} has several bodies and no times; add a column called time.")
        if not self._rate:
            raise InputError(f"{self._path} has no times; give its frames per second, as in --rate 30.")
        self._rows_read += len(cells.lines)
        return np.arange(self._rows_read - len(cells.lines), self._rows_read) / self._rate

    def _find_unit(self, cells: Cells) -> float:
        steps = np.diff(cells.times)
        steps = steps[steps > 0]
        step = float(np.median(steps)) if len(steps) else 0.0
        whole = not (cells.times % 1).any()
        if self._columns.time_unit != "frames":
            too_few = self._columns.has_header and len(steps) < _ENOUGH_STEPS and not self._rate
            if too_few or step < (1 if whole else 2):
                return 1.0
        if self._rate:
            if self._columns.time_unit == "frames" or (whole and step < _MAX_FRAME_NUMBER_STEP):
                return self._rate
            for unit in _PER_SECOND.values():
                if 1 / 3 < step / unit * self._rate < 3:
                    return unit
            if step <= self._rate:
                return self._rate
        elif not self._columns.has_header and _KINECT_TICK_STEPS[0] < step < _KINECT_TICK_STEPS[1]:
            return _PER_SECOND["ticks"]
        raise InputError(
            f"{self._path}, line {cells.lines[0]}: the times rise by {step:g} a frame, so they are hardly "
            "seconds; give the true frames per second, as in --rate 30, or head the column 'time (ms)' or "
            "'time (s)'."
        )

    def _check_order(self, cells: Cells) -> None:
        """A rare step back is a clock that was set. Any other order would break every time window."""
        steps = np.diff(cells.times, prepend=self._last)
        backward = np.flatnonzero(steps < 0).tolist()
        for row in backward:
            where = f"{self._path}, line {cells.lines[row]}: the time goes back"
            if len(backward) > max(2, np.count_nonzero(steps) / 10):
                raise InputError(f"{where}, as it does on many rows; sort the rows by time, earliest first.")
            if not self._warned:
                _log.warning("%s, which is read as a fault of the clock.", where)
                self._warned = True
        self._last = cells.times[-1]
