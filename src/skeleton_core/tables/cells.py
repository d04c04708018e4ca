"""The lines of a skeleton CSV as numbers, a few thousand rows at a time."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from skeleton_core.arrays import Floats, Ints
from skeleton_core.errors import InputError
from skeleton_core.layouts import ABSENT
from skeleton_core.tables.columns import Columns
from skeleton_core.tables.text import NO_VALUE, SPACES, is_comment, split_row

ROWS_AT_ONCE = 4096
_MARK = "\x1f"  # ASCII's unit separator stands in for the file's own, so that no cell needs quotes

Row = tuple[int, str]  # its line in the file, and its cells joined by the mark

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cells:
    """Consecutive rows of a file, parsed but still in its own units and axes."""

    lines: Ints  # (R,) each row's line in the file
    times: Floats  # (R,) in the file's unit; NaN without a time column
    bodies: list[str]  # (R,) as written; empty without a body column
    joints: Floats  # (R, J, 4) x, y, z and confidence as written; NaN where there is none


def read_cells(path: Path, rows: Iterator[Row], columns: Columns) -> Iterator[Cells]:
    while chunk := list(islice(rows, ROWS_AT_ONCE)):
        numbers, texts = zip(*chunk, strict=True)
        yield _parse(path, np.array(numbers), "\n".join(texts).encode(), columns)


def cell_of(row: Row, column: int) -> str:
    return row[1].split(_MARK, column + 1)[column]


def even_rows(path: Path, lines: Iterable[str], columns: Columns) -> Iterator[Row]:
    """Each row of data, as exactly one cell per column."""
    first, separator, _ = columns.first_row
    width = len(columns.names)
    numbered = islice(enumerate(lines, 1), first - 1, None)
    header = next(numbered, (first, ""))[1] if columns.has_header else None
    # A writer may leave out the empty cells at a row's end, but never a part of a joint.
    inside_joints = set(columns.joints[:, 1:].ravel().tolist())
    for number, line in numbered:
        if '"' in line:
            row = _MARK.join(split_row(line, separator, numbered)).replace("\n", " ")
        elif separator == SPACES:
            row = _MARK.join(line.split())
        else:
            row = line.rstrip("\n").replace(separator, _MARK)
        if not row.strip() or line.lstrip("\ufeff") == header or is_comment(line):
            continue
        count = row.count(_MARK) + 1
        if count < width and not line.endswith("\n") and count > 1:
            _log.warning("%s, line %d: the last row is cut short and was left out.", path, number)
        elif count == width:
            yield number, row
        elif count > width and not (parts := row.split(_MARK, width)).pop().strip():
            yield number, _MARK.join(parts)
        elif count < width and count not in inside_joints:
            yield number, row + _MARK * (width - count)
        else:
            raise InputError(
                f"{path}, line {number}: the row has {count} cells where line {first} has {width}; "
                "mend or remove it, and use semicolons between numbers that have decimal commas."
            )


def _parse(path: Path, lines: Ints, text: bytes, columns: Columns) -> Cells:
    wanted = [int(index) for index in columns.joints.flat if index != ABSENT]
    wanted += [] if columns.time is None else [columns.time]
    names = [str(index) for index in wanted]

    def read(kind: type[pl.DataType]) -> pl.DataFrame:
        schema = {str(index): kind if index in wanted else pl.String for index in range(len(columns.names))}
        return pl.read_csv(text, has_header=False, separator=_MARK, quote_char=None, schema=schema)

    values = np.full((len(lines), len(columns.names) + 1), np.nan)  # the extra column serves ABSENT
    try:
        table = read(pl.Float64)
        values[:, wanted] = table.select(names).to_numpy()
    except pl.exceptions.ComputeError:
        table = read(pl.String)
        values[:, wanted] = _spelt_numbers(path, lines, table.select(names), columns)
    return Cells(
        lines,
        times=values[:, ABSENT if columns.time is None else columns.time],
        bodies=[""] * len(lines) if columns.body is None else table[:, columns.body].fill_null("").to_list(),
        joints=values[:, columns.joints],
    )


def _spelt_numbers(path: Path, lines: Ints, table: pl.DataFrame, columns: Columns) -> Floats:
    """Numbers with padding, decimal commas or a word for 'no value'. Anything else is refused."""
    cells = pl.concat(table.get_columns()).fill_null("").str.strip_chars()

    def refuse(faulty: pl.Series, problem: str) -> InputError:
        row, column = np.argwhere(faulty.to_numpy().reshape(table.width, -1).T)[0].tolist()
        name = columns.names[int(table.columns[column])]
        return InputError(
            f"{path}, line {lines[row]}: {table[row, column][:40]!r} in column {name} {problem}."
        )

    numbers = cells.str.replace_many([",", "\N{MINUS SIGN}"], [".", "-"]).cast(pl.Float64, strict=False)
    unread = numbers.is_null()
    if not cells.filter(unread).str.to_lowercase().is_in(NO_VALUE).all():
        faulty = unread & ~cells.str.to_lowercase().is_in(NO_VALUE)
        raise refuse(faulty, "is not a plain number; write one such as 1234.5, or leave the cell empty")
    commas = cells.str.contains(",", literal=True)
    if commas.any() and cells.str.contains(".", literal=True).any():
        raise refuse(commas, "has a comma where other numbers have a point; use one decimal mark throughout")
    return numbers.to_numpy().reshape(table.width, -1).T
