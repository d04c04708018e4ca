import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from kinect_monitor.cli import main
from kinect_monitor.simulator import Actor, Camera, simulate
from posture_reliability.alerts import journal as journal_module
from posture_reliability.alerts.journal import Journal, Stream
from posture_reliability.alerts.keeper import AlertKeeper
from posture_reliability.alerts.monitor import AlertMonitor
from skeleton_core.errors import InputError

HALL = Stream(0, "/hall/posture_classifier", "")
FALL = simulate(Actor().wait(1).fall().wait(3).get_up().wait(2), Camera(rate=10))
ON_THE_FLOOR = 40  # frames


def node(stream=HALL):
    monitor = AlertMonitor()
    return monitor, AlertKeeper(monitor, stream)


def command(*arguments):
    return CliRunner().invoke(main, arguments)


def stored_bytes():
    return b"".join(path.read_bytes() for path in Journal().path.parent.iterdir())


def test_every_change_is_kept_privately_and_shown(watch):
    monitor, keeper = node()
    keeper.keep(watch(FALL, monitor, person="Ada\x1b[2J"))
    assert Journal().path.stat().st_mode & 0o777 == 0o600
    raised, cleared = command("alerts").output.splitlines()
    assert raised.endswith("/hall  fall raised: Ada\\x1b[2J has fallen.")
    assert "fall cleared (recovered)" in cleared
    entries = json.loads(command("alerts", "--json", "--since", "1h").output)
    assert [(one["camera"], one["state"], one["reason"]) for one in entries] == [
        ("/hall", "raised", None),
        ("/hall", "cleared", "recovered"),
    ]


@pytest.mark.parametrize(
    ("since", "count"), [("2020-01-31", 1), ("2020-01-31 22:00", 1), ("7 D", 1), ("2999-01-01T00:00Z", 0)]
)
def test_since_takes_a_date_or_an_age(since, count):
    monitor, keeper = node()
    keeper.keep(monitor.test())
    assert len(json.loads(command("alerts", "--json", "--since", since).output)) == count


def test_a_date_that_could_be_read_two_ways_is_refused():
    assert "2027-01-31" in command("alerts", "--since", "01/02/2027").output


def test_open_alerts_come_back_to_their_own_camera_only(watch, story):
    monitor, keeper = node()
    keeper.keep(watch(FALL, monitor, frames=(0, ON_THE_FLOOR)))
    assert node(Stream(0, "/attic/posture_classifier", ""))[0].open == []
    assert story(watch(FALL, node()[0], frames=(ON_THE_FLOOR, None))) == "-fall"


@pytest.mark.parametrize("named_from", [0, 30])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_forgotten_name_leaves_no_trace_and_does_not_come_back(watch, named_from, restarts):
    monitor, keeper = node()
    keeper.keep(watch(FALL, monitor, frames=(0, named_from)) if named_from else [])
    keeper.keep(watch(FALL, monitor, frames=(named_from, ON_THE_FLOOR), person="Zelda"))
    assert b"Zelda" in stored_bytes()
    assert "Took the name off" in command("people", "forget", "Zelda").output
    assert b"Zelda" not in stored_bytes()
    if restarts:
        monitor, keeper = node()
    (cleared,) = keeper.keep(watch(FALL, monitor, frames=(ON_THE_FLOOR, None)))
    assert (cleared.person, cleared.message) == (None, "Someone has fallen.")
    assert b"Zelda" not in stored_bytes()


def test_the_journal_is_bounded_and_replays_push_out_no_real_alert(monkeypatch):
    monkeypatch.setattr(journal_module, "MAX_ENTRIES", 5)
    (alert,) = AlertMonitor().test()
    node()[1].keep([replace(alert, id=f"real {number}") for number in range(8)])
    node(HALL._replace(replay="a.csv"))[1].keep([alert] * 20)
    ids = [entry.alert.id for entry in Journal().entries()]
    assert ids == [f"real {number}" for number in range(3, 8)] + [alert.id] * 5


def test_a_damaged_journal_is_named_and_stops_no_watch():
    Journal().path.parent.mkdir(parents=True)
    Journal().path.write_text("no database" * 20)
    monitor, keeper = node()
    with pytest.raises(InputError, match="move it away"):
        keeper.keep(monitor.test())
    assert "damaged" in command("alerts").output


def test_alerts_saved_by_the_first_release_come_back_and_clear(watch, story):
    Journal().path.parent.mkdir(parents=True)
    saved = Path(__file__).parents[2] / "stored/v1/alerts.json"
    shutil.copy(saved, Journal().path.with_name("alerts-47a681733acfce35.json"))
    monitor, _ = node()
    first = json.loads(saved.read_text())["alerts"]
    assert [(alert.id, alert.person, alert.message) for alert in monitor.open] == [
        (fields["id"], fields["person"], fields["message"]) for fields in first
    ]
    patient, worker = (
        Actor().wait(1).fall().wait(39).get_up().wait(2),
        Actor(at=(4, 2)).wait(1).bend(39).stand(5),
    )
    changes = watch(simulate([patient, worker], Camera(rate=10)), monitor, frames=(399, None))
    assert sorted(story(changes).split()) == ["-bad_posture", "-fall", "-lying"]
