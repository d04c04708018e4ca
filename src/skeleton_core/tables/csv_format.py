"""What a skeleton CSV cannot say about itself."""

from dataclasses import dataclass

from skeleton_core.settings import setting


@dataclass(frozen=True)
class CsvFormat:
    """The user's word on a file's axes, units, joint order and rate. Empty values leave the default."""

    axes: str = setting(
        "",
        "Axes of a CSV file: kinect (x to the sensor's left, y up; the default), optical (x right, y down), "
        "nuitrack (x right, y up) or z_up (x forward, y left).",
        choices=("", "kinect", "optical", "nuitrack", "z_up"),
    )
    units: str = setting(
        "",
        "Length unit of a CSV file; by default m, or mm in the openni layout.",
        choices=("", "m", "cm", "mm"),
    )
    layout: str = setting(
        "",
        "Joint order of a CSV file that has no header.",
        choices=("", "kinect_v1", "kinect_v2", "openni"),
    )
    rate: float = setting(
        0.0,
        "Frames per second of a CSV file that has no times, or whose times are not in seconds.",
        (0, 1000),
    )
