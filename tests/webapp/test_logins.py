"""A refused password is not tried again and again. The cameras are on loopback, and count their failed logins."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from tests.cameras import PASSWORD, Lock, MjpegCamera
from tests.footage import write_clip
from tests.server import running_server, wait_for
from tests.webapp.workers import claim_watch
from webapp.cameras import logins
from webapp.cameras.cameras import set_address, watch
from webapp.cameras.logins import Attempt
from webapp.cameras.models import Camera
from webapp.core.jobs.claims import ClaimLost
from webapp.footage.sources.models import Source


def channel(number, login="guard:s3cret"):
    return f"rtsp://{login}@127.0.0.1:9/{number}"


@pytest.fixture
def later(db, monkeypatch):
    def later(span):
        now = timezone.now() + span
        monkeypatch.setattr(timezone, "now", lambda: now)

    later(timedelta())
    return later


def refuse(url, has_worked=False):
    attempt = Attempt(url, has_worked)
    assert attempt.take_turn()
    attempt.note_refused()


def test_forty_channels_with_a_wrong_password_make_one_try_even_across_a_restart(tmp_path):
    def cameras():
        return [source["camera"] for source in server.get("sources/", group="Hall", limit=100)["results"]]

    quick = {"MIEN_CAMERA_SILENCE_SECONDS": "4", "MIEN_CAMERA_WORKERS": "2", "MIEN_WORKERS": "1"}
    camera = MjpegCamera(write_clip(tmp_path / "three.mp4", seconds=1))
    camera.lock = Lock("Basic")
    with camera, running_server(**quick) as server:
        wrong = camera.url.replace(PASSWORD, "wrong")
        many = [{"name": f"Hall {n}", "group": "Hall", "stream_url": f"{wrong}?channel={n}"} for n in range(40)]
        first, *_ = server.api.post("sources/bulk/", json={"cameras": many}).raise_for_status().json()
        wait_for(lambda: all(one["silent"] for one in cameras()), "all to go silent")
        assert camera.lock.failures == 1
        for one in cameras():
            assert "refused the user name or the password" in one["error"]
            assert datetime.fromisoformat(one["next_try_at"]) > timezone.now() + timedelta(minutes=30)

        server.kill()
        server.start()
        server.api.post("sources/", json={"name": "Late", "group": "Hall", "stream_url": wrong}).raise_for_status()
        wait_for(lambda: all(one["silent"] and one["state"] == "offline" for one in cameras()), "the new workers")
        assert camera.lock.failures == 1

        server.api.patch(f"sources/{first['id']}/", json={"stream_url": camera.url}).raise_for_status()
        wait_for(lambda: cameras()[0]["last_frame_at"], "the new address")
        assert (cameras()[0]["next_try_at"], camera.lock.failures) == (None, 1)
        assert "Traceback" not in server.log.read_text()


def test_channels_connect_in_turn_and_sooner_once_the_login_is_known_to_work(later):
    first = Attempt(channel(1))
    assert first.take_turn()
    later(logins.SHORT_TURN)
    assert not Attempt(channel(2)).take_turn()
    assert Attempt(channel(2, "other:s3cret")).take_turn()
    first.note_accepted()
    assert [Attempt(channel(n)).take_turn() for n in (2, 3)] == [True, False]
    later(logins.SHORT_TURN)
    assert Attempt(channel(3)).take_turn()


def test_a_password_that_was_changed_on_the_recorder_bars_every_channel_until_the_wait_is_over(later):
    Attempt(channel(2)).note_accepted()
    refuse(channel(1), has_worked=True)
    later(timedelta(minutes=31))
    assert not any(Attempt(channel(n), has_worked=True).take_turn() for n in (1, 2))
    later(logins.WAIT - timedelta(minutes=31))
    assert [Attempt(channel(n), has_worked=True).take_turn() for n in (1, 2)] == [False, True]


def test_a_channel_that_the_account_may_not_see_blinds_no_other(later):
    refuse(channel(1))
    working = Attempt(channel(2), has_worked=True)
    assert working.take_turn()
    working.note_accepted()
    assert [Attempt(channel(n)).take_turn() for n in (1, 3)] == [False, True]


def test_a_camera_that_only_waits_for_its_turn_after_a_restart_is_not_silent_at_once(later, monkeypatch, settings):
    def note_then_let_time_pass(_):
        states.append(Camera.objects.values_list("reported_state", "silent").get())
        claim.lost = not settings.CAMERA_SILENCE_SECONDS
        settings.CAMERA_SILENCE_SECONDS = 0

    set_address(Source.objects.get(), channel(2))
    Camera.objects.update(reported_state="live", last_frame_at=timezone.now() - timedelta(hours=1))
    assert Attempt(channel(1)).take_turn()
    states, claim = [], claim_watch(Camera)
    monkeypatch.setattr("webapp.cameras.cameras.time.sleep", note_then_let_time_pass)
    with pytest.raises(ClaimLost):
        watch(claim)
    assert states == [("connecting", False), ("offline", True)]


def test_a_password_in_the_path_is_a_login_and_an_address_without_one_never_waits(later):
    for pattern in ("rtsp://127.0.0.1:9/user=a_password=x_channel={}", "http://127.0.0.1:9/v?n={}&pwd=x"):
        refuse(pattern.format(1))
        assert Attempt(pattern.format(2)).barred_until()
    refuse("rtsp://127.0.0.1:9/1")
    assert Attempt("rtsp://127.0.0.1:9/1").take_turn()


def test_a_test_that_succeeds_ends_the_wait(api, later, tmp_path):
    with MjpegCamera(write_clip(tmp_path / "three.mp4", seconds=1)) as camera:
        url = camera.url.replace("@G", "%40G")
        refuse(url)
        wrong = api.post("/api/v1/cameras/test/", {"stream_url": url.replace("guard", "other")})
        assert (wrong.json()["code"], bool(Attempt(url).barred_until())) == ("login_refused", True)
        assert api.post("/api/v1/cameras/test/", {"stream_url": url}).status_code == 200
    assert not Attempt(url).barred_until()
