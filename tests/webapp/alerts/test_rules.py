from dataclasses import replace
from datetime import datetime, time, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from tests.webapp.calls import API, listed
from tests.webapp.crowd import FRIGHT, QUARREL, Turn, analyse_as_scripted, claim_analysis, store_crowd
from webapp.analysis import flagging, scheduling
from webapp.footage.recordings.models import Analysis, Recording, Status
from webapp.footage.sources.models import Source
from webapp.notifications import outbox
from webapp.notifications.models import Delivery, Rule

LONER = Turn((5,), "sadness", 4, 9)


def told(status="waiting"):
    return [row.message["data"]["expression"] for row in Delivery.objects.filter(status=status).order_by("pk")]


def analyse_again(recording, **script):
    with transaction.atomic():
        assert scheduling.restart(recording)
        recording = Recording.objects.get(pk=recording.pk)
        claim = claim_analysis(recording)
    analyse_as_scripted(claim, recording, **script)


def test_notes_are_sent_only_if_a_rule_names_their_kind(add_webhook):
    add_webhook()
    store_crowd(turns=[LONER])
    assert told() == []
    notes = add_webhook({"kinds": ["sudden_shift"]})
    store_crowd(turns=[LONER, QUARREL])
    assert "sadness" in told()
    assert not any(row.flag.alert for row in Delivery.objects.filter(target=notes["id"]))


def test_a_rule_narrows_by_source_and_never_widens(api, add_webhook):
    gate, yard = Source.objects.get(), Source.objects.create(name="Yard")
    webhook = add_webhook({"sources": [yard.pk]})
    store_crowd(source=gate)
    assert told() == []
    recording = store_crowd(source=yard)
    assert told() == ["fear", "anger"]

    api.delete(f"{API}/recordings/{recording.pk}/")
    assert api.delete(f"{API}/sources/{yard.pk}/").status_code == 204
    api.patch(f"{API}/webhooks/{webhook['id']}/", {"rules": listed(api, "webhooks/")[0]["rules"]})
    store_crowd(source=gate)
    assert told() == []


def test_a_rule_narrows_by_strength(add_webhook, recording):
    weaker, stronger = recording.flags.filter(alert=True).order_by("strength")
    add_webhook({"min_strength": (weaker.strength + stronger.strength) / 2})
    store_crowd()
    assert told() == [stronger.expression]


def test_an_alert_is_sent_once_when_it_grows_past_the_rules_strength(add_webhook, alert):
    add_webhook({"min_strength": 0.9})
    alert.recording.current.status = Status.RUNNING
    for strength in (0.89, 0.91, 0.95):
        flagging.store(alert.recording, [replace(flagging.for_engine(alert), strength=strength)])
    assert [row.message["data"]["strength"] for row in Delivery.objects.all()] == [0.91]


def test_hours_are_those_of_the_cameras_clock(add_webhook):
    recording = store_crowd(turns=[])
    Recording.objects.update(started_at=timezone.make_aware(datetime(2026, 5, 1, 21, 59, 50)))
    add_webhook({"from_time": "22:00", "until_time": "6:00", "days": [5]})
    Analysis.objects.update(status=Status.FAILED, analysed_until=0)
    analyse_again(recording)
    assert told() == ["anger"]


@given(st.sets(st.integers(1, 7), min_size=1), st.integers(0, 23), st.integers(1, 24), st.integers(0, 167))
def test_hours_run_on_from_the_day_on_which_they_begin(days, first, length, hour):
    rule = Rule(days=days, from_time=time(first), until_time=time((first + length) % 24))
    covered = {((day - 1) * 24 + first + step) % 168 for day in days for step in range(length)}
    monday = timezone.make_aware(datetime(2026, 5, 4))
    assert rule.covers(monday + timedelta(hours=hour)) == (hour in covered)


@pytest.mark.parametrize(("seconds", "sent", "held"), [(60, ["fear"], ["anger"]), (5, ["fear", "anger"], [])])
def test_a_quiet_period_runs_in_the_footages_time(add_webhook, seconds, sent, held):
    add_webhook({"quiet_seconds": seconds})
    store_crowd()
    assert (told(), told("held")) == (sent, held)


def test_neither_a_note_nor_another_source_hushes_an_alert(add_webhook):
    add_webhook({"kinds": ["group_shift", "sudden_shift"], "quiet_seconds": 3600})
    store_crowd(turns=[LONER, QUARREL])
    store_crowd(turns=[FRIGHT], source=Source.objects.create(name="Yard"))
    sent = Delivery.objects.filter(status="waiting", topic="group_shift").order_by("pk")
    assert [row.flag.expression for row in sent] == ["anger", "fear"]


def test_rules_that_overlap_give_one_message(add_webhook):
    add_webhook({}, {"picture": "anonymous"}, {"quiet_seconds": 60})
    store_crowd()
    assert told() == ["fear", "anger"]
    assert {row.picture for row in Delivery.objects.all()} == {"anonymous"}


def test_new_settings_send_nothing(api, add_webhook, run_jobs):
    add_webhook()
    recording = store_crowd()
    for group_size, alerts in ((5, 0), (3, 2)):
        api.patch(f"{API}/sources/{recording.source_id}/", {"group_size": group_size})
        run_jobs()
        assert recording.flags.filter(alert=True, current=True).count() == alerts
    assert told() == ["fear", "anger"]


def test_analysing_again_sends_nothing(add_webhook):
    add_webhook()
    recording = store_crowd()
    analyse_again(recording, turns=[])
    analyse_again(recording)
    assert recording.flags.filter(alert=True).count() == 2
    assert told() == ["fear", "anger"]


def test_the_part_that_a_cancelled_analysis_never_reached_is_news(add_webhook):
    add_webhook()
    recording = store_crowd(turns=[FRIGHT])
    Analysis.objects.update(status=Status.CANCELLED, analysed_until=10)
    analyse_again(recording)
    assert told() == ["fear", "anger"]


def test_a_silent_camera_is_reported_and_so_is_its_return(add_webhook, receiver, send_all):
    add_webhook({"kinds": ["group_shift"]})
    add_webhook()
    source = Source.objects.get()
    outbox.camera_back(source)
    outbox.camera_silent(source, timezone.make_aware(datetime(2026, 5, 1, 14, 3)), "It refused the connection.")
    outbox.camera_back(source)
    outbox.camera_back(source)
    send_all()
    silent, back = receiver.messages()
    assert (silent["type"], back["type"], back["data"]["source"]) == ("camera.silent", "camera.back", source.pk)
    assert silent["data"]["sentence"] == "The camera has sent no picture since 14:03:00. It refused the connection."


@pytest.mark.parametrize(
    "rule",
    [
        {"kinds": []},
        {"kinds": ["panic"]},
        {"from_time": "22:00"},
        {"days": [0]},
        {"sources": [999]},
        {"min_strength": 2},
    ],
)
def test_a_bad_rule_is_refused_and_the_old_ones_stay(api, add_webhook, rule):
    webhook = add_webhook({"quiet_seconds": 30})
    assert api.patch(f"{API}/webhooks/{webhook['id']}/", {"rules": [{}, rule]}).status_code == 400
    assert listed(api, "webhooks/") == [webhook]
