"""How fast a fall and a death reach the broker, and how little an idle room sends. The scenes are synthetic.

Run it as `test/isolated python -m bench.home`. The tests use its broker too.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion

from bench.drivers import only_loopback

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
FALLS = 20


def wait_until(condition: Callable[[], Any], timeout: float = 20.0) -> Any:
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)
    return result


class Mosquitto:
    """A broker on loopback that remembers nothing over a restart. `settings` go with its second port."""

    def __init__(self, folder: Path, *settings: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            self.port, self.guarded_port = one.getsockname()[1], other.getsockname()[1]
        self.url, self._config = f"mqtt://127.0.0.1:{self.port}", folder / "mosquitto.conf"
        lines = ["per_listener_settings true", "user root", "log_dest none", "set_tcp_nodelay true"]
        lines += [f"listener {self.guarded_port} 127.0.0.1", *settings]
        self._config.write_text(
            "\n".join([*lines, f"listener {self.port} 127.0.0.1", "allow_anonymous true\n"])
        )
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen([MOSQUITTO, "-c", self._config])
        wait_until(self._listens)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _listens(self) -> bool:
        with socket.socket() as caller:
            return caller.connect_ex(("127.0.0.1", self.port)) == 0


class Heard(NamedTuple):
    """One message, and when it came."""

    time: float
    topic: str
    payload: bytes


class Subscriber:
    """Hears all that the broker has, and comes back to it sooner than our node does."""

    def __init__(self, broker: Mosquitto) -> None:
        self.heard: list[Heard] = []
        self.client = client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        client.on_connect = lambda *_: client.subscribe("#")
        client.on_message = lambda _, __, one: self.heard.append(Heard(time.time(), one.topic, one.payload))
        client.reconnect_delay_set(0.02, 0.02)
        client.connect("127.0.0.1", broker.port)
        client.loop_start()
        self.catch_up()

    def catch_up(self) -> None:
        """Until a message of our own has come back, and so all that was retained."""
        mark = str(time.time()).encode()
        wait_until(lambda: self.client.publish("mark", mark) and mark in self.payloads("mark"))

    def payloads(self, ending: str) -> list[bytes]:
        return [one.payload for one in self.heard if one.topic.endswith(ending)]

    @property
    def alerts(self) -> list[dict[str, Any]]:
        return list(map(json.loads, self.payloads("/alert")))

    @property
    def state(self) -> dict[str, Any]:
        return json.loads([b"{}", *self.payloads("/state")][-1])

    def close(self) -> None:
        self.client.disconnect()
        self.client.loop_stop()


def main() -> None:
    from kinect_monitor.simulator import Actor, Camera, Person, simulate
    from skeleton_core.ros.process import ros_process
    from skeleton_core.tables.skeleton_csv import write_skeleton_csv

    if not only_loopback():
        raise SystemExit("Run this under test/isolated.")
    with tempfile.TemporaryDirectory() as scratch, ros_process() as process:
        from bench.ros_tools import Probe

        os.environ["XDG_STATE_HOME"], broker = scratch, Mosquitto(Path(scratch))
        actors = {"fall": Actor(Person.random(3)).stand(1.5).fall("left").wait(1), "idle": Actor().sit(130)}
        try:
            for scene, actor in actors.items():
                recording = Path(scratch, f"{scene}.csv")
                write_skeleton_csv(recording, [simulate([actor], Camera(), seed=1).block])
            for scene, apart in (("fall", False), ("fall", True), ("idle", False)):
                probe, family = Probe(process, f"/{scene}_{apart}"), Subscriber(broker)
                try:
                    _start(probe, Path(scratch, f"{scene}.csv"), broker.url, apart=apart)
                    _time_falls(family, apart) if scene == "fall" else _count_idle(family, probe.programs[0])
                finally:
                    family.close()
                    probe.close()
        finally:
            broker.kill()


def _start(probe: Any, recording: Path, url: str, *, apart: bool) -> None:
    from kinect_monitor import NODE_NAMES

    options = ("--replay", recording, "--loop")
    if apart:
        probe.start_separately(NODE_NAMES, *options)
    probe.command("run", *options, "--mqtt", url, *(["--node", "mqtt_publisher"] if apart else ["--plain"]))


def _time_falls(family: Subscriber, apart: bool) -> None:
    """From the alert's time in the journal, which is taken before it is stored, to a subscriber."""

    def delays() -> list[float]:
        alerts = [(one.time, json.loads(one.payload)) for one in family.heard if one.topic.endswith("/alert")]
        falls = [(heard, one) for heard, one in alerts if (one["kind"], one["state"]) == ("fall", "raised")]
        return [1000 * (heard - datetime.fromisoformat(one["time"]).timestamp()) for heard, one in falls]

    while len(delays()) < FALLS:
        before = len(family.heard)
        wait_until(lambda before=before: len(family.heard) > before, 60)
    layout = "five processes" if apart else "one process"
    print(f"{FALLS} falls, {layout}: median {np.median(delays()):.0f} ms, longest {max(delays()):.0f} ms")


def _count_idle(family: Subscriber, suite: Any) -> None:
    time.sleep(50)  # until the pulse has slowed
    before = len(family.heard)
    time.sleep(60)
    print(f"Somebody sitting still: {len(family.heard) - before} messages in a minute")
    suite.process.send_signal(signal.SIGSTOP)  # which leaves its connection open, as a dead machine does
    stopped, told = time.monotonic(), len(family.payloads("/availability"))
    try:
        wait_until(lambda: len(family.payloads("/availability")) > told, 60)
        print(f"A frozen process is offline after {time.monotonic() - stopped:.1f} s")
    finally:
        suite.process.send_signal(signal.SIGCONT)


if __name__ == "__main__":
    main()
