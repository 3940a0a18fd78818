"""Mosquitto on loopback, and a subscriber to all that it carries."""

import json
import subprocess
import threading
from contextlib import contextmanager

from paho.mqtt.client import CallbackAPIVersion, Client

from tests.services import HOST, Service, free_ports, program
from tests.tls import make_certificate

USER, PASSWORD, LOGIN = "mien", "s3cret/word", "mien:s3cret%2Fword"


class Mosquitto(Service):
    """It keeps nothing across a restart, and takes no message under `closed/`."""

    def prepare(self):
        [self.tls_port] = free_ports(1)
        self.certificate, key = make_certificate(self.folder)
        subprocess.run([program("mosquitto_passwd"), "-c", "-b", self.folder / "passwords", USER, PASSWORD], check=True)
        (self.folder / "rights").write_text(f"user {USER}\ntopic deny closed/#\ntopic readwrite #\n")
        (self.folder / "settings").write_text(
            f"user root\npassword_file passwords\nacl_file rights\nlistener {self.tls_port} {HOST}\n"
            f"certfile {self.certificate}\nkeyfile {key}\nlistener {self.port} {HOST}\n"
        )
        self.url = f"mqtt://{LOGIN}@{HOST}:{self.port}"

    def command(self):
        return [program("mosquitto"), "-c", "settings"]


class Heard(list):
    def texts(self, topic):
        return [message.payload.decode() for message in self.copy() if message.topic == topic]

    def values(self, topic):
        return [json.loads(text) for text in self.texts(topic) if text]

    def latest(self, prefix=""):
        texts = {message.topic: message.payload.decode() for message in self.copy()}
        return {topic: text for topic, text in texts.items() if text and topic.startswith(prefix)}


@contextmanager
def subscribed(broker):
    heard, client, ready = Heard(), Client(CallbackAPIVersion.VERSION2), threading.Event()
    client.username_pw_set(USER, PASSWORD)
    client.on_connect = lambda *_: client.subscribe("#", 1)
    client.on_subscribe = lambda *_: ready.set()
    client.on_message = lambda _client, _data, message: heard.append(message)
    client.connect(HOST, broker.port)
    client.loop_start()
    try:
        assert ready.wait(60)
        yield heard
    finally:
        client.disconnect()
        client.loop_stop()
