import numpy as np
import pytest

from gait_recognition.enrolment.collection import LiveEnrolment, recorded_cycles
from kinect_monitor.simulator import Actor, simulate
from skeleton_core.errors import InputError
from skeleton_core.results import Reliability
from walkers import CAMERA, LAP, PEOPLE, filmed, lapping


def collect(enrolment, actors):
    """The count after each block, and the actors whom the collected cycles came from."""
    scene, counts = simulate(actors, CAMERA), []
    for block in scene.block.split(5):
        enrolment.process(block, Reliability.from_confidence(block))
        counts.append(len(enrolment.cycles))
    rows = [np.argmax((scene.block.positions == c.positions[0]).all(axis=(1, 2))) for c in enrolment.cycles]
    return counts, set(scene.actors[rows])


def two_walkers():
    return [lapping("Ada"), Actor(PEOPLE["Ben"], at=LAP[1]).walk(*LAP[2:], *LAP[:2])]


def test_cycles_come_one_by_one_until_there_are_enough():
    enrolment = LiveEnrolment(5)
    counts, _ = collect(enrolment, lapping("Ada"))
    assert sorted(set(counts)) == [0, 1, 2, 3, 4, 5]
    assert enrolment.done and not enrolment.lost


def test_among_several_bodies_only_the_chosen_one_counts():
    assert collect(LiveEnrolment(5), two_walkers())[1] == set()
    assert collect(LiveEnrolment(5, body_id=1), two_walkers())[1] == {1}


def test_the_next_walker_never_completes_somebody_elses_enrolment():
    ada = lapping("Ada").leave()
    enrolment = LiveEnrolment(12)
    assert collect(enrolment, [ada, Actor(PEOPLE["Ben"]).leave().wait(ada.time).enter().walk(*LAP)])[1] == {0}
    assert enrolment.lost and not enrolment.done


def test_a_recording_may_have_bystanders_and_breaks():
    once = len(recorded_cycles([filmed(lapping("Ada"))], "walk.csv"))
    returning = lapping("Ada").leave().wait(2).enter().walk(*LAP)
    found = recorded_cycles([filmed([returning, Actor(PEOPLE["Ben"], at=(3.5, 0))])], "walk.csv")
    assert len(found) == pytest.approx(2 * once, abs=2)


def test_a_recording_of_two_walkers_needs_a_body_id():
    recording = [filmed(two_walkers())]
    with pytest.raises(InputError, match=r"walk\.csv shows bodies 0 and 1 together"):
        recorded_cycles(recording, "walk.csv")
    assert 7 <= len(recorded_cycles(recording, "walk.csv", body_id=1)) <= 10
