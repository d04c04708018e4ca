"""What `doctor` makes of the topics that each driver's source says that it publishes."""

import pytest

from kinect_bridge.presets import PRESET_FILES, load_preset
from kinect_monitor.live.next_step import next_step
from skeleton_core.errors import InputError

COLOR = ["color/image_raw", "color/camera_info", "depth/camera_info"]
REALSENSE = [*COLOR, "depth/image_rect_raw"]
ALIGNED = [*REALSENSE, "aligned_depth_to_color/image_raw"]
ORBBEC = [*COLOR, "depth/image_raw"]


def camera(prefix, names):
    return {f"{prefix}/{name}": 30.0 for name in names}


def advice(rates):
    return next_step(rates, [load_preset(name) for name in PRESET_FILES])


def test_an_incomplete_camera_gets_its_own_drivers_advice():
    assert "align_depth.enable" in advice(camera("/camera/camera", REALSENSE))[1][0]
    assert "depth_registration" in advice(camera("/camera", COLOR))[1][0]


@pytest.mark.parametrize("name", PRESET_FILES)
def test_each_preset_is_recognised(name):
    assert advice(camera("", load_preset(name).topics)) == (True, [f"kinect-monitor run --preset {name}"])


def test_several_cameras_each_get_a_preset_that_reads_their_topics():
    rates = camera("/hall/d435", ALIGNED) | camera("/bedroom_camera", ORBBEC)
    ready, steps = advice(rates)
    choices = [step.split()[-1] for step in steps]
    assert (ready, choices) == (True, ["orbbec@/bedroom_camera", "realsense@/hall/d435"])
    assert all(topic in rates for choice in choices for topic in load_preset(choice).topics)
    with pytest.raises(InputError, match="cannot begin a topic's name"):
        load_preset("orbbec@/2 floor")


@pytest.mark.parametrize(("rate", "fault"), [(9, "only 9 of 30 images"), (0, "nothing arrives")])
def test_lost_images_are_no_ready_camera(rate, fault):
    ready, (step,) = advice(camera("/camera/camera", ALIGNED) | {"/camera/camera/color/image_raw": rate})
    assert not ready
    assert fault in step
    assert "kinect-monitor-env" in step
