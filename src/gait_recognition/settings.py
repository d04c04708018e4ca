"""The gait stage's settings, and the names of its methods."""

from dataclasses import dataclass

from skeleton_core.settings import setting

METHODS = ("default", "paper", "paper-poly", "ols-svm")


@dataclass(frozen=True)
class GaitSettings:
    """Where the enrolled people are stored, and how long a name outlasts a gap in tracking."""

    gallery: str = setting("", "The file of enrolled people; empty means the one in the user's data folder.")
    track_timeout: float = setting(
        1.0, "Seconds for which a body may go unseen and keep its name.", (0.1, 10), live=True
    )
