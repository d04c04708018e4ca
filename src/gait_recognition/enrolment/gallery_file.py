"""The gallery on disk: everybody's cycles as they were tracked, and the model fitted to them."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gait_recognition.cycles.cycle import Cycle, Walk
from gait_recognition.identification.model import REVISION, GaitModel
from gait_recognition.settings import METHODS
from skeleton_core.arrays import Array
from skeleton_core.errors import InputError
from skeleton_core.joints import JOINT_COUNT
from skeleton_core.model_file import ModelFormat

FORMAT = ModelFormat("gait gallery", version=1, mode=0o600)
FRAME_SHAPES = {"times": (), "positions": (JOINT_COUNT, 3), "reliability": (JOINT_COUNT,)}


@dataclass(frozen=True)
class Contents:
    """All that a gallery file holds. The walks are the record; the model can be fitted again from them."""

    walks: list[Walk] = field(default_factory=list)
    method: str = "default"
    model: GaitModel | None = None  # None if nobody is enrolled, or if another revision fitted it


def write(path: Path, contents: Contents) -> None:
    cycles = [cycle for walk in contents.walks for cycle in walk.cycles]
    arrays = {
        name: np.concatenate([np.empty((0, *shape), np.float32), *(getattr(cycle, name) for cycle in cycles)])
        for name, shape in FRAME_SHAPES.items()
    }
    if contents.model:
        arrays |= contents.model.to_arrays()
    walks = [
        {"person": walk.person, "frames": [len(cycle.times) for cycle in walk.cycles]}
        for walk in contents.walks
    ]
    FORMAT.save(path, {"method": contents.method, "revision": REVISION, "walks": walks}, arrays)


def read(path: Path) -> Contents:
    header, arrays = FORMAT.load(path)
    try:
        walks = _walks(header["walks"], arrays)
        method = METHODS[METHODS.index(header["method"])]
        if not walks or header["revision"] != REVISION:
            return Contents(walks, method)
        model = GaitModel.from_arrays(method, sorted({walk.person for walk in walks}), arrays)
        model.observe(walks[0].cycles[0])  # fail now, and not when somebody walks by
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is a damaged gallery; restore it from a copy, or enrol again.") from error
    return Contents(walks, method, model)


def _walks(entries: list[dict[str, list[int]]], arrays: dict[str, Array]) -> list[Walk]:
    bounds = np.cumsum([0, *(count for entry in entries for count in entry["frames"])])
    columns = [arrays[name].reshape(bounds[-1], *shape) for name, shape in FRAME_SHAPES.items()]
    cycles = (
        Cycle(*(column[start:stop] for column in columns)) for start, stop in itertools.pairwise(bounds)
    )
    return [Walk(str(entry["person"]), [next(cycles) for _ in entry["frames"]]) for entry in entries]
