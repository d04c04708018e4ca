import pytest

from kinect_bridge.frame_rate import FrameRate


def play(rate, used, sent, work, start=0):
    for frame in range(7 * used):
        time = start + frame / used
        rate.count(time, time + work, round(time * sent))
    return " ".join(rate.warnings())


@pytest.mark.parametrize(
    ("used", "sent", "work", "cause"),
    [
        (9, 30, 0.02, "9 of 30 frames a second arrive whole; start the driver with kinect-monitor-env"),
        (19, 30, 0.02, "19 of 30 frames a second arrive whole"),
        (12, 30, 0.08, "12 of 30 frames a second are used, since this computer is too slow"),
        (5, 0, 0.001, "5 frames a second come from the driver"),
    ],
)
def test_a_low_rate_is_reported_with_its_cause_until_it_mends(used, sent, work, cause):
    rate = FrameRate()
    assert cause in play(rate, used, sent, work)
    assert play(rate, 30, sent, 0.01, start=7) == ""


def test_an_outage_is_no_low_rate():
    rate = FrameRate()
    assert play(rate, 15, 15, 0.06) == ""
    rate.count(60, 60.01, 900)
    assert rate.warnings() == []
