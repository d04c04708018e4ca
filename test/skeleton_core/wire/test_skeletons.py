from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleton_core.block import Block, floor_pose
from skeleton_core.errors import InputError
from skeleton_core.wire.join import FrameJoin
from skeleton_core.wire.messages import SKELETONS, deserialize, header, serialize, time_of
from skeleton_core.wire.skeletons import Frame, decode_skeletons, encode_skeletons


def frame_of(bodies, time=1.5):
    positions = np.random.default_rng(bodies).uniform(1, 3, (bodies, 20, 3))
    positions[:, 7] = np.nan
    ids = 2**60 + np.arange(bodies)
    return Frame(
        Block.create([time], positions, frame=[0] * bodies, body_ids=ids, floor=floor_pose(2, 0.4)), "eye"
    )


@pytest.mark.parametrize("bodies", [0, 1, 6])
def test_a_frame_survives_serialising(bodies):
    sent = frame_of(bodies)
    received = decode_skeletons(deserialize(serialize(encode_skeletons(sent)), SKELETONS))
    for name in ("times", "floor", "floor_known", "body_ids", "positions", "confidence"):
        np.testing.assert_array_equal(getattr(received.block, name), getattr(sent.block, name))


@given(st.integers(-(2**31), 2**31 - 2), st.integers(0, 10**9 - 1))
def test_a_stamped_time_stays_the_same_however_often_it_is_sent(seconds, nanoseconds):
    sent = encode_skeletons(frame_of(0, seconds + nanoseconds / 1e9))
    assert time_of(replace(sent, header=header(time_of(sent), ""))) == time_of(sent)
    assert time_of(sent) == pytest.approx(seconds + nanoseconds / 1e9, abs=1e-6, rel=0)


@given(st.sampled_from(["positions", "confidence", "color_pixels", "depth_pixels"]), st.integers(1, 39))
def test_an_array_of_the_wrong_length_is_refused_by_name(name, length):
    with pytest.raises(InputError, match=f"'{name}' has {length} values"):
        decode_skeletons(replace(encode_skeletons(frame_of(2)), **{name: np.ones(length, np.float32)}))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"body_ids": np.array([4, 4])}, "same id"),
        ({"body_ids": np.arange(65)}, "at most 64"),
        ({"floor": np.full(12, np.nan)}, "no rotation"),
        ({"floor": np.ones(12)}, "no rotation"),
    ],
)
def test_an_impossible_frame_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        decode_skeletons(replace(encode_skeletons(frame_of(2)), **change))


def test_an_outside_tracker_need_give_only_ids_and_positions():
    message = encode_skeletons(frame_of(1))
    message.positions[:3], message.positions[3] = 0, np.inf
    block = decode_skeletons(replace(message, confidence=np.empty(0), floor=np.zeros(12))).block
    assert np.flatnonzero(block.confidence[0] == 0).tolist() == [0, 1, 7]
    assert np.isnan(block.positions[0, [0, 1, 7]]).all()
    assert not block.floor_known[0]


def released(join, now):
    return [(frame.stamp, companions) for frame, companions in join.release(now)]


def test_a_frame_waits_for_its_companion_but_not_for_a_dropped_one():
    join = FrameJoin(patience=1)
    for time in (1, 2, 3):
        join.add_frame(frame_of(0, time), ["a"], now=0)
    assert released(join, 0) == []
    join.add_companion("a", 2, "second")
    assert released(join, 0) == [(1, {}), (2, {"a": "second"})]


def test_a_silent_topic_delays_one_frame_and_is_awaited_again_once_it_speaks():
    join = FrameJoin(patience=1)
    join.add_frame(frame_of(0, 1), ["a"], now=0)
    join.add_frame(frame_of(0, 2), ["a"], now=1.5)
    assert (released(join, 1.5), join.silent) == ([(1, {}), (2, {})], {"a"})
    join.add_companion("a", 2, "late")
    join.add_frame(frame_of(0, 3), ["a"], now=2)
    assert released(join, 2) == []


def test_repeated_stamps_are_joined_in_order():
    join = FrameJoin(patience=1)
    for text in ("first", "second"):
        join.add_companion("a", 5, text)
        join.add_frame(frame_of(0, 5), ["a"], now=0)
    assert released(join, 0) == [(5, {"a": "first"}), (5, {"a": "second"})]


def test_no_frame_is_lost_however_many_come_within_the_patience():
    join, times = FrameJoin(patience=10), []
    for time in range(100):
        join.add_frame(frame_of(0, time), ["a"], now=0)
        times += [time for time, _ in released(join, 0)]
    assert times == list(range(100))
