"""Settings that all four nodes share."""

from dataclasses import dataclass

from skeleton_core.settings import setting


@dataclass(frozen=True)
class StreamSettings:
    """How the nodes wait for each other."""

    lossless: bool = setting(
        False, "Replay at the pace of the slowest node and drop nothing, so that results equal offline ones."
    )
    patience: float = setting(
        0.2, "Seconds that a frame waits for its images or reliability before going on without.", (0.01, 10)
    )
