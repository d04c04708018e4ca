"""The connection to the broker, kept up by a thread of its own."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from kinect_monitor.home.broker import Broker, usual_password_file
from kinect_monitor.home.topics import HOME_ASSISTANT_STATUS, OFFLINE, Topics

KEEPALIVE = 5  # seconds; a broker publishes our will after half as long again, and Mosquitto 5 s later
RETRY_SECONDS = 1.0
LOGIN_REFUSED = (134, 135)  # MQTT's reason codes

Listener = Callable[[str, Any], None]


class Connection:
    """One stay on the broker. What it has not sent ends with it, so that nothing stale is sent later."""

    def __init__(self, broker: Broker, topics: Topics, tell: Listener) -> None:
        self.problem, self.ended = "", threading.Event()
        self._broker, self._topics, self._tell = broker, topics, tell
        self._refused: set[int] = set()
        self._client = client = Client(
            CallbackAPIVersion.VERSION2, topics.device(), protocol=MQTTv5, reconnect_on_failure=False
        )
        client.will_set(topics / "availability", OFFLINE, qos=1, retain=True)
        client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        client.on_connect, client.on_message = self._on_connect, self._on_message
        client.on_publish = self._on_publish
        client.on_disconnect = lambda *_: self.ended.set()

    def run(self) -> None:
        """Until the connection ends."""
        client, address = self._client, self._broker.address
        try:
            client.connect(self._broker.host, self._broker.port, KEEPALIVE)
        except OSError as error:
            self.problem = f"The MQTT broker {address} cannot be reached ({error}); alerts wait for it."
            return
        if isinstance(stream := client.socket(), socket.socket):  # an alert must not wait for a full packet
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.loop_start()
        self.ended.wait()
        client.disconnect()
        client.loop_stop()
        self.problem = self.problem or (
            f"The MQTT broker {address} has dropped the connection. If that goes on, check that it speaks "
            "MQTT 5, whether its port wants mqtts://, and that no other camera has this namespace."
        )

    def publish(self, topic: str, payload: str | bytes, *, retain: bool = False) -> MQTTMessageInfo:
        """This never waits."""
        return self._client.publish(topic, payload, qos=1, retain=retain)

    def has_delivered(self, receipt: MQTTMessageInfo) -> bool:
        return not receipt.rc and receipt.is_published() and receipt.mid not in self._refused

    def close(self) -> None:
        with suppress(RuntimeError):  # it is gone already, and the will says the same
            self.publish(self._topics / "availability", OFFLINE, retain=True).wait_for_publish(1.0)
        self.ended.set()

    def _on_connect(self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _more: Any) -> None:
        if reason.is_failure:
            login = f"check the user, and the password in {usual_password_file()} or the URL's password_file"
            remedy = login if reason.value in LOGIN_REFUSED else "see its log"
            self.problem = f"The MQTT broker {self._broker.address} refuses us ({reason}); {remedy}."
            self.ended.set()
            return
        # Without this option, a command that is retained while we listen would look like any other.
        options = SubscribeOptions(qos=1, retainAsPublished=True)
        client.subscribe([(self._topics / "command", options), (HOME_ASSISTANT_STATUS, options)])
        self._tell("connected", self)

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        text = message.payload[:64].decode(errors="replace")
        if message.topic == HOME_ASSISTANT_STATUS:
            self._tell("home_assistant", text)
        elif not message.retain:
            self._tell("command", text)

    def _on_publish(self, _client: Client, _data: Any, number: int, reason: ReasonCode, _more: Any) -> None:
        if reason.is_failure:
            self._refused.add(number)
            self.problem = (
                f"The MQTT broker {self._broker.address} has refused a message ({reason}); let our user "
                "write to kinect_monitor/# and homeassistant/#."
            )
        else:
            self._refused.discard(number)  # the numbers come round again


class Link:
    """Makes one connection after another, and tells of each that the broker accepts."""

    def __init__(self, broker: Broker, topics: Topics, tell: Listener) -> None:
        self._connect = partial(Connection, broker, topics, tell)
        self._connection, self._last_problem = self._connect(), ""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def problem(self, accepted: Connection | None) -> str:
        return accepted.problem if accepted else self._last_problem

    def close(self) -> None:
        self._stopping.set()
        self._connection.close()
        self._thread.join(1.0)

    def _run(self) -> None:
        while True:
            self._connection.run()
            self._last_problem, self._connection = self._connection.problem, self._connect()
            if self._stopping.wait(RETRY_SECONDS):
                return
