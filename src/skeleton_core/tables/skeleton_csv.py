"""Reading and writing the skeleton CSV: one row per body and frame."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import polars as pl

from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.errors import InputError
from skeleton_core.files import replacing
from skeleton_core.joints import JOINT_NAMES
from skeleton_core.layouts import SDK_TO_OPTICAL
from skeleton_core.tables.cells import Cells, Row, even_rows, read_cells
from skeleton_core.tables.clock import Clock
from skeleton_core.tables.columns import Columns, find_columns
from skeleton_core.tables.csv_format import CsvFormat
from skeleton_core.tables.framing import BodyNumbers, Rows, group_frames
from skeleton_core.tables.ordering import is_sorted_by_body, merged_by_time
from skeleton_core.tables.plausibility import METRES_PER_UNIT, check_axes, check_joint_order, check_size
from skeleton_core.tables.text import MAX_TITLE_LINES, open_text

# Which of the file's axes, and with which sign, makes each optical axis.
_AXES = {
    "kinect": ([0, 1, 2], SDK_TO_OPTICAL),
    "optical": ([0, 1, 2], np.ones(3)),
    "nuitrack": ([0, 1, 2], np.array([1.0, -1.0, 1.0])),
    "z_up": ([1, 2, 0], SDK_TO_OPTICAL),
}
_JOINT_HEADER = [f"{joint}_{part}" for joint in JOINT_NAMES for part in ("x", "y", "z", "confidence")]
_BODIES_CHECKED = 128  # of each part of the file

_log = logging.getLogger(__name__)


def read_skeleton_csv(path: Path, format: CsvFormat = CsvFormat()) -> Iterator[Block]:  # noqa: B008
    """Stream a file as blocks of a few thousand frames, in optical axes with the floor unknown."""
    # Only numbers are read, so a title or a note may be in any encoding.
    with open_text(path, errors="replace") as file:
        head = list(islice(file, MAX_TITLE_LINES))
        columns = find_columns(path, head, format.layout)
        cells = read_cells(path, _in_time_order(path, file, head, columns), columns)
        yield from group_frames(path, _in_our_units(path, cells, columns, format))


def _in_time_order(path: Path, file: TextIO, head: list[str], columns: Columns) -> Iterator[Row]:
    time, body = columns.time, columns.body
    if time is None or body is None or not file.seekable():
        return even_rows(path, chain(head, file), columns)
    whole_lines = (line for line in chain(head, file) if line.endswith("\n"))  # a cut one would warn twice
    by_body = is_sorted_by_body(even_rows(path, whole_lines, columns), time, body)
    file.seek(0)
    rows = even_rows(path, file, columns)
    if not by_body:
        return rows
    _log.warning(
        "%s is sorted by body, and is read as one scene; separate recordings need a file each.", path
    )
    return merged_by_time(rows, time, body)


def _in_our_units(path: Path, parts: Iterable[Cells], columns: Columns, format: CsvFormat) -> Iterator[Rows]:
    layout = "" if columns.has_header else format.layout
    units = format.units or columns.length_unit or ("mm" if layout == "openni" else "m")
    axes = format.axes or "kinect"
    order, signs = _AXES[axes]
    clock, body_numbers = Clock(path, columns, format.rate), BodyNumbers(path)
    checked = False
    for cells in parts:
        positions = _without_placeholders(cells.joints[..., order]) * (signs * METRES_PER_UNIT[units])
        sample = _sample_bodies(positions)
        # Further on, a few phantom bodies prove nothing, and people may lie in any direction.
        if len(sample) >= (_BODIES_CHECKED if checked else 1):
            where = f"{path}, from line {cells.lines[0]}"
            if layout:
                check_joint_order(where, sample, layout)
            check_size(where, sample, units)
            if not checked:
                check_axes(where, sample, axes)
            checked = True
        bodies = body_numbers(cells.bodies)
        times, confidence = clock.seconds(cells, bodies), _confidence(path, cells, columns)
        yield Rows(cells.lines, Block.create(times, positions, body_ids=bodies, confidence=confidence))


def _without_placeholders(positions: Floats) -> Floats:
    """Trackers mark a lost joint with infinity, or with 0, -1 or -9999 on every axis."""
    x, y, z = positions.transpose(2, 0, 1)
    measured = (np.abs(x) < 1e12) & (np.abs(y) < 1e12) & (np.abs(z) < 1e12)
    measured &= (x != y) | (y != z) | (x != np.floor(x))
    return np.where(measured[..., None], positions, np.nan)


def _sample_bodies(positions: Floats) -> Floats:
    rows = np.flatnonzero(np.isfinite(positions[..., 0]).any(axis=1))
    return positions[rows[:: max(len(rows) // _BODIES_CHECKED, 1)]]


def _confidence(path: Path, cells: Cells, columns: Columns) -> Floats:
    stated = cells.joints[..., 3]
    # Without a header, a Kinect file that never says "tracked" (2) holds confidences rather than states.
    top = 2 if columns.states and (columns.has_header or (stated > 1).any()) else 1
    if (faulty := (stated < 0) | (stated > top * 1.001)).any():
        row, joint = np.argwhere(faulty)[0]
        raise InputError(
            f"{path}, line {cells.lines[row]}: column {columns.names[columns.joints[joint, 3]]} holds "
            f"{stated[row, joint]:g}; give a confidence from 0 to 1, or a tracking state from 0 to 2 in a "
            f"column called {JOINT_NAMES[joint]}_state."
        )
    return stated / top


def write_skeleton_csv(path: Path, blocks: Iterable[Block]) -> None:
    """Write metres in Kinect SDK axes, with every digit, so that reading gives the same blocks back."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(",".join(["time", "body_id", *_JOINT_HEADER]).encode() + b"\n")
        waiting: list[Block] = []
        for block in blocks:  # a table costs the same for one frame as for hundreds
            waiting.append(block)
            if len(waiting) == 64 or block.frame_count > 64:
                _table(Block.concatenate(waiting)).write_csv(file, include_header=False)
                waiting.clear()
        if waiting:
            _table(Block.concatenate(waiting)).write_csv(file, include_header=False)


def _table(block: Block) -> pl.DataFrame:
    joints = np.concatenate([block.positions * SDK_TO_OPTICAL, block.confidence[..., None]], axis=2)
    values = joints.astype(np.float32).reshape(block.row_count, len(_JOINT_HEADER))
    bodies = pl.DataFrame(
        {"frame": block.frame, "body_id": block.body_ids} | dict(zip(_JOINT_HEADER, values.T, strict=True)),
        nan_to_null=True,
    )
    frames = pl.DataFrame({"time": block.stamps, "frame": np.arange(block.frame_count)})
    return frames.join(bodies, on="frame", how="left", maintain_order="left_right").drop("frame")
