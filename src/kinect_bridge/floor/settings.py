"""What is known about how the camera is mounted."""

from dataclasses import dataclass

from skeleton_core.settings import setting


@dataclass(frozen=True)
class FloorSettings:
    """The camera's pose above the floor, or a first guess at it."""

    height: float = setting(
        0.0, "Metres from the floor up to the depth lens. With 0, all three values are estimated.", (0, 20)
    )
    tilt: float = setting(0.0, "Degrees that the camera looks down; a first guess if height is 0.", (-90, 90))
    roll: float = setting(
        0.0, "Degrees that the camera is turned clockwise, seen from behind; likewise.", (-180, 180)
    )
