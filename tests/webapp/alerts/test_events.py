"""An alert's life, and the ids of other systems in its messages."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.webapp.alerts.test_rules import analyse_again
from tests.webapp.calls import API, listed, upload, upload_resumably
from tests.webapp.crowd import FRIGHT, QUARREL, Turn, store_crowd
from webapp.analysis import flagging, results, tasks
from webapp.analysis.models import Flag
from webapp.footage.recordings.models import Status
from webapp.notifications import flag_messages, sending
from webapp.notifications.models import Delivery, FlagEvent, OngoingFlag

EVERY_EVENT = {"events": FlagEvent.values}
SPREADING = [Turn((0, 1, 2, 3), "fear", 8, 14), Turn((4, 5), "fear", 10, 14)]


def life(target, **which):
    rows = Delivery.objects.filter(target=target["id"], status="waiting", **which).order_by("pk")
    return [(row.message["type"].removeprefix("flag."), len(row.message["data"]["tracks"])) for row in rows]


def judge(api, flag, **form):
    assert api.post(f"{API}/flags/{flag.pk}/verdict/", form).status_code < 300


def test_an_alert_that_grows_ends_and_is_confirmed_is_followed_by_those_who_ask(api, add_webhook):
    usual, every, last = add_webhook(), add_webhook(EVERY_EVENT), add_webhook({"events": ["ended"]})
    flag = store_crowd(turns=SPREADING).flags.get(alert=True, kind="group_shift")
    judge(api, flag, status="confirmed")
    judge(api, flag, note="A comment is no verdict.")
    assert life(every, flag=flag) == [("raised", 4), ("updated", 6), ("ended", 6), ("judged", 6)]
    assert (life(usual, flag=flag), life(last, flag=flag)) == ([("raised", 4)], [("ended", 6)])
    assert sending.in_words(Delivery.objects.latest("pk").message)[1].startswith("Confirmed by admin")
    assert not OngoingFlag.objects.exists()


def test_a_verdict_that_is_undone_is_told(api, add_webhook):
    add_webhook({"events": ["judged"]})
    flag = store_crowd(turns=[FRIGHT]).flags.get(alert=True)
    judge(api, flag, status="dismissed")
    api.delete(f"{API}/flags/{flag.pk}/verdict/")
    assert [row.message["data"]["status"] for row in Delivery.objects.order_by("pk")] == ["dismissed", "open"]


def test_an_alert_that_is_cut_short_ends(add_webhook):
    recording, target = store_crowd(turns=[FRIGHT]), add_webhook(EVERY_EVENT)
    found = flagging.for_engine(recording.flags.get(alert=True))
    results.update(recording.analysis, status=Status.RUNNING)
    flagging.store(recording, [replace(found, number=99, start=15, end=16, open=True)])
    assert life(target) == [("raised", 3)]
    tasks.end(recording.analysis, Status.CANCELLED)
    assert life(target) == [("raised", 3), ("ended", 3)]


def test_nothing_follows_an_alert_that_was_kept_quiet_or_found_again(api, add_webhook):
    target = add_webhook({**EVERY_EVENT, "quiet_seconds": 60})
    recording = store_crowd(turns=[FRIGHT, QUARREL])
    judge(api, recording.flags.get(alert=True, expression="anger"), status="confirmed")
    analyse_again(recording)
    assert life(target) == [("raised", 3), ("ended", 3)]


@given(st.lists(st.tuples(st.integers(3, 100), st.floats(0, 1), st.sampled_from(["fear", "anger"])), max_size=200))
def test_however_an_alert_wavers_it_gives_few_updates(states):
    told, updates = OngoingFlag(people=3, strength=0.3, expressions=["fear"]), 0
    for people, strength, expression in states * 20:
        flag = Flag(tracks=[0] * people, strength=strength, expression=expression)
        if flag_messages.has_grown(flag, told):
            told, updates = flag_messages.remember(flag, told), updates + 1
    assert updates <= 23


@pytest.mark.parametrize(("events", "cause"), [(["closed"], "“closed” is not an event"), ([], "at least one event")])
def test_bad_events_are_refused(api, receiver, events, cause):
    reply = api.post(f"{API}/webhooks/", {"url": receiver.url, "rules": [{"events": events}]})
    assert (reply.status_code, cause in reply.json()["error"]) == (400, True), reply.json()


def test_external_ids_are_set_found_and_sent(api, add_webhook, photo):
    source = api.post(f"{API}/sources/", {"name": "Yard", "external_id": "cam/7"}).json()["id"]
    plain = upload(api, photo, source=source, external_id="a")["id"]
    resumed = upload_resumably(api, photo.read_bytes(), source=source, external_id="b")["recording"]
    assert [row["id"] for row in listed(api, "sources/", external_id="cam/7")] == [source]
    assert [[row["id"] for row in listed(api, "recordings/", external_id=id)] for id in "abc"] == [
        [plain],
        [resumed],
        [],
    ]

    add_webhook({"events": ["judged"]})
    recording = store_crowd(turns=[FRIGHT])
    api.patch(f"{API}/recordings/{recording.pk}/", {"external_id": "clip 1"})
    api.patch(f"{API}/sources/{recording.source_id}/", {"external_id": "gate"})
    judge(api, recording.flags.get(alert=True), status="confirmed")
    data = Delivery.objects.get().message["data"]
    assert (data["source_external_id"], data["recording_external_id"]) == ("gate", "clip 1")
