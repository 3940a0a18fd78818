"""A broker's address, and a connection to it. Any worker sends a message, over a connection of that message's own."""

import json
import re
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.reasoncodes import ReasonCode

from webapp.notifications.connections import connect, explaining_failure, tls
from webapp.notifications.guard import Undeliverable

PORTS = {"mqtt": 1883, "mqtts": 8883}
TOPIC = re.compile(r"[\w-]+(/[\w-]+)*", re.ASCII)
ANSWER_SECONDS = 15
KEEP_ALIVE_SECONDS = 20
ONLINE, OFFLINE = "online", "offline"
REFUSALS = {
    "Not authorized": "The broker refused the user name or password.",
    "Bad user name or password": "The broker refused the user name or password.",
    "Unsupported protocol version": "The broker does not support MQTT 5.",
}


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    secure: bool
    user: str | None
    password: str | None = field(repr=False)
    prefix: str
    discovery: str  # Home Assistant's prefix, or empty

    @classmethod
    def at(cls, text: str) -> Broker:
        """A ValueError has a sentence for the administrator."""
        try:
            url = urlsplit(text)
            if not url.hostname or url.port == 0 or url.fragment or "@" in url.path + url.query:
                raise ValueError
        except ValueError:
            raise ValueError(
                "This address has no valid host and port; in a password, write / ? # as %2F %3F %23."
            ) from None
        options = dict(parse_qsl(url.query, keep_blank_values=True))
        prefix, discovery = url.path.strip("/") or "mien", options.pop("discovery", "homeassistant")
        if options:
            raise ValueError(f"An MQTT address has no setting “{min(options)}”; the only setting is discovery.")
        if not (TOPIC.fullmatch(prefix) and TOPIC.fullmatch(discovery)):
            raise ValueError("A topic prefix can only contain Latin letters, digits, - and _, with / between levels.")
        login = (part and unquote(part) for part in (url.username, url.password))
        port, secure = url.port or PORTS[url.scheme], url.scheme == "mqtts"
        return cls(
            url.hostname, port, secure, next(login), next(login), prefix, "" if discovery == "off" else discovery
        )

    @property
    def status_topic(self) -> str:
        return f"{self.prefix}/status"

    def state_topic(self, source: int) -> str:
        return f"{self.prefix}/sources/{source}/state"

    def events_topic(self, source: int | None) -> str:
        return f"{self.prefix}/sources/{source}/events" if source else f"{self.prefix}/events"


class GuardedClient(Client):
    def _create_socket_connection(self) -> socket.socket:
        return connect(self.host, self.port)


class Connection:
    """It has no thread: the network is served while its caller waits."""

    def __init__(self, broker: Broker, client: Client) -> None:
        self._client, self._answers = client, dict[int | None, ReasonCode]()
        client.on_connect = lambda _client, _data, _flags, answer, _more: self._answers.update({None: answer})
        client.on_publish = lambda _client, _data, number, answer, _more: self._answers.update({number: answer})
        client.connect(broker.host, broker.port, KEEP_ALIVE_SECONDS)
        if (answer := self._answer_to(None)).is_failure:
            raise Undeliverable(REFUSALS.get(str(answer), f"The broker refused the connection: {answer}."))

    def publish(self, payloads: Mapping[str, str], *, retain: bool = False) -> None:
        """One at a time: paho ignores a broker's Receive Maximum, and a client that exceeds it is dropped."""
        for topic, text in payloads.items():
            if (answer := self._answer_to(self._client.publish(topic, text, 1, retain).mid)).is_failure:
                raise Undeliverable(f"The broker refused the topic {topic}: {str(answer).lower()}.")

    def idle(self, seconds: float) -> None:
        self._serve(seconds, lambda: False)

    def _answer_to(self, number: int | None) -> ReasonCode:
        self._serve(ANSWER_SECONDS, lambda: number in self._answers)
        if number not in self._answers:
            raise TimeoutError
        return self._answers.pop(number)

    def _serve(self, seconds: float, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + seconds
        while not is_done() and (left := deadline - time.monotonic()) > 0:
            if self._client.loop(left) and not is_done():
                raise Undeliverable("The broker closed the connection.")


@contextmanager
def connected(broker: Broker, lasting_as: str = "") -> Iterator[Connection]:
    """With a client id in `lasting_as` it has a last will, and takes the place of any other connection of that id."""
    client = GuardedClient(
        CallbackAPIVersion.VERSION2, lasting_as, protocol=MQTTProtocolVersion.MQTTv5, reconnect_on_failure=False
    )
    client.username_pw_set(broker.user, broker.password)
    if broker.secure:
        client.tls_set_context(tls())
    if lasting_as:
        client.will_set(broker.status_topic, OFFLINE, 1, retain=True)
    try:
        with explaining_failure("broker", broker.host):
            yield Connection(broker, client)
            client.disconnect()
    finally:
        if still_open := client.socket():  # the broker then publishes the will
            still_open.close()


def send(address: str, message_id: str, message: dict[str, Any]) -> None:
    broker = Broker.at(address)
    with connected(broker) as connection:
        topic = broker.events_topic(message["data"].get("source"))
        connection.publish({topic: json.dumps({"id": message_id, **message})})
