"""Which column of a skeleton CSV holds what, from its header or from a tracker's joint order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeleton_core.arrays import Ints
from skeleton_core.errors import InputError
from skeleton_core.joints import JOINT_COUNT, JOINT_NAMES, Joint
from skeleton_core.layouts import ABSENT, KINECT_V1, KINECT_V2, OPENNI, Layout
from skeleton_core.tables.text import FirstRow, column_name, find_first_row

_LAYOUTS = {"kinect_v1": KINECT_V1, "kinect_v2": KINECT_V2, "openni": OPENNI}
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?|nan", re.IGNORECASE)


def _joint_columns() -> dict[str, tuple[int, int]]:
    """Each accepted column name's joint and part: x, y, z or confidence."""
    joints = {"spinebase": Joint.HIP_CENTER, "spinemid": Joint.SPINE, "spineshoulder": Joint.SHOULDER_CENTER}
    for joint, name in zip(Joint, JOINT_NAMES, strict=True):
        for words in (name.split("_"), name.replace("center", "centre").split("_")):
            joints["".join(words)] = joints["".join(reversed(words))] = joint
    parts = {"x": 0, "y": 1, "z": 2, "confidence": 3, "conf": 3, "state": 3, "trackingstate": 3}
    return {name + part: (joint, index) for name, joint in joints.items() for part, index in parts.items()}


_JOINT_COLUMNS = _joint_columns()
# In order of preference, with the unit that each name states.
_TIME_COLUMNS = {
    name + unit: unit for name in ("time", "timestamp") for unit in ("", "s", "ms", "us", "ns")
} | {"seconds": "s", "frame": "frames", "framenumber": "frames", "frameindex": "frames"}
_BODY_COLUMNS = ("bodyid", "body", "trackingid", "skeletonid")


@dataclass(frozen=True)
class Columns:
    """Where a file keeps its times, body ids and joints, and any units that its header names."""

    first_row: FirstRow
    has_header: bool
    names: list[str]  # of every column, for messages
    joints: Ints  # (J, 4) the columns of x, y, z and confidence, or ABSENT
    time: int | None
    body: int | None
    states: bool  # confidence is a Kinect tracking state: 0, 1 or 2
    time_unit: str = ""
    length_unit: str = ""


def find_columns(path: Path, lines: Sequence[str], layout: str) -> Columns:
    """Interpret the first lines of a file. A header wins over `layout`."""
    if header := find_first_row(lines, lambda cell: column_name(cell)[0] in _JOINT_COLUMNS, at_least=3):
        return _from_header(f"{path}, line {header.line}", header)
    row = find_first_row(lines, _NUMBER.fullmatch, at_least=2 * OPENNI.joint_count)
    if row is None:
        raise InputError(
            f"{path} has no header such as time,head_x,head_y,head_z and no rows of joints; "
            "give a skeleton CSV saved as UTF-8, or a bag."
        )
    width = len(_without_empty_end(row.cells))
    fitting = [name for name, option in _LAYOUTS.items() if _cells_per_joint(option, width)]
    if layout not in fitting:
        cause = f"do not fit --layout {layout}" if layout else "have no header that names their joints"
        options = " or ".join(f"--layout {name}" for name in fitting)
        remedy = f"give {options}" if fitting else "add a header such as time,head_x,head_y,head_z"
        raise InputError(f"{path}, line {row.line}: these {width} columns {cause}; {remedy}.")
    return _from_layout(row, width, _LAYOUTS[layout])


def _without_empty_end(cells: list[str]) -> list[str]:
    return cells[: max(index for index, cell in enumerate(cells, 1) if cell)]


def _from_header(where: str, header: FirstRow) -> Columns:
    cells = _without_empty_end(header.cells)
    names, units = zip(*map(column_name, cells), strict=True)
    time = next((names.index(name) for name in _TIME_COLUMNS if name in names), None)
    body = next((names.index(name) for name in _BODY_COLUMNS if name in names), None)
    joints = np.full((JOINT_COUNT, 4), ABSENT)
    for index, name in enumerate(names):
        slot = _JOINT_COLUMNS.get(name)
        if joints[slot] != ABSENT if slot else names.index(name) in {time, body} - {index}:
            raise InputError(f"{where}: column '{cells[index]}' repeats an earlier one; remove one of them.")
        if slot:
            joints[slot] = index
    for joint, present in zip(JOINT_NAMES, joints[:, :3] != ABSENT, strict=True):
        if present.any() and not present.all():
            raise InputError(f"{where}: column {joint}_{'xyz'[present.argmin()]} is missing; add it.")
    length_units = {units[index] for index in joints[:, :3].flat if index != ABSENT} - {""}
    if len(length_units) > 1 or not length_units <= {"m", "cm", "mm"}:
        stated = " and ".join(sorted(length_units))
        raise InputError(f"{where}: the joints are in {stated}; give them all in m, cm or mm.")
    return Columns(
        header,
        has_header=True,
        names=cells,
        joints=joints,
        time=time,
        body=body,
        states=any(names[index].endswith("state") for index in joints[:, 3] if index != ABSENT),
        time_unit="" if time is None else units[time] or _TIME_COLUMNS[names[time]],
        length_unit="".join(length_units),
    )


def _cells_per_joint(layout: Layout, width: int) -> int:
    """3 or 4, after up to three leading columns; 0 if the layout cannot fill `width` columns."""
    return next((cells for cells in (3, 4) if 0 <= width - cells * layout.joint_count <= 3), 0)


def _from_layout(row: FirstRow, width: int, layout: Layout) -> Columns:
    cells = _cells_per_joint(layout, width)
    leading = width - cells * layout.joint_count
    joints = np.full((layout.joint_count, 4), ABSENT)
    joints[:, :cells] = np.arange(leading, width).reshape(-1, cells)
    firsts = [row.cells[index].removesuffix(".0") for index in joints[:, 0]]
    if firsts == [str(number) for number in range(layout.joint_count)]:  # each joint follows its own number
        joints[:, :3], joints[:, 3] = joints[:, 1:].copy(), ABSENT
    # The leading columns are: time; time and body; or clip, actor and action, each clip being a new body.
    time, body = {0: (None, None), 1: (0, None), 2: (0, 1), 3: (None, 0)}[leading]
    return Columns(
        row,
        has_header=False,
        names=[str(number + 1) for number in range(width)],
        joints=np.nan_to_num(layout.select(joints[None])[0], nan=ABSENT).astype(int),
        time=time,
        body=body,
        states=layout is not OPENNI,
    )
