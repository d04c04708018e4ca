"""One statement at the top of a report."""

from dataclasses import dataclass

TONES = ("critical", "warning", "info", "good")


@dataclass(frozen=True)
class Finding:
    """A headline, how urgent it is, and what lies behind it."""

    tone: str  # one of TONES
    headline: str
    detail: str
