"""Models and galleries on disk: a NumPy .npz of arrays with a JSON header. Loading one never runs code."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_core.arrays import Array
from skeleton_core.errors import InputError
from skeleton_core.files import replacing

MAX_UNPACKED_BYTES = 2**31


@dataclass(frozen=True)
class ModelFormat:
    """Saves and loads one kind of file, and refuses those of another kind or a later version."""

    kind: str  # as users would say it: "posture model"
    version: int
    mode: int = 0o666

    def save(self, path: Path, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        text = json.dumps({**header, "kind": self.kind, "version": self.version})
        members: dict[str, Any] = {"header": np.array(text), **arrays}
        self._check_size(path, sum(array.nbytes for array in members.values()))
        with replacing(path, self.mode) as draft, draft.open("wb") as file:
            np.savez(file, **members)

    def load(self, path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
        with self._opened(path) as (header, stored):
            self._check_header(path, header)
            return header, {name: stored[name] for name in stored if name != "header"}

    def kind_of(self, path: Path) -> str:
        """What a file that was offered as this kind says that it is."""
        with self._opened(path) as (header, _):
            return str(header["kind"])

    @contextmanager
    def _opened(self, path: Path) -> Iterator[tuple[dict[str, Any], Mapping[str, Array]]]:
        if not path.is_file():
            raise InputError(f"There is no {self.kind} at {path}; check the path.")
        try:
            with zipfile.ZipFile(path) as archive:
                self._check_size(path, sum(member.file_size for member in archive.infolist()))
            with np.load(path, allow_pickle=False) as stored:
                yield json.loads(str(stored["header"])), stored
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{path} is damaged or is no {self.kind}; restore it from a copy or make it again."
            ) from error

    def _check_size(self, path: Path, size: int) -> None:
        if size > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} exceeds the 2 GiB limit for any {self.kind}; make it from less data.")

    def _check_header(self, path: Path, header: dict[str, Any]) -> None:
        if header["kind"] != self.kind:
            raise InputError(f"{path} is the wrong kind of file ({header['kind']}); give the {self.kind}.")
        if header["version"] > self.version:
            raise InputError(
                f"{path} has format version {header['version']}, and this release reads up to "
                f"{self.version}; upgrade kinect-monitor."
            )
