"""Enrolling, listing and forgetting people."""

import glob
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment import gallery_file
from gait_recognition.enrolment.gallery_file import Contents
from gait_recognition.identification.model import GaitModel
from skeleton_core.errors import InputError

MIN_CYCLES = 3  # for each person
MAX_CYCLES = 20_000  # for the whole gallery
MAX_PEOPLE = 500
MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class Enrolled:
    """A person in a gallery, and how much of their walking it holds."""

    name: str
    cycles: int
    walks: int


class Gallery:
    """A gallery file, which need not exist yet. Any number of threads and processes may use it at once."""

    def __init__(self, path: str | Path | None = None) -> None:
        default = user_data_path("kinect-monitor") / "gallery.npz"
        self.path = Path(path or default).expanduser().resolve()

    def people(self) -> list[Enrolled]:
        return _totals(self._read().walks)

    def model(self) -> GaitModel | None:
        """None while nobody is enrolled."""
        contents = self._read()
        return contents.model or _fit(contents.walks, contents.method)

    def stamp(self) -> tuple[int, ...]:
        """A value that changes with the file."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def enroll(self, walks: Sequence[Walk], method: str | None = None) -> list[Enrolled]:
        """Add all the walks or none, refit, and give the new totals of their people.

        The gallery keeps its method unless one is given. Cycles that it holds already are skipped.
        """
        walks = [Walk(checked_name(walk.person), walk.cycles) for walk in walks]
        names = {walk.person for walk in walks}
        with self._locked():
            before = self._read()
            _require_walking(names, walks, before.walks)
            after = _without_repeats([*before.walks, *walks])
            _require_walking(names, after, [])
            self._require_room(after)
            self._write(after, method or before.method)
        return [person for person in _totals(after) if person.name in names]

    def forget(self, name: str) -> Enrolled:
        """Remove a person's cycles, and refit from the others' so that nothing derived from them is left."""
        name = checked_name(name)
        with self._locked():
            contents = self._read()
            for person in _totals(contents.walks):
                if person.name == name:
                    self._write([walk for walk in contents.walks if walk.person != name], contents.method)
                    return person
        raise InputError(f"Nobody called '{name}' is enrolled in {self.path}; `people list` shows who is.")

    def _read(self) -> Contents:
        return gallery_file.read(self.path) if self.path.exists() else Contents()

    def _write(self, walks: list[Walk], method: str) -> None:
        gallery_file.write(self.path, Contents(walks, method, _fit(walks, method)))
        # The draft of a writer that was killed may hold somebody who has since been forgotten.
        for draft in self.path.parent.glob(f".{glob.escape(self.path.name)}.{'?' * 8}.part"):
            draft.unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """One writer at a time. Readers need no lock, since a write replaces the file in one step."""
        from filelock import FileLock  # slow to import, and readers can do without

        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), mode=0o600):
                yield
        except OSError as error:
            raise InputError(f"{self.path} cannot be changed ({error.strerror}); choose another.") from error

    def _require_room(self, walks: list[Walk]) -> None:
        people = _totals(walks)
        if len(people) > MAX_PEOPLE or sum(person.cycles for person in people) > MAX_CYCLES:
            raise InputError(
                f"{self.path} would exceed the limit of {MAX_PEOPLE} people or {MAX_CYCLES:,} cycles; "
                "forget somebody, or use a second gallery."
            )


def checked_name(name: str) -> str:
    """The name as the gallery spells it: trimmed, with each accent in its one composed form."""
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"{name[:40]!r} is no name; give 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def _fit(walks: list[Walk], method: str) -> GaitModel | None:
    if not walks:
        return None
    from gait_recognition.enrolment.training import fit  # needs scikit-learn, which running a model does not

    return fit(walks, method)


def _totals(walks: Iterable[Walk]) -> list[Enrolled]:
    counts: dict[str, list[int]] = {}
    for walk in walks:
        counts.setdefault(walk.person, []).append(len(walk.cycles))
    return [Enrolled(name, sum(cycles), len(cycles)) for name, cycles in sorted(counts.items())]


def _require_walking(names: set[str], walks: list[Walk], earlier: list[Walk]) -> None:
    found = Counter({person.name: person.cycles for person in _totals(walks)})
    known = {walk.person for walk in earlier}
    for name in sorted(names):
        needed = 1 if name in known else MIN_CYCLES
        if found[name] < needed:
            raise InputError(
                f"Found {found[name]} gait cycles of '{name}', and enrolling needs at least {needed}; "
                "record more walking, with the whole body in view."
            )


def _without_repeats(walks: list[Walk]) -> list[Walk]:
    """A repeated cycle would make a person look steadier than they are."""
    seen = set()
    kept = []
    for walk in walks:
        fresh = [cycle for cycle in walk.cycles if (walk.person, cycle.positions[0].tobytes()) not in seen]
        seen |= {(walk.person, cycle.positions[0].tobytes()) for cycle in fresh}
        if fresh:
            kept.append(Walk(walk.person, fresh))
    return kept
