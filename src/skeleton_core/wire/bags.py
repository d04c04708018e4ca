"""Streaming messages out of and into ROS 2 bags, MCAP or sqlite3."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer

from skeleton_core.errors import InputError
from skeleton_core.wire.messages import Message, nanoseconds, serialize, typestore

Entry = tuple[str, float, Message]  # topic, time of arrival, message


class BagReader:
    """A bag's topics, and its messages in order of arrival."""

    def __init__(self, path: Path) -> None:
        self._path = path.parent if path.name == "metadata.yaml" else path
        if self._path.is_dir() and not (self._path / "metadata.yaml").exists():
            raise InputError(
                f"{path} has no metadata.yaml, so it is no bag or its recording was cut short; "
                "give a bag's folder, or repair it with `ros2 bag reindex`."
            )
        with self._opened() as reader:
            self.topics = {link.topic: link.msgtype for link in reader.connections if link.msgcount}

    def entries(self, topics: Collection[str]) -> Iterator[Entry]:
        with self._opened() as reader:
            links = [link for link in reader.connections if link.topic in topics]
            for link, arrival, data in reader.messages(links) if links else ():
                yield link.topic, arrival / 1e9, reader.deserialize(data, link.msgtype)

    @contextmanager
    def _opened(self) -> Iterator[AnyReader]:
        try:
            # Humble's sqlite3 bags carry no type definitions, hence the default.
            with AnyReader([self._path], default_typestore=typestore()) as reader:
                yield reader
        except Exception as error:  # each storage and compression library fails in its own way
            raise InputError(
                f"{self._path} is truncated or damaged ({str(error).rstrip('.')}); "
                "copy it again, or repair it with `mcap recover` or `ros2 bag reindex`."
            ) from error


def write_bag(path: Path, entries: Iterable[Entry], storage: str = "mcap") -> None:
    """The bag appears only once it is whole."""
    if path.exists():
        raise InputError(f"{path} exists, and a bag is never overwritten; remove it or choose another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as scratch:
        draft, links, latest, shift = Path(scratch, path.name), {}, 0, 0
        with Writer(draft, version=8, storage_plugin=StoragePlugin[storage.upper()]) as writer:
            for topic, arrival, message in entries:
                if topic not in links:
                    links[topic] = writer.add_connection(topic, message.__msgtype__, typestore=typestore())
                # Readers sort by arrival, so it must keep rising where the stamps jump back.
                shift = max(shift, latest + 1 - nanoseconds(arrival))
                latest = nanoseconds(arrival) + shift
                writer.write(links[topic], latest, serialize(message))
        draft.rename(path)
