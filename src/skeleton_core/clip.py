"""One labelled example, for training, enrolment and evaluation."""

from dataclasses import dataclass

from skeleton_core.block import Block
from skeleton_core.results import Reliability


@dataclass(frozen=True)
class Clip:
    """Skeletons and their reliability, with who is shown and what they do."""

    block: Block
    reliability: Reliability
    subject: str
    label: str = ""
    recording: str = ""  # clips that share this never fall on both sides of a split
