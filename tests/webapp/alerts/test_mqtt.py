"""MQTT targets, against a real Mosquitto."""

import ssl

import pytest

from tests.mqtt import LOGIN, Mosquitto, subscribed
from tests.server import wait_for
from tests.webapp.calls import API, listed
from tests.webapp.crowd import FRIGHT, store_crowd
from webapp.core.jobs.models import Job
from webapp.notifications.mqtt import broker


@pytest.fixture(scope="module")
def mosquitto():
    yield (server := Mosquitto())
    server.stop()


def error_of(api, target):
    return api.post(f"{API}/webhooks/{target['id']}/test/").json()["attempts"][0]["error"]


def test_messages_wait_for_a_broker_that_is_down(api, add_webhook, mosquitto, send_all, retry_all):
    target = add_webhook({"events": ["raised", "ended"]}, url=f"{mosquitto.url}/site/north")
    assert (target["kind"], target["url"]) == ("mqtt", f"mqtt://mien:****@127.0.0.1:{mosquitto.port}/site/north")
    mosquitto.stop()
    topic = f"site/north/sources/{store_crowd(turns=[FRIGHT]).source_id}/events"
    send_all()
    mosquitto.start()
    with subscribed(mosquitto) as heard:
        retry_all()
        wait_for(lambda: len(heard) == 2, "the messages")
    log = [(row["message_id"], row["type"]) for row in reversed(listed(api, "deliveries/", status="delivered"))]
    assert [(message["id"], message["type"]) for message in heard.values(topic)] == log


def test_a_refusal_names_its_cause(api, add_webhook, mosquitto, settings):
    wrong, closed = (
        add_webhook(url=mosquitto.url.replace("s3cret", "guess")),
        add_webhook(url=f"{mosquitto.url}/closed"),
    )
    assert error_of(api, wrong) == "The broker refused the user name or password."
    assert error_of(api, closed) == "The broker refused the topic closed/events: not authorized."
    settings.WEBHOOK_ALLOWED_HOSTS = []
    assert "is a private address" in error_of(api, closed)


def test_the_certificate_is_checked(api, add_webhook, mosquitto, monkeypatch):
    target = add_webhook(url=f"mqtts://{LOGIN}@127.0.0.1:{mosquitto.tls_port}")
    assert error_of(api, target).startswith("The broker's certificate was refused")
    monkeypatch.setattr(broker, "tls", lambda: ssl.create_default_context(cafile=mosquitto.certificate))
    assert error_of(api, target) is None


def test_a_broker_is_never_sent_more_at_once_than_it_may_allow(mosquitto, settings, monkeypatch):
    """MQTT 5 lets it allow one unanswered message, and drop a client that sends a second. paho sends twenty."""
    settings.WEBHOOK_ALLOWED_HOSTS, steps = ["127.0.0.1"], []
    monkeypatch.setattr(broker.GuardedClient, "on_log", lambda *call: steps.append(call[-1].split()[:2]))
    with broker.connected(broker.Broker.at(mosquitto.url)) as connection:
        connection.publish({f"mien/{number}": "text" for number in range(3)})
    assert [packet for _, packet in steps if packet.startswith("PUB")] == ["PUBLISH", "PUBACK"] * 3


def test_a_target_has_one_lasting_connection_however_often_it_is_saved(api, add_webhook, mosquitto):
    api.patch(f"{API}/webhooks/{add_webhook(url=mosquitto.url)['id']}/", {"name": "Home"})
    add_webhook(url=mosquitto.url, enabled=False)
    assert Job.objects.count() == 1


@pytest.mark.parametrize(
    ("end", "cause"),
    [("/a+b", "topic prefix"), ("?qos=2", "no setting “qos”"), ("0000", "host and port"), ("/word@host", "%2F")],
)
def test_a_bad_address_names_its_cause(api, mosquitto, end, cause):
    error = api.post(f"{API}/webhooks/", {"url": mosquitto.url + end}).json()["error"]
    assert cause in error and "s3cret" not in error
