"""The paper's experimental setups (section 7.2), by the names that `--method` takes."""

from typing import NamedTuple


class Setup(NamedTuple):
    """The features and the reliability weighting of one of the paper's experiments."""

    relative: bool  # positions of joints relative to each other, or else to the body's centre
    weighting: str  # see weights.weight_bounds


TERM_NAMES = ("behavior", "kinematics", "color", "depth")  # in Term order

PAPER_METHODS = {
    "jp": Setup(relative=False, weighting="none"),
    "rjp": Setup(relative=True, weighting="none"),
    **{name: Setup(relative=True, weighting=name) for name in (*TERM_NAMES, "equal", "variable")},
}
DEFAULT_METHOD = "default"
METHOD_NAMES = (DEFAULT_METHOD, *PAPER_METHODS)
