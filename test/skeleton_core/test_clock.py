from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleton_core.block import Block
from skeleton_core.clock import StreamClock, without_stray_stamps

STEADY = np.arange(40) / 10


def stamped(stamps):
    return Block.create(stamps, np.random.default_rng(0).uniform(1, 2, (len(stamps), 20, 3)))


def times_of(blocks, **how):
    clock = StreamClock()
    return np.concatenate([clock.process(block, **how).times for block in blocks])


@given(st.lists(st.sampled_from([0.1, 0.1, 0, -0.2, -2, -3600, 7, 1e9]), min_size=1), st.integers(1, 9))
def test_time_only_moves_forward_whatever_the_stamps_and_the_block_size(steps, size):
    block = stamped(np.cumsum(steps))
    whole = StreamClock().process(block)
    assert (np.diff(whole.times) >= 0).all()
    assert whole.stamps.tolist() == block.times.tolist()
    assert not whole.restarts.any()
    assert times_of(block.split(size)).tolist() == whole.times.tolist()


@pytest.mark.parametrize("step", [-2, -3600, 1.7e9])
def test_a_clock_that_is_set_leaves_no_trace(step):
    assert times_of([stamped(STEADY + step * (STEADY > 2))]) == pytest.approx(STEADY, abs=1e-5)


def test_a_step_forward_is_a_gap_unless_the_frames_kept_coming():
    block = stamped(STEADY + 3600 * (STEADY > 2))
    assert times_of([block]).tolist() == block.times.tolist()
    assert times_of(block.split(1), waited=0.1) == pytest.approx(STEADY)


@pytest.mark.parametrize("error", [1.5, -1.5, 3600])
@pytest.mark.parametrize("size", [1, 7, 40])
def test_a_stray_stamp_is_put_back_and_a_gap_is_left(error, size):
    with_gap = STEADY + 9 * (STEADY > 3)
    blocks = stamped(with_gap + error * (np.arange(40) == 13)).split(size)
    assert Block.concatenate(list(without_stray_stamps(blocks))).times == pytest.approx(with_gap)


def test_only_a_replay_starts_afresh():
    once, clock = stamped(STEADY), StreamClock()
    clock.process(once)
    assert not clock.process(replace(once, positions=once.positions + 0.01)).restarts.any()
    assert np.flatnonzero(clock.process(once, ends_recording=True).restarts).tolist() == [0]
    assert np.flatnonzero(clock.process(stamped(STEADY + 50)).restarts).tolist() == [0]
