"""Retention, holds, deletion, and sound."""

import io
from datetime import timedelta

import av
import numpy as np
import pytest
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from tests.footage import picture, three_people
from tests.webapp.calls import API, download, get, listed, upload, upload_resumably
from tests.webapp.crowd import store_crowd
from tests.webapp.lab_calls import made, post, store_examples
from tests.webapp.workers import send_all
from webapp.analysis.models import Flag
from webapp.core.storage import names_in
from webapp.footage import retention
from webapp.footage.privacy import models
from webapp.footage.recordings import orphans
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.footage.tasks import schedule_retention
from webapp.notifications.models import Rule, Target


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture
def an_hour_passes(run_jobs, committing):
    def wait():
        orphans.remove()
        schedule_retention()
        with committing():
            run_jobs()

    return wait


def aged(days, *recordings):
    Recording.objects.filter(pk__in=[r.pk for r in recordings]).update(filed_at=timezone.now() - timedelta(days=days))


def set_period(api, source, days):
    assert api.patch(f"{API}/sources/{source.pk}/privacy/", {"retention_days": days}).status_code == 200


def test_what_a_new_period_deletes_goes_at_once(api, recording, run_jobs):
    aged(10, recording)
    set_period(api, recording.source, 7)
    run_jobs()
    assert not Recording.objects.exists()


def test_a_source_states_its_purpose_and_keeps_everything_by_default(api, recording, an_hour_passes):
    path = f"sources/{recording.source_id}/privacy/"
    assert get(api, path) == {"purpose": "", "retention_days": None}
    api.patch(f"{API}/{path}", {"purpose": "Crowd safety at the gate"})
    assert [api.patch(f"{API}/{path}", {"retention_days": days}).status_code for days in (0, -1, 10**9)] == [400] * 3
    assert get(api, path) == {"purpose": "Crowd safety at the gate", "retention_days": None}
    aged(10_000, recording)
    an_hour_passes()
    assert get(api, f"recordings/{recording.pk}/keeping/")["deleted_after"] is None


def test_the_period_deletes_what_nothing_keeps(api, recording, alert, an_hour_passes):
    source, car_park = recording.source, Source.objects.create(name="Car park")
    old, held, young, moved = (store_crowd(2, 1, (), name) for name in ("old", "held", "young", "moved"))
    other = store_crowd(2, 1, (), "of another source", car_park)
    api.patch(f"{API}/recordings/{moved.pk}/", {"source": car_park.pk})
    aged(31, recording, old, held, moved, other)
    aged(29, young)
    api.patch(f"{API}/recordings/{moved.pk}/", {"source": source.pk})
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    api.post(f"{API}/recordings/{held.pk}/hold/", {"reason": "Asked for by the insurer"})
    assert get(api, f"sources/{source.pk}/expiry-preview/", days=30)["recordings"] == 1

    set_period(api, source, 30)
    an_hour_passes()
    assert set(Recording.objects.all()) == {recording, held, young, moved, other}
    assert names_in(old.folder) == [] and names_in(young.folder)
    [entry] = listed(api, "audit/", action="deleted")
    assert (entry["actor"], entry["subject"]) == ("Mien (itself)", "old")
    fates = [get(api, f"recordings/{kept.pk}/keeping/") for kept in (recording, held, young)]
    facts = [(fate["confirmed"], bool(fate["hold"]), bool(fate["deleted_after"])) for fate in fates]
    assert facts == [(True, False, False), (False, True, False), (False, False, True)]

    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "dismissed"})
    api.delete(f"{API}/recordings/{held.pk}/hold/")
    an_hour_passes()
    assert set(Recording.objects.all()) == {young, moved, other}


def test_a_verdict_that_comes_after_the_choice_still_keeps_it(api, recording, alert):
    aged(2, recording)
    set_period(api, recording.source, 1)
    [chosen] = retention.due(recording.source_id, 1)
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    retention.delete_if_due(chosen)
    assert Recording.objects.exists()


def test_nobody_deletes_a_held_recording(api, recording):
    path, chosen = f"{API}/recordings/{recording.pk}/", {"action": "delete", "ids": [recording.pk]}
    assert [api.post(f"{path}hold/", {"reason": "Case 12"}).status_code for _ in range(2)] == [201, 409]
    preview = api.post(f"{API}/recordings/deletion-preview/", chosen).json()
    assert (preview["recordings"], preview["held"]) == (0, 1)
    assert "on hold" in api.delete(path).json()["error"]
    assert api.post(f"{API}/recordings/bulk/", chosen).json()["changed"] == []
    assert [api.delete(f"{path}hold/").status_code for _ in range(2)] == [204, 409]
    assert api.delete(path).status_code == 204


def census():
    """The rows of every table but the log and the sources' change notes, which hold only ids; and the files."""
    tables = apps.get_models(include_auto_created=True)
    counts = {table._meta.label: table._base_manager.count() for table in tables}
    for label in ("privacy.Entry", "updates.Event", "updates.Stream"):
        del counts[label]
    return {**counts, "files": sorted(names_in())}


def test_deleting_says_first_what_goes_and_leaves_no_row_or_file(api, run_jobs, committing):
    Rule.objects.create(target=Target.objects.create(name="Desk", kind="webhook"))  # no worker runs here
    before = census()
    with committing():
        recording = store_crowd()
    flag = recording.flags.filter(alert=True).first()
    api.post(f"{API}/flags/{flag.pk}/verdict/", {"status": "confirmed", "note": "A fall"})
    api.post(f"{API}/recordings/{recording.pk}/corrections/", {"track": 1, "t": 1, "expression": "joy"})
    upload_resumably(api, download(api, f"recordings/{recording.pk}/original"), filename="again.mp4")
    store_examples(each=4, recording=recording)
    compared = made(api, "comparisons/", {"methods": [{"method": "kriging"}]})
    post(api, "models/", {"name": "Kriging", "draft": compared["entries"][1]["model"]}, 201)
    grown = {table for table, rows in census().items() if rows != before[table]}
    assert {"files", "alerts.Delivery", "uploads.Upload", "lab.Example", "review.Verdict"} <= grown

    assert api.post(f"{API}/recordings/deletion-preview/", {"ids": [recording.pk]}).json() == {
        **{"recordings": 1, "held": 0, "size": recording.size, "verdicts": 1, "confirmed": 1, "corrections": 1},
        **{"examples": 12, "retired_models": ["Kriging v1"]},
    }
    with committing():
        api.delete(f"{API}/recordings/{recording.pk}/")
    send_all()  # the jobs of its messages find nothing, and end
    # What stays is the retired model's card, and the emptied task that says why the comparison is void.
    assert census() == before | {"lab.ModelVersion": 1, "lab.Task": 1}
    assert listed(api, "lab/models/")[0]["retired_at"] and listed(api, "lab/tasks/")[0]["status"] != "done"


def test_the_files_of_a_recording_that_was_never_committed_are_removed(recording, an_hour_passes, monkeypatch):
    with transaction.atomic():
        never = store_crowd(seconds=2)
        transaction.set_rollback(True)
    an_hour_passes()
    assert names_in(never.folder)  # it may still be arriving
    monkeypatch.setattr(orphans, "LONGEST_ARRIVAL_SECONDS", -1)
    an_hour_passes()
    assert names_in(recording.folder) and not names_in(never.folder) and not names_in(orphans.MARKS)


def test_files_that_a_crash_left_behind_are_removed(api, recording, an_hour_passes):
    api.delete(f"{API}/recordings/{recording.pk}/")  # and what was to follow the commit does not run
    assert names_in(recording.folder)
    an_hour_passes()
    assert not names_in(recording.folder) and not models.Erasure.objects.exists()


def clip_with_sound(path, codec):
    with av.open(str(path), "w") as file:
        video, sound = file.add_stream(codec, rate=5), file.add_stream("aac", rate=8000, layout="mono")
        video.cctx.width, video.cctx.height = 480, 270
        for n in range(10):
            file.mux(video.encode(av.VideoFrame.from_ndarray(picture(three_people(n / 5)), format="rgb24")))
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(16000, dtype="f")[None] / 3), format="fltp", layout="mono")
        tone.sample_rate = 8000
        file.mux([*sound.encode(tone), *sound.encode(), *video.encode()])
    return path


def test_copies_and_exports_carry_no_sound(api, recording, alert, run_jobs, tmp_path):
    loud = upload(api, clip_with_sound(tmp_path / "loud.mp4", "mpeg4"))["id"]
    run_jobs()
    Flag.objects.filter(pk=alert.pk).update(recording=loud, start=0.5, end=1.5)

    def streams_of(path):
        with av.open(io.BytesIO(download(api, path))) as file:
            return [stream.type for stream in file.streams]

    assert streams_of(f"recordings/{loud}/original") == ["video", "audio"]
    assert streams_of(f"recordings/{loud}/video") == streams_of(f"flags/{alert.pk}/clip.mp4") == ["video"]
