"""What the log and the receivers are told after an outage."""

from datetime import timedelta

from django.utils import timezone

from tests.webapp.calls import API, get, listed
from tests.webapp.crowd import FRIGHT, store_crowd
from tests.webapp.workers import claim_watch
from webapp.cameras import cameras
from webapp.cameras.models import Camera
from webapp.footage.sources.models import Source
from webapp.notifications.camera_messages import camera_back, camera_silent
from webapp.notifications.models import Delivery


def kinds(receiver):
    return [message["type"] for message in receiver.messages()]


def test_after_an_outage_the_last_word_on_a_dead_camera_is_that_it_is_silent(
    add_webhook, receiver, send_all, retry_all
):
    add_webhook()
    source, receiver.status = Source.objects.get(), 503
    camera_silent(source, timezone.now())
    camera_back(source)
    camera_silent(source, timezone.now())
    send_all()
    receiver.status, receiver.requests = 204, []
    retry_all()
    assert kinds(receiver) == ["camera.silent", "camera.back", "camera.silent"]
    assert receiver.ids() == [delivery.message_id for delivery in Delivery.objects.order_by("pk")]


def test_a_message_that_is_refused_holds_up_no_other_alert(add_webhook, receiver, retry_all):
    add_webhook({"events": ["raised", "ended"]})
    receiver.refused = b'"expression": "fear"'
    store_crowd()
    retry_all()
    told = {(message["type"], message["data"]["expression"]) for message in receiver.messages()}
    assert told == {("flag.raised", "fear"), ("flag.raised", "anger"), ("flag.ended", "anger")}


def test_a_silent_camera_is_back_once_its_corrected_address_gives_a_picture(add_webhook, receiver, retry_all, settings):
    add_webhook()
    settings.CAMERA_SILENCE_SECONDS, source = 0, Source.objects.get()
    cameras.set_address(source, f"{receiver.url}/wrong")
    cameras.Watcher(claim_watch(Camera))._report_offline("It answered 404.")
    cameras.set_address(source, f"{receiver.url}/right")
    cameras.Watcher(claim_watch(Camera))._report(error="", silent=False)
    retry_all()
    assert kinds(receiver) == ["camera.silent", "camera.back"]


def test_a_clock_that_is_set_back_does_not_delay_word_of_silence(add_webhook, receiver, settings, monkeypatch):
    add_webhook()
    settings.CAMERA_SILENCE_SECONDS, now = 60, timezone.now()
    cameras.set_address(Source.objects.get(), receiver.url)
    Camera.objects.update(last_frame_at=now - timedelta(seconds=61))
    watcher = cameras.Watcher(claim_watch(Camera))
    monkeypatch.setattr(timezone, "now", lambda: now - timedelta(hours=1))
    watcher._report_offline("It refused the connection.")
    assert Delivery.objects.get().message["type"] == "camera.silent"


def test_a_late_delivery_has_the_time_at_which_it_got_through(api, add_webhook, receiver, send_all, retry_all):
    add_webhook()
    receiver.status = 503
    store_crowd(turns=[FRIGHT])
    send_all()
    assert listed(api, "deliveries/")[0]["delivered_at"] is None
    receiver.status = 204
    retry_all()
    [delivery] = listed(api, "deliveries/")
    assert delivery["delivered_at"] == delivery["attempts"][-1]["at"] != delivery["attempts"][0]["at"]


def test_a_new_address_is_not_blamed_for_the_old_one(api, add_webhook, receiver):
    path, receiver.status = f"webhooks/{add_webhook()['id']}/", 404
    api.post(f"{API}/{path}test/")
    assert api.patch(f"{API}/{path}", {"name": "Desk", "url": get(api, path)["url"]}).json()["last_status"] == "failed"
    assert api.patch(f"{API}/{path}", {"url": f"{receiver.url}/right"}).json()["last_status"] is None


def test_sending_now_to_a_target_that_is_off_says_so(api, add_webhook):
    path = f"{API}/webhooks/{add_webhook(name='Desk')['id']}/"
    trial = api.post(f"{path}test/").json()
    api.patch(path, {"enabled": False})
    reply = api.post(f"{API}/deliveries/{trial['id']}/resend/")
    assert (reply.status_code, reply.json()["error"]) == (409, "“Desk” is turned off; turn it on to send this message.")
    assert listed(api, "deliveries/") == [trial]
