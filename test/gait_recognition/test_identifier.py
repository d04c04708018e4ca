import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gait_recognition.enrolment.gallery import Gallery
from gait_recognition.identifier import GaitIdentifier
from gait_recognition.settings import GaitSettings
from kinect_monitor.simulator import Actor, simulate
from skeleton_core.block import Block
from skeleton_core.errors import InputError
from skeleton_core.results import Reliability
from walkers import CAMERA, LAP, PEOPLE, filmed, lapping, scored, walks

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    path = tmp_path_factory.mktemp("gait") / "gallery.npz"
    Gallery(path).enroll(walks("Ada", "Ben"))
    return GaitSettings(str(path))


def feed(identifier, block):
    return identifier.process(block, Reliability.from_confidence(block))


def later(block, seconds, **changes):
    return replace(block, times=block.times + seconds, **changes)


def far_lapping(name):
    return Actor(PEOPLE[name], at=LAP[1]).walk(*LAP[2:], *LAP[:2])


def test_cycles_are_counted_without_a_gallery():
    identities = GaitIdentifier().process(*filmed(lapping("Ada")))
    assert set(identities.people) == {None}
    assert identities.cycles[-1] >= 7


def test_two_bodies_get_the_same_names_whatever_the_block_size(settings):
    block = simulate([lapping("Ada"), far_lapping("Ben")], CAMERA).block
    whole = feed(GaitIdentifier(settings), block)
    assert whole.people[:2] == [None, None]
    assert whole.people[-2:] == ["Ada", "Ben"]
    for size in (1, 37):
        identifier = GaitIdentifier(settings)
        parts = [feed(identifier, part) for part in block.split(size)]
        assert [name for part in parts for name in part.people] == whole.people
        assert np.array_equal(np.concatenate([part.scores for part in parts]), whole.scores)
        assert np.array_equal(np.concatenate([part.cycles for part in parts]), whole.cycles)


def test_the_name_stays_through_sitting_and_a_fall(settings):
    actor = lapping("Ada")
    walked = actor.time
    block, reliability = filmed(actor.sit(20).stand(1).fall("left", duration=0.6).wait(5))
    people = np.array(GaitIdentifier(settings).process(block, reliability).people)
    assert set(people[block.row_times > walked]) == {"Ada"}


@pytest.mark.parametrize(
    ("pause", "jump", "name"),
    [(0.5, 0, "Ada"), (1.5, 0, None), (0.03, 1.5, None), (-5, 0, None)],
    ids=["a short gap", "a long gap", "a jump", "time going back"],
)
def test_the_name_goes_when_the_track_may_have_changed_hands(settings, pause, jump, name):
    identifier, block = GaitIdentifier(settings), simulate(lapping("Ada"), CAMERA).block
    assert feed(identifier, block).people[-1] == "Ada"
    last = block.frames(block.frame_count - 1, block.frame_count)
    assert feed(
        identifier, later(last, pause, positions=last.positions + np.float32([jump, 0, 0]))
    ).people == [name]


def test_the_name_goes_when_another_body_brushes_past(settings):
    ada = lapping("Ada")
    block, reliability = filmed(
        [ada, Actor(PEOPLE["Cy"], at=(6.5, 3)).wait(ada.time).walk(LAP[-1], (3.5, 0))]
    )
    people = np.array(GaitIdentifier(settings).process(block, reliability).people)[block.body_ids == 0]
    assert people[int(ada.time * CAMERA.rate)] == "Ada"
    assert people[-1] is None


@pytest.mark.parametrize(("successor", "name"), [("Cy", None), ("Ben", "Ben")])
def test_a_seamless_change_of_hands_shows_in_the_gait(settings, successor, name):
    identifier, first = GaitIdentifier(settings), simulate(lapping("Ada"), CAMERA).block
    assert feed(identifier, first).people[-1] == "Ada"
    second = later(simulate(lapping(successor, laps=2), CAMERA).block, first.times[-1] + 0.03)
    after = feed(identifier, second)
    assert after.cycles[0] > 0
    assert "Ada" not in after.people[second.row_count // 2 :]
    assert after.people[-1] == name


def test_changes_of_the_gallery_are_picked_up(tmp_path):
    gallery, block = Gallery(tmp_path / "g.npz"), simulate(lapping("Ada").stand(1), CAMERA).block
    identifier, last = (
        GaitIdentifier(GaitSettings(str(gallery.path))),
        block.frames(block.frame_count - 1, block.frame_count),
    )
    assert not identifier.refresh()
    gallery.enroll(walks("Ada"))
    assert identifier.refresh()
    assert not identifier.refresh()
    assert feed(identifier, block).people[-1] == "Ada"
    gallery.enroll(walks("Ben"))
    identifier.refresh()
    assert feed(identifier, last).people == ["Ada"]
    gallery.forget("Ada")
    identifier.refresh()
    assert feed(identifier, last).people == [None]
    gallery.path.write_bytes(b"not a gallery")
    with pytest.raises(InputError, match="damaged"):
        identifier.refresh()
    assert identifier.model is None


@given(
    st.integers(0, 10_000),
    st.sampled_from([np.nan, 0.0, np.inf, 1.0, 90.0]),
    st.sampled_from([0.002, 0.05, 1]),
)
def test_broken_skeletons_and_stamps_do_no_harm(settings, seed, value, share):
    rng, cycles = np.random.default_rng(seed), walks("Ada")[0].cycles[:3]
    positions = np.concatenate([cycle.positions for cycle in cycles])
    positions[rng.random(positions.shape[:2]) < share] = value
    positions[:, rng.random(20) < 0.2] = value
    times = np.cumsum(rng.choice([1 / 30, 0, -1], len(positions), p=[0.9, 0.095, 0.005]))
    identifier = GaitIdentifier(settings)
    identities = feed(identifier, Block.create(times, positions))
    assert ((identities.scores >= 0) & (identities.scores <= 1)).all()
    assert feed(identifier, Block.create([0.0], [])).people == []


def test_memory_stays_flat_as_people_come_and_go(settings):
    identifier, (block, reliability) = (
        GaitIdentifier(settings),
        scored(simulate(lapping("Ada").stand(1), CAMERA).block),
    )
    sizes = []
    tracemalloc.start()
    for visit in range(6):
        identifier.process(later(block, 100 * visit, body_ids=block.body_ids + visit), reliability)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < 1.5 * sizes[1]


def test_loading_and_running_a_gallery_needs_only_numpy(settings):
    program = (
        "import sys; from gait_recognition.identifier import *;"
        f"assert GaitIdentifier({settings!r}).model; assert not {{'scipy', 'sklearn'}} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
