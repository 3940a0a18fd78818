import base64
import io
from datetime import timedelta

import numpy as np
import pytest
from django.db import transaction
from django.utils import timezone
from PIL import Image
from standardwebhooks import WebhookVerificationError

from tests.webapp.calls import API, get, listed, share_of_footage
from tests.webapp.crowd import store_crowd
from tests.webapp.workers import claim_next
from webapp.core.jobs import claims, running
from webapp.core.jobs.models import Lane
from webapp.notifications import sending, tasks, webhooks
from webapp.notifications.models import Delivery


def try_out(api, webhook):
    return api.post(f"{API}/webhooks/{webhook['id']}/test/").json()


def test_a_new_webhook_gets_one_signed_message_for_each_group(api, receiver, send_all):
    receiver.secret = api.post(f"{API}/webhooks/", {"url": receiver.url}).json()["secret"]
    recording = store_crowd()
    send_all()
    send_all()

    alerts = listed(api, "flags/", alert=True)
    messages = receiver.messages()
    assert [message["data"]["id"] for message in messages] == [alert["id"] for alert in alerts]
    assert len(set(receiver.ids())) == 2
    first = messages[0]["data"]
    assert messages[0]["type"] == "flag.raised"
    assert (first["kind"], first["expression"], first["tracks"]) == ("group_shift", "fear", alerts[0]["tracks"])
    assert (first["sentence"], first["source_name"]) == (alerts[0]["sentence"], recording.source.name)
    assert first["link"] == f"http://testserver/recordings/{recording.pk}?t={first['start']:.1f}&flag={first['id']}"
    assert "picture" not in first
    assert [delivery["status"] for delivery in listed(api, "deliveries/")] == ["delivered"] * 2


def test_a_webhook_that_is_added_by_a_form_is_on_and_stays_as_it_was_set(api, receiver):
    added = api.post(f"{API}/webhooks/", {"url": receiver.url}, format="multipart").json()
    assert (added["enabled"], len(added["rules"])) == (True, 1)
    path = f"{API}/webhooks/{added['id']}/"
    api.patch(path, {"enabled": False, "rules": [{"quiet_seconds": 5}]})
    renamed = api.patch(path, {"name": "Desk"}, format="multipart").json()
    assert (renamed["enabled"], renamed["rules"][0]["quiet_seconds"]) == (False, 5)


def test_a_message_is_stored_with_its_flag_or_not_at_all(add_webhook):
    add_webhook()
    with transaction.atomic():
        store_crowd()
        assert Delivery.objects.count() == 2
        transaction.set_rollback(True)
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(("choice", "shows_footage"), [("footage", True), ("anonymous", False)])
def test_a_rule_can_ask_for_a_picture(add_webhook, receiver, send_all, choice, shows_footage):
    add_webhook({"picture": choice})
    store_crowd()
    send_all()
    picture = Image.open(io.BytesIO(base64.b64decode(receiver.messages()[0]["data"]["picture"])))
    assert picture.width == 640
    assert (share_of_footage(np.asarray(picture)) > 0.5) == shows_footage


def test_a_failed_message_is_repeated_later_with_the_same_id(api, add_webhook, receiver, send_all):
    add_webhook()
    store_crowd()
    receiver.status = 503
    send_all()
    newer, older = listed(api, "deliveries/", status="waiting")
    assert [attempt["error"] for attempt in older["attempts"]] == ["The receiver answered 503."]
    assert older["due_at"] > older["attempts"][0]["at"]

    # One success brings the others forward.
    receiver.status = 200
    tasks.schedule(Delivery.objects.all(), timezone.now() + timedelta(hours=1))
    api.post(f"{API}/deliveries/{older['id']}/resend/")
    send_all()
    send_all()
    assert receiver.ids() == [older["message_id"], newer["message_id"]] * 2
    assert receiver.messages()[:2] == receiver.messages()[2:]
    assert not listed(api, "deliveries/", status="waiting")


def test_in_a_long_outage_one_failure_stands_for_all(add_webhook, receiver):
    add_webhook()
    store_crowd()
    receiver.status = 503
    Delivery.objects.update(tries=20)
    running.run(claim_next(Lane.SEND))
    assert claim_next(Lane.SEND) is None


def test_pauses_double_up_to_five_minutes():
    for tries, longest in {0: 1, 1: 2, 2: 4, 8: 256, 9: 300, 5000: 300}.items():
        assert 0.8 * longest <= sending.pause_after(tries).total_seconds() <= longest


@pytest.mark.parametrize(
    ("asked", "seconds"), [("120", 120), ("999999", 3600), ("Fri, 01 Jan 2100 00:00:00 GMT", 3600), ("soon", 1)]
)
def test_a_receiver_may_ask_for_a_pause(add_webhook, receiver, send_all, asked, seconds):
    add_webhook()
    store_crowd()
    receiver.status, receiver.headers = 429, {"Retry-After": asked}
    before = timezone.now()
    send_all()
    failed_at = Delivery.objects.first().due_at - timedelta(seconds=seconds)
    assert before - timedelta(seconds=0.2) <= failed_at <= timezone.now()


def test_a_receiver_that_is_gone_is_turned_off_and_named_and_its_messages_wait(api, add_webhook, receiver, send_all):
    path = f"webhooks/{add_webhook(name='Desk')['id']}/"
    store_crowd()
    Delivery.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    receiver.status = 410
    send_all()
    assert (get(api, path)["enabled"], get(api, path)["waiting"]) == (False, 2)
    assert get(api, "system/")["problems"][-1] == "Alerts are not getting through to “Desk”, which is turned off."
    receiver.status = 204
    api.patch(f"{API}/{path}", {"enabled": True})
    send_all()
    assert len(listed(api, "deliveries/", status="delivered")) == 2


def test_after_a_week_a_message_fails_and_can_be_sent_by_hand(api, add_webhook, receiver, send_all):
    webhook = add_webhook()
    store_crowd()
    Delivery.objects.update(created_at=timezone.now() - timedelta(days=8))
    receiver.stop()
    send_all()
    failed = listed(api, "deliveries/", status="failed")
    assert [delivery["attempts"][0]["error"] for delivery in failed] == [
        "The connection failed: Connection refused."
    ] * 2
    assert get(api, f"webhooks/{webhook['id']}/")["last_status"] == "failed"

    receiver.start()
    api.post(f"{API}/deliveries/{failed[0]['id']}/resend/")
    send_all()
    assert receiver.ids() == [failed[0]["message_id"]]


def test_a_slow_target_holds_up_only_itself_and_no_message_is_sent_twice_at_once(add_webhook, monkeypatch):
    monkeypatch.setattr(claims, "held", set())
    add_webhook()
    for _ in range(3):
        store_crowd()
    while claim := claim_next(Lane.SEND):
        claims.held.add(claim)
    assert len(claims.held) == tasks.AT_ONCE
    tasks.schedule(Delivery.objects.all())
    other = add_webhook()
    store_crowd()
    assert [job.group for job in running.available(Lane.SEND)] == [str(other["id"])] * 2
    claims.held.clear()
    assert running.available(Lane.SEND).count() == Delivery.objects.count() - tasks.AT_ONCE


def test_the_test_button_says_how_it_went(api, add_webhook, receiver):
    webhook = add_webhook()
    assert try_out(api, webhook)["status"] == "delivered"
    assert receiver.messages()[0]["type"] == "test"
    receiver.status = 404
    failed = try_out(api, webhook)
    assert (failed["status"], failed["attempts"][0]["error"]) == ("failed", "The receiver answered 404.")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(api, add_webhook, receiver, status):
    receiver.status = status
    assert "redirects are not followed" in try_out(api, add_webhook())["attempts"][0]["error"]
    assert [request.path for request in receiver.requests] == ["/hook"]


def test_a_receiver_that_never_answers_is_cut_off(api, add_webhook, receiver, monkeypatch):
    monkeypatch.setattr(webhooks, "ANSWER_SECONDS", 0.2)
    receiver.answering.clear()
    assert try_out(api, add_webhook())["attempts"][0]["error"] == "The receiver did not answer in time."


def test_a_new_secret_replaces_the_old(api, add_webhook, receiver):
    webhook = add_webhook()
    secret = api.post(f"{API}/webhooks/{webhook['id']}/secret/").json()["secret"]
    try_out(api, webhook)
    with pytest.raises(WebhookVerificationError):
        receiver.messages()
    receiver.secret = secret
    assert len(receiver.messages()) == 1


def test_a_password_is_sent_to_the_receiver_and_shown_to_nobody(api, add_webhook, receiver):
    webhook = add_webhook(url=receiver.url.replace("//", "//guard:s%40cret@") + "/вхід?a=b c")
    assert "cret" not in str([webhook["url"], webhook["name"]])
    assert api.patch(f"{API}/webhooks/{webhook['id']}/", webhook).json() == webhook
    try_out(api, webhook)
    [request] = receiver.requests
    assert request.headers["authorization"] == "Basic " + base64.b64encode(b"guard:s@cret").decode()
    assert request.path == "/hook/%D0%B2%D1%85%D1%96%D0%B4?a=b%20c"


def test_a_webhook_that_is_off_gets_nothing(add_webhook):
    add_webhook(enabled=False)
    store_crowd()
    assert not Delivery.objects.exists()


def test_deleting_a_recording_removes_its_messages(api, add_webhook):
    add_webhook()
    api.delete(f"{API}/recordings/{store_crowd().pk}/")
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    "url", ["", "hook", "http://", "http://127.0.0.1:99999/", "file:///hook", "http://127.0.0.1/\na"]
)
def test_a_bad_address_is_refused(api, receiver, url):
    response = api.post(f"{API}/webhooks/", {"url": url})
    assert (response.status_code, list(response.json()["fields"])) == (400, ["url"])
