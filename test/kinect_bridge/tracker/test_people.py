from dataclasses import replace

import numpy as np

from kinect_bridge.tracker.lifting import lift
from kinect_bridge.tracker.people import People
from mannequin import RIG, Mannequin, photograph
from skeleton_core.joints import MIRRORED, Joint


def body(**options):
    person = Mannequin(**options)
    return lift(person.landmarks(), photograph(person).depth, RIG, None)


def step(people, time, followed=(), detected=()):
    people.recent(time)
    return people.update(time, list(followed), list(detected))


def test_a_brief_flip_from_front_to_back_is_undone_and_a_lasting_one_is_believed():
    people, front = People(), body()
    back = replace(front, positions=front.positions[MIRRORED])
    step(people, 0, detected=[front])
    sides = [step(people, k / 30, [back])[0].body.positions[Joint.SHOULDER_LEFT, 0] for k in range(1, 30)]
    assert min(sides[:10]) > 0 > max(sides[-10:])


def test_a_standing_person_does_not_turn_upside_down_at_once():
    people = People()
    step(people, 0, detected=[body()])
    assert step(people, 0.1, detected=[body(degrees=180)]) == []
    assert [person.id for person in step(people, 0.6, detected=[body(degrees=90)])] == [1]


def test_a_coat_never_becomes_a_person_and_one_left_behind_is_dropped():
    people, coat = People(), body(head=False)
    assert step(people, 0, detected=[coat]) == []
    step(people, 0.1, detected=[body()])
    counts = [len(step(people, time, [coat])) for time in np.arange(0.2, 1.2, 0.1)]
    assert counts[0] == 1
    assert counts[-3:] == [0, 0, 0]


def test_ids_follow_places_rather_than_the_order_of_the_bodies():
    people, left, right = People(), body(x=-0.5), body(x=0.5)
    step(people, 0, detected=[left, right])
    assert [person.body is left for person in step(people, 0.1, [right, left])] == [True, False]


def test_an_id_outlasts_a_short_absence_but_not_a_long_one_or_a_jump_back():
    people, someone = People(), body()
    assert [step(people, time, detected=[someone])[0].id for time in (0, 2, 10, 5)] == [1, 1, 2, 3]
