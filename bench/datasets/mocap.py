"""Motion capture from CMU (mocap.cs.cmu.edu, funded by NSF EIA-0196217) and ACCAD, Ohio State University."""

import csv
from functools import cache
from typing import NamedTuple

import numpy as np

from bench.datasets import folder, part_of
from skeleton_core.arrays import Floats

RATE = 30.0


class Trial(NamedTuple):
    """One recorded movement."""

    name: str
    subject: str
    kind: str  # walk, lift, chore, chair, floor, fall or other; model-labelled
    description: str
    points: Floats  # (F, J, 3) metres, z up from the floor


@cache
def trials(part: str = "design") -> list[Trial]:
    """The trials of one part of the subjects."""
    path = folder("open_mocap")
    with (path / "index.csv").open() as index:
        rows = list(csv.DictReader(index))
    subjects = part_of(sorted({row["subject"] for row in rows}), part)
    return [
        Trial(
            row["name"], row["subject"], row["kind"], row["description"], np.load(path / f"{row['name']}.npy")
        )
        for row in rows
        if row["subject"] in subjects
    ]
