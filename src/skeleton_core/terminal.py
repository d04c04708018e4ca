"""What the offline commands show while they work, and users' text made safe to show."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def printable(text: str) -> str:
    """Names and labels may hold control characters, which a terminal would obey."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)


def progress(items: Sequence[Item], description: str) -> Iterable[Item]:
    """Iterate under a progress bar, if stderr is a terminal."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console  # slow to import
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)
