"""A hand-held Kinect that moves through a kitchen with nobody in it (7-Scenes, Shotton et al. 2013)."""

import json

import cv2

from bench.datasets import folder
from skeleton_core.camera import Images, Intrinsics, Rig

RATE = 10


def images() -> list[Images]:
    path = folder("rgbd_kitchen")
    camera = json.loads((path / "camera.json").read_text())
    rig = Rig(
        Intrinsics(**camera["color"]),
        Intrinsics(**camera["depth"]),
        tuple(camera["depth_to_color_translation_m"]),
    )
    return [
        Images(
            cv2.cvtColor(cv2.imread(str(path / "color" / f"{depth.stem}.jpg")), cv2.COLOR_BGR2RGB),
            cv2.imread(str(depth), cv2.IMREAD_UNCHANGED),
            rig,
        )
        for depth in sorted(path.glob("depth/*.png"))
    ]
