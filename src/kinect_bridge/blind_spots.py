"""What the suite cannot detect at the moment, for the bridge's diagnostics."""

from skeleton_core.block import Block
from skeleton_core.silhouettes import NO_SILHOUETTES


def blind_spots(latest: Block) -> list[str]:
    """A sentence for each, given the latest frame."""
    (seen,) = latest.silhouettes or [NO_SILHOUETTES]
    found = []
    if seen.blindness:
        found.append(f"Nobody can be seen. {seen.blindness.explanation}")
    if seen.standing_down:
        found.append("The camera moves, so falls are not caught from depth; on a robot, set fixed_frame.")
    if not latest.floor_known[0]:
        found.append(
            "No floor is known, so someone who is found lying raises nothing, and some falls are missed; "
            "let the camera see the floor or someone walking, or set floor.height and floor.tilt."
        )
    return found
