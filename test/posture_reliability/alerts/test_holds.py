import pytest

from kinect_monitor.simulator import Actor, Camera, simulate
from posture_reliability.alerts.holds.conditions import longest_hold
from posture_reliability.alerts.monitor import AlertMonitor
from posture_reliability.alerts.settings import AlertSettings

SLOW = Camera(rate=5)


def test_the_hold_curves():
    settings = AlertSettings()
    assert [longest_hold(settings.trunk_hold, angle) for angle in (20, 40, 60, 90)] == [240, 150, 60, 60]
    assert [longest_hold(settings.head_hold, angle) for angle in (25, 85)] == [480, 60]
    assert longest_hold(settings.arm_hold, 40) == 120


def test_a_long_stoop_raises_one_of_each_and_both_clear(watch, story):
    changes = watch(simulate(Actor().wait(1).bend(100, 62).stand(4), SLOW))
    assert story(changes) == "+bad_posture +static_hold -bad_posture -static_hold"
    assert [alert.raised - alert.start for alert in changes[:2]] == pytest.approx([30, 60], abs=3)
    assert "trunk at 62°" in changes[1].message


def test_a_raised_arm_is_a_static_hold_only_if_it_stays_still(watch, story):
    assert story(watch(simulate(Actor().stand(70, arm_left=90), SLOW))) == "+static_hold"
    busy = Actor()
    for _ in range(15):
        busy.stand(3, arm_left=70).stand(3, arm_left=130)
    assert watch(simulate(busy, SLOW)) == []


def test_straightening_for_a_moment_is_no_break_but_a_rest_is(watch, story):
    for rest, expected in ((0, "+bad_posture"), (3, "")):
        assert story(watch(simulate(Actor().wait(1).bend(20).stand(rest).bend(20), SLOW))) == expected


def test_long_sitting_spans_changes_of_posture(watch, story):
    scene = simulate(Actor().wait(1).sit(25).sit(10, flexion=40).sit(30).stand(7), SLOW)
    changes = watch(scene, AlertMonitor(AlertSettings(long_sitting_seconds=60)))
    assert story(changes) == "+long_sitting -long_sitting"


def test_a_hold_follows_the_person_through_a_dropout_and_a_new_id(watch, story):
    scene = simulate(Actor().wait(1).sit(100).leave().wait(12).enter().wait(60), SLOW)
    assert story(watch(scene, AlertMonitor(AlertSettings(long_sitting_seconds=150)))) == "+long_sitting"


def test_a_ghost_in_a_dropout_does_not_take_the_hold_away(watch, story):
    sitter = Actor().wait(1).sit(70).leave().wait(3).enter().wait(10).stand(8)
    ghost = Actor(at=(3, 0.6)).leave().sit(71.3).enter().wait(0.6).leave()
    changes = watch(simulate([sitter, ghost], SLOW), AlertMonitor(AlertSettings(long_sitting_seconds=60)))
    assert story(changes) == "+long_sitting -long_sitting"


def test_someone_who_sits_down_elsewhere_starts_afresh(watch):
    first, second = Actor().wait(1).sit(100).leave(), Actor(at=(3, 2)).leave().sit(103).enter().wait(60)
    assert watch(simulate([first, second], SLOW), AlertMonitor(AlertSettings(long_sitting_seconds=150))) == []


def test_a_users_own_labels(watch, story):
    scene = simulate(Actor().wait(35), SLOW)
    assert watch(scene, labels="over head") == []
    monitor = AlertMonitor(AlertSettings(bad_postures="kneel, over head"))
    assert story(watch(scene, monitor, labels="over head")) == "+bad_posture"


def test_lying_in_bed_is_no_hold_whatever_the_label(watch):
    scene = simulate(Actor().wait(1).lie_down(100, 0.6, "left"), SLOW)
    assert watch(scene, labels="stand_bend_back") == []


def test_unreliable_joints_raise_no_hold(watch):
    assert watch(simulate(Actor().wait(1).bend(100, 62), SLOW), trust=0.3) == []


def test_leaving_clears_a_hold(watch, story):
    assert (
        story(watch(simulate(Actor().wait(1).bend(35).leave().wait(6), SLOW))) == "+bad_posture -bad_posture"
    )


def test_a_new_threshold_applies_to_a_hold_under_way(watch, story):
    scene, monitor = simulate(Actor().wait(1).bend(20), SLOW), AlertMonitor()
    assert watch(scene, monitor, frames=(0, 80)) == []
    monitor.settings = AlertSettings(bad_posture_seconds=10)
    assert story(watch(scene, monitor, frames=(80, 83))) == "+bad_posture"
