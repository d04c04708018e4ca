"""A bag of the first release that holds alerts still opens, and upgrades whole.

That release wrote stored/v1/outputs from a synthetic fall. Never remake it.
"""

import csv
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer

from kinect_monitor.cli import main
from skeleton_core.wire.bags import BagReader
from skeleton_core.wire.messages import ACTIVE_ALERTS, ALERT, deserialize, typestore

OUTPUTS = Path(__file__).with_name("stored") / "v1" / "outputs"
OTHER_TYPE, OTHER_DATA = "door_msgs/msg/Bell", b"\0\1\0\0\7\0\0\0"


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def recorded_again(path, storage="MCAP", namespace="", compression="NONE", change=lambda link, data: data):
    """The stored bag as another recorder would have kept it, with another package's topics too."""
    writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage])
    writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    writer.set_custom_data("room", "hall")
    with Reader(OUTPUTS) as reader, writer:
        links = {
            link.id: writer.add_connection(
                namespace + link.topic,
                link.msgtype,
                msgdef=link.msgdef.data,
                rihs01=link.digest,
                offered_qos_profiles=link.ext.offered_qos_profiles,
            )
            for link in reader.connections
        }
        writer.add_connection("/silent", "std_msgs/msg/String", typestore=typestore())
        bell = writer.add_connection("/bell", OTHER_TYPE, msgdef="int32 rings", rihs01="unset")
        writer.write(bell, 0, OTHER_DATA)
        for link, arrival, data in reader.messages():
            writer.write(links[link.id], arrival, change(link, data))
    metadata = path / "metadata.yaml"  # Humble records no hashes
    metadata.write_text(re.sub(r" +type_description_hash:\s+\S+\n", "", metadata.read_text()))
    return path


def without_definitions(path):
    with closing(sqlite3.connect(path / f"{path.name}.db3")) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3;")
    return path


def contents(path):
    with Reader(path) as reader:
        topics = [(link.topic, link.msgtype, link.ext, link.msgcount) for link in reader.connections]
        return topics, [
            (link.topic, link.msgtype, time, bytes(data)) for link, time, data in reader.messages()
        ]


def alerts_in(message):
    return getattr(message, "alerts", [message])


BAGS = {
    "as stored": lambda path: OUTPUTS,
    "one file": lambda path: OUTPUTS / "outputs.mcap",
    "mcap": lambda path: recorded_again(path, "MCAP", "/house/hall"),
    "sqlite3": lambda path: recorded_again(path, "SQLITE3", "/house/hall"),
    "compressed": lambda path: recorded_again(path, "SQLITE3", "/house/hall", "FILE"),
    "no definitions": lambda path: without_definitions(recorded_again(path, "SQLITE3", "/house/hall")),
}


def test_analyze_and_convert_open_it_unchanged(tmp_path):
    assert command("analyze", OUTPUTS, "--out", tmp_path).exit_code == 0
    with (tmp_path / "alerts.csv").open() as file:
        assert [row["kind"] for row in csv.DictReader(file)] == ["fall", "lying"]
    assert command("convert", OUTPUTS, tmp_path / "skeletons.csv").exit_code == 0
    assert len((tmp_path / "skeletons.csv").read_text().splitlines()) == 1 + 95


@pytest.mark.parametrize("kind", BAGS)
def test_it_upgrades_whole(kind, tmp_path):
    old, new = BAGS[kind](tmp_path / "old"), tmp_path / "new"
    assert "18 messages were rewritten" in command("upgrade", old, new).output
    (topics, messages), (new_topics, new_messages) = contents(old), contents(new)
    assert new_topics == topics
    assert [entry[:3] for entry in new_messages] == [entry[:3] for entry in messages]
    suffixes = ["".join(file.suffixes) for file in new.glob("new.*")]
    assert suffixes == ["".join(file.suffixes) for file in list(old.glob(f"{old.name}.*")) or [old]]

    upgraded = []
    for (*_, before), (_, type_name, _, after) in zip(messages, new_messages, strict=True):
        if type_name in (ALERT, ACTIVE_ALERTS):
            upgraded += alerts_in(deserialize(after, type_name))
        else:
            assert after == before
    stored = BagReader(OUTPUTS).entries(["/alerts", "/alerts/active"])
    originals = [alert for *_, message in stored for alert in alerts_in(message)]
    assert len(originals) > 18
    camera = "/" if old.is_relative_to(OUTPUTS) else "/house/hall"
    for original, alert in zip(originals, upgraded, strict=True):
        assert [repr(getattr(alert, name)) for name in vars(original)] == list(
            map(repr, vars(original).values())
        )
        assert (alert.reason, alert.position.header.frame_id, alert.camera) == ("", "", camera)

    # The copy's own definitions describe its messages.
    (*_, first), *_ = BagReader(new).entries([f"{camera.rstrip('/')}/alerts"])
    assert (first.kind, first.camera) == ("fall", camera)


def test_an_up_to_date_bag_is_copied_as_it_is(tmp_path):
    once, twice = tmp_path / "once", tmp_path / "twice"
    command("upgrade", BAGS["no definitions"](tmp_path / "old"), once)
    assert ": 0 messages were rewritten" in command("upgrade", once, twice).output
    assert contents(twice) == contents(once)
    assert "room: hall" in (twice / "metadata.yaml").read_text()


def test_nothing_is_overwritten(tmp_path):
    bag = shutil.copytree(OUTPUTS, tmp_path / "bag")
    assert "never overwritten" in command("upgrade", bag, bag).output
    assert contents(bag) == contents(OUTPUTS)


@pytest.mark.parametrize("fault", ["cut short", "messages missing", "damaged alert"])
def test_a_damaged_bag_is_refused_and_leaves_nothing(fault, tmp_path):
    def change(link, data):
        return data[:-20] if fault == "damaged alert" and link.msgtype == ALERT else data

    old = recorded_again(tmp_path / "old", "SQLITE3", change=change)
    if fault == "cut short":
        (old / "old.db3").write_bytes((old / "old.db3").read_bytes()[:50_000])
    if fault == "messages missing":
        with closing(sqlite3.connect(old / "old.db3")) as database:
            database.executescript("DELETE FROM messages WHERE id > 300;")
    result = command("upgrade", old, tmp_path / "new")
    assert result.exit_code == 1
    assert "damaged" in result.output.replace(str(tmp_path), "")
    assert list(tmp_path.iterdir()) == [old]
