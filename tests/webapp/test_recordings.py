import hashlib
from datetime import UTC, datetime, timedelta

import pytest
from django.apps import apps

from tests.webapp.calls import API, get, listed, upload
from tests.webapp.crowd import store_crowd
from webapp.core.jobs.models import Job
from webapp.core.storage import names_in
from webapp.footage.sources.models import Source


def names(api, **filters):
    return [found["name"] for found in listed(api, "recordings/", **filters)]


def test_a_photo_goes_from_queued_to_done(api, photo, run_jobs):
    queued = upload(api, photo)
    assert (queued["status"], queued["name"], queued["error"]) == ("queued", "portrait.jpg", None)
    assert queued["sha256"] == hashlib.sha256(photo.read_bytes()).hexdigest()
    run_jobs()
    done = get(api, f"recordings/{queued['id']}/")
    assert (done["status"], done["progress"], done["kind"], done["width"]) == ("done", 1, "photo", 512)
    assert len(get(api, f"recordings/{done['id']}/readings/")["t"]) == 1
    assert len(get(api, f"recordings/{done['id']}/storyboard/")) == 1
    assert upload(api, photo)["duplicate_of"] == done["id"]
    assert not Job.objects.filter(subject__contains=f":{done['analysis']}:").exists()


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"<!DOCTYPE html><title>Log in</title>", "web page")])
def test_a_bad_file_fails_alone_with_its_cause(api, photo, run_jobs, tmp_path, content, cause):
    (tmp_path / "clip.mp4").write_bytes(content)
    bad, good = upload(api, tmp_path / "clip.mp4")["id"], upload(api, photo)["id"]
    run_jobs()
    failed = get(api, f"recordings/{bad}/")
    assert failed["status"] == "failed"
    assert cause in failed["error"]
    assert api.get(f"{API}/recordings/{bad}/export.json").json()["error"] == failed["error"]
    assert api.get(f"{API}/recordings/{bad}/frame.jpg").json()["error"] == failed["error"]
    assert get(api, f"recordings/{bad}/timeline/")["lanes"] == []
    assert get(api, f"recordings/{good}/")["status"] == "done"


def test_cancel_and_retry(api, photo, run_jobs):
    path = f"{API}/recordings/{upload(api, photo)['id']}/"
    assert api.post(f"{path}retry/").status_code == 409
    assert api.post(f"{path}cancel/").json()["status"] == "cancelled"
    run_jobs()
    assert api.get(path).json()["status"] == "cancelled"
    assert api.post(f"{path}cancel/").status_code == 409
    assert api.post(f"{path}retry/").json()["status"] == "queued"
    run_jobs()
    assert api.get(path).json()["status"] == "done"


def test_deleting_removes_every_row_and_file(api, recording, alert, django_capture_on_commit_callbacks):
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    api.post(f"{API}/recordings/{recording.pk}/corrections/", {"track": 1, "t": 1, "expression": "joy"})
    assert names_in(recording.folder)
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"{API}/recordings/{recording.pk}/").status_code == 204
    assert not names_in(recording.folder)
    models = [model for app in ("recordings", "review", "jobs") for model in apps.get_app_config(app).get_models()]
    assert [model for model in models if model.objects.exists()] == []


def test_a_row_has_its_strip_and_alerts(api, recording):
    [row] = listed(api, "recordings/")
    assert (row["alerts"], row["open_alerts"], row["playback"]) == (2, 2, "ready")
    assert [row["strip"]["negative"][second] for second in (2, 8, 12, 16)] == [0, 0.3, 0, 0.3]
    assert [round(start) for start, _ in row["strip"]["alerts"]] == [6, 14]


def test_search_and_filters(api, recording, photo):
    yard = Source.objects.create(name="Yard")
    store_crowd(seconds=5, turns=(), name="Вхід Північ.mp4", source=yard)
    upload(api, photo, started_at="2024-03-01T23:30:00")
    assert names(api, search="північ вхід") == names(api, source=yard.pk) == ["Вхід Північ.mp4"]
    assert names(api, search="%") == []
    assert names(api, status="queued") == names(api, after="2024-03-01", before="2024-03-01") == ["portrait.jpg"]
    assert names(api, flagged="open") == names(api, kind="group_shift") == ["gate.mp4"]
    assert names(api, flagged="none") == ["portrait.jpg", "Вхід Північ.mp4"]
    assert names(api, flagged="confirmed") == []


def test_pages_hold_each_recording_once(api, photo):
    ids = [upload(api, photo)["id"] for _ in range(5)]
    page, seen = {"next": f"{API}/recordings/?limit=2"}, []
    while page["next"]:
        page = api.get(page["next"]).json()
        seen += [found["id"] for found in page["results"]]
    assert seen == ids[::-1]


def test_the_cameras_clock_is_in_the_servers_zone_and_reaches_the_flags(api, recording, alert):
    changed = api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": "2026-05-01T14:03:00", "name": "Ґанок"})
    assert changed.json()["started_at"] == "2026-05-01T14:03:00+03:00"
    clock = datetime.fromisoformat(get(api, f"flags/{alert.pk}/")["started_at"])
    assert clock == datetime(2026, 5, 1, 11, 3, tzinfo=UTC) + timedelta(seconds=alert.start)
    assert names(api, search="ґанок") == ["Ґанок"]
    assert api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": "0026-05-01T14:03"}).status_code == 400


def test_actions_on_many(api, recording, photo, run_jobs):
    def act(action, **more):
        return api.post(f"{API}/recordings/bulk/", {"action": action, "ids": [recording.pk, queued, 999], **more})

    queued, strict = upload(api, photo)["id"], Source.objects.create(name="Hall", group_size=5)
    assert act("cancel").json()["changed"] == [queued]
    assert act("move").status_code == 400
    assert act("move", source=strict.pk).json()["changed"] == [recording.pk, queued]
    run_jobs()
    assert listed(api, "flags/", alert=True) == []
    assert act("retry").json()["changed"] == act("delete").json()["changed"] == [recording.pk, queued]
    assert names(api) == []
    assert not Job.objects.exists()
