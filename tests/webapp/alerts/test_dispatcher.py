"""The real processes, with receivers that stop and stall."""

import sys

import pytest

from tests.receiver import receiving
from tests.server import running_server, wait_for

STORE_CROWD = (
    "import django; django.setup(); from tests.webapp.crowd import *; store_crowd(); store_crowd(); store_crowd()"
)
ALERTS = 6


@pytest.fixture(scope="module")
def mien():
    with running_server(MIEN_WEBHOOK_ALLOWED_HOSTS="localhost, 127.0.0.1") as server:
        yield server
        assert "Traceback" not in server.log.read_text()


def test_no_alert_is_lost_or_held_up_when_receivers_and_mien_stop(mien):
    with receiving() as stalled, receiving() as stopped, receiving() as sound:
        for receiver in (stalled, stopped, sound):
            receiver.secret = mien.api.post("webhooks/", json={"url": receiver.url}).json()["secret"]
        stalled.answering.clear()
        stopped.stop()
        mien.run(sys.executable, "-c", STORE_CROWD)

        wait_for(lambda: len(mien.get("deliveries/", status="delivered")["results"]) == ALERTS, "the sound receiver")
        wait_for(stalled.ids, "the stalled receiver")
        mien.stop()
        under_way = stalled.ids()
        stalled.answering.set()
        stopped.start()
        mien.start()
        wait_for(lambda: not mien.get("deliveries/", status="waiting")["results"], "the outbox to empty")

        alerts = {flag["id"] for flag in mien.get("flags/", alert=True)["results"]}
        for receiver in (stalled, stopped, sound):
            pairs = set(zip(receiver.ids(), (message["data"]["id"] for message in receiver.messages()), strict=True))
            assert ({flag for _, flag in pairs}, len(pairs)) == (alerts, ALERTS)
        assert len(sound.requests) == ALERTS
        assert set(under_way) <= set(stalled.ids()[len(under_way) :])
