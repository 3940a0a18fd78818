"""Cameras' addresses and settings, through the API. No worker runs here, so nothing is connected to."""

from datetime import timedelta
from urllib.parse import quote, unquote, urlsplit

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from tests.webapp.calls import API, get
from tests.webapp.workers import claim_watch
from webapp.cameras import addresses, cameras, service, wall
from webapp.cameras.models import Camera
from webapp.core.jobs import claims, queueing
from webapp.core.jobs.claims import ClaimLost
from webapp.footage.sources.models import Source

URL = "rtsp://guard:s3cret@127.0.0.1:9/main"


@pytest.fixture
def gate(api):
    return api.post(f"{API}/sources/", {"name": "Gate", "stream_url": URL}).json()["id"]


def change(api, source, url):
    return api.patch(f"{API}/sources/{source}/", {"stream_url": url})


@pytest.mark.parametrize(
    ("typed", "stored", "shown"),
    [
        (" RTSP://a:p@ss#1%@cam.lan/x y ", "rtsp://a:p%40ss%231%25@cam.lan/x%20y", "rtsp://a:***@cam.lan/x%20y"),
        ("rtsps://a:p%2Fw@[::1]:322/1", "rtsps://a:p%2Fw@[::1]:322/1", "rtsps://a:***@[::1]:322/1"),
        ("http://token@cam/v", "http://token@cam/v", "http://***@cam/v"),
        ("http://cam/v?usr=a&pwd=x&n=1", "http://cam/v?usr=a&pwd=x&n=1", "http://cam/v?usr=a&pwd=***&n=1"),
        ("rtsp://cam/user=a_password=x_n=1", "rtsp://cam/user=a_password=x_n=1", "rtsp://cam/user=a_password=***"),
    ],
)
def test_an_address_is_taken_as_typed_and_shown_without_its_password(api, gate, typed, stored, shown):
    assert change(api, gate, typed).json()["stream_url"] == shown
    assert change(api, gate, shown).status_code == 200
    assert Camera.objects.get().url == stored


@pytest.mark.parametrize(
    "url",
    [
        *("file:///s3cret", "concat:s3cret|b", "/dev/s3cret", "ftp://a:s3cret@cam/", "rtmp://a:s3cret@cam/"),
        *("rtsp://a:s3cret@", "rtsp://a:s3cret@cam:70000/", "rtsp://a:s3cret@[1.2]/", "rtsp://a:s3cret"),
        *("rtsp://a:12/s3cret@cam/", "http://cam/\r\nHost: s3cret", ["s3cret"], "rtsp://cam/" + "s3cret" * 400),
    ],
)
def test_any_other_address_is_refused_and_not_quoted(api, url):
    for path in ("sources/", "cameras/test/"):
        reply = api.post(f"{API}/{path}", {"name": "Gate", "stream_url": url})
        assert (reply.status_code, list(reply.json()["fields"])) == (400, ["stream_url"])
        assert "s3cret" not in reply.text


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=10))
def test_any_password_is_kept_and_hidden(password):
    url = addresses.checked(f"rtsp://guard:{quote(password, safe='@#:')}@cam/main")
    assert unquote(urlsplit(url).password) == password
    assert addresses.masked(url) == "rtsp://guard:***@cam/main"


def test_a_password_that_ffmpeg_would_cut_short_is_refused(api, gate):
    assert "too long" in change(api, gate, f"rtsp://guard:{'x' * 130}@127.0.0.1:9/main").json()["error"]


def test_the_stored_password_follows_a_new_path_but_no_other_host(api, gate):
    assert change(api, gate, "rtsp://guard:***@127.0.0.1:9/second").status_code == 200
    assert Camera.objects.get().url == URL.replace("main", "second")
    elsewhere = "rtsp://guard:***@127.0.0.1:7/second"
    assert "password again" in change(api, gate, elsewhere).json()["error"]
    assert api.post(f"{API}/cameras/test/", {"stream_url": elsewhere, "source": gate}).status_code == 400


def test_only_an_administrator_sets_or_sees_the_address(client_of, gate):
    analyst = client_of("analyst")
    assert get(analyst, f"sources/{gate}/")["stream_url"] == "rtsp://127.0.0.1:9"
    assert change(analyst, gate, "").status_code == 403
    assert analyst.patch(f"{API}/sources/{gate}/", {"watched_folder": "/srv"}).status_code == 403
    assert analyst.patch(f"{API}/sources/{gate}/", {"sensitivity": 0.6}).json()["camera"]["state"] == "connecting"


def test_a_new_address_or_deletion_shuts_out_the_worker_that_watched(api, gate):
    first = claim_watch(Camera)
    assert claim_watch(Camera) is None
    change(api, gate, URL)
    assert first.row().exists()
    change(api, gate, f"{URL}2")
    second = claim_watch(Camera)
    assert (first.row().exists(), second.row().exists()) == (False, True)
    assert api.delete(f"{API}/sources/{gate}/").status_code == 204
    with pytest.raises(ClaimLost), second.writing():
        pass


def test_cameras_are_shared_among_workers_and_taken_over_from_a_silent_one(db, settings, monkeypatch):
    def take_as_another_worker():
        monkeypatch.setattr(claims, "held", set())
        return len(list(supervisor.take_share()))

    settings.CAMERA_WORKERS, supervisor = 2, service.Supervisor(Camera)
    monkeypatch.setattr(service, "COURTESY_SECONDS", 1000)
    for name in "abcde":
        cameras.set_address(Source.objects.create(name=name), URL)
    assert (take_as_another_worker(), len(list(supervisor.take_share()))) == (3, 0)
    assert (take_as_another_worker(), take_as_another_worker()) == (2, 0)

    Camera.objects.update(heartbeat=timezone.now() - claims.SILENCE)
    queueing.sweep()
    monkeypatch.setattr(service, "COURTESY_SECONDS", 0)
    assert take_as_another_worker() == 5


def test_a_camera_that_no_worker_reports_on_shows_no_old_picture(api, gate):
    wall.show(gate, wall.Moment(None, b"old"))
    Camera.objects.update(reported_state="live", last_frame_at=timezone.now())
    assert get(api, f"cameras/{gate}/")["picture"]
    Camera.objects.update(last_frame_at=timezone.now() - timedelta(minutes=1))
    view = get(api, f"cameras/{gate}/")
    assert (view["camera"]["state"], view["picture"]) == ("unwatched", None)
