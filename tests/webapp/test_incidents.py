import io
import subprocess
from datetime import timedelta
from zipfile import ZipFile

import numpy as np
import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from tests.footage import write_clip
from tests.webapp.calls import API, download, get, listed, share_of_footage, upload, upload_resumably
from tests.webapp.crowd import store_crowd
from tests.webapp.test_exports import frames_of, text_of
from tests.webapp.test_marks import mark
from tests.webapp.workers import claim_next, run_jobs
from webapp.core.jobs import queueing, running
from webapp.core.jobs.models import Lane
from webapp.core.storage import delete_folder, names_in
from webapp.footage import retention
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.incidents import packing
from webapp.incidents.models import Package


@pytest.fixture
def yard(api, recording):
    """A second camera, which started four seconds before the first."""
    yard = store_crowd(name="yard.mp4", source=Source.objects.create(name="Yard"))
    for footage, start in ((recording, "21:40:04"), (yard, "21:40:00")):
        api.patch(f"{API}/recordings/{footage.pk}/", {"started_at": f"2026-05-01T{start}"})
    return yard


@pytest.fixture
def path(api, recording, alert, yard):
    """Of an incident with an alert from each camera, and a mark on the first."""
    flags = [alert.pk, yard.flags.get(alert=True, expression="fear").pk]
    marks = [mark(api, recording=recording.pk, start=12, end=14, text="A bag")["id"]]
    return open_incident(api, name="At the gate", flags=flags, marks=marks)


def open_incident(client, **form):
    response = client.post(f"{API}/incidents/", form)
    assert response.status_code == 201, response.content
    return f"incidents/{response.json()['id']}/"


def package(client, path, **options):
    assert client.get(f"{API}/{path}export.zip", options).status_code == 202
    run_jobs()
    return ZipFile(io.BytesIO(download(client, f"{path}export.zip", **options)))


def report_in(archive):
    return PdfReader(io.BytesIO(archive.read("report.pdf")))


def words_in(archive):
    return " ".join(text_of(report_in(archive)).split())


def test_the_story_runs_by_the_clock_across_cameras(api, path, alert):
    api.post(f"{API}/{path}parts/", {"flags": [alert.pk, alert.pk]})
    incident = get(api, path)
    assert [part["source_name"] for part in incident["parts"]] == ["Yard", "Uploads", "Uploads"]
    times = [shot["at"] for shot in incident["storyboard"]]
    assert (len(times), times) == (5, sorted(times))
    assert incident["storyboard"][-1]["caption"] == "Marked by admin (key): A bag"
    [row] = listed(api, "incidents/", state="open")
    assert (row["source_names"], len(row["flags"]), len(row["marks"])) == (["Uploads", "Yard"], 2, 1)


def test_what_lies_close_in_time_is_suggested_from_ones_own_sources(api, client_of, recording, alert, yard):
    def suggested(client):
        found = get(client, f"{path}suggestions/")
        return [(flag["source_name"], flag["expression"]) for flag in found["flags"]], len(found["marks"])

    path = open_incident(api, name="Gate", flags=[alert.pk])
    mark(api, source=yard.source_id, started_at="2026-05-01T21:43:00", ended_at="2026-05-01T21:44:00")
    mark(api, source=yard.source_id, started_at="2026-05-01T22:43:00", ended_at="2026-05-01T22:44:00")
    flags, marks = suggested(api)
    assert (sorted(flags[:2]), flags[2:], marks) == ([("Yard", "anger"), ("Yard", "fear")], [("Uploads", "anger")], 1)
    assert suggested(client_of("viewer", sources=[recording.source])) == ([("Uploads", "anger")], 0)
    Recording.objects.update(started_at=None)
    assert suggested(api) == ([("Uploads", "anger")], 0)


def test_a_mark_on_the_clock_brings_the_footage_under_it(api, client_of, recording, yard):
    made = mark(api, source=yard.source_id, started_at="2026-05-01T21:40:18", ended_at="2026-05-01T21:40:25")
    store_crowd(name="next.mp4", source=yard.source)
    Recording.objects.filter(name="next.mp4").update(started_at="2026-05-01T21:40:23+03:00")
    path = open_incident(api, name="Yard", marks=[made["id"]])
    assert [(part["recording_name"], part["start"]) for part in get(api, path)["parts"]] == [
        ("yard.mp4", 18),
        ("next.mp4", 0),
    ]
    assert api.delete(f"{API}/marks/{made['id']}/").status_code == 409

    api.patch(f"{API}/recordings/{yard.pk}/", {"source": recording.source_id})
    [part] = get(client_of("viewer", sources=[recording.source]), path)["parts"]
    assert (part["recording"], part["mark"]["source_name"]) == (yard.pk, "Uploads")


def test_a_mark_with_no_footage_is_still_told(api, recording):
    made = mark(api, source=recording.source_id, started_at="2026-05-01T10:00", ended_at="2026-05-01T10:01")
    assert "no footage of this span" in words_in(package(api, open_incident(api, name="x", marks=[made["id"]])))


def test_footage_whose_analysis_was_cancelled_before_it_began_can_be_handed_over(api, tmp_path):
    recording = upload(api, write_clip(tmp_path / "long.mp4", 61))["id"]
    running.run(claim_next(Lane.QUICK))
    api.post(f"{API}/recordings/{recording}/cancel/")
    path = open_incident(api, name="x", marks=[mark(api, recording=recording, start=0, end=1)["id"]])
    assert "Analysed Only the first 0:00" in words_in(package(api, path))


def test_an_incident_keeps_its_footage(api, path, recording):
    api.patch(f"{API}/sources/{recording.source_id}/privacy/", {"retention_days": 1})
    Recording.objects.update(filed_at=timezone.now() - timedelta(days=3))
    api.patch(f"{API}/{path}", {"state": "closed"})
    chosen = {"action": "delete", "ids": [recording.pk]}
    assert not retention.due(recording.source_id, 1)
    assert "part of an incident" in api.delete(f"{API}/recordings/{recording.pk}/").json()["error"]
    assert api.post(f"{API}/recordings/deletion-preview/", chosen).json()["held"] == 1
    assert api.post(f"{API}/recordings/bulk/", chosen).json() == {"changed": [], "held": [recording.pk]}
    assert [bool(part["overdue_since"]) for part in get(api, path)["parts"]] == [False, True, True]
    api.delete(f"{API}/{path}")
    assert list(retention.due(recording.source_id, 1)) == [recording]


def test_the_package_checks_out_and_tells_the_story(api, client_of, path, recording, alert, yard, tmp_path):
    olena = client_of("reviewer", "Olena")
    olena.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed", "note": "Saw it"})
    olena.post(f"{API}/{path}comments/", {"text": "Police called"})
    archive = package(olena, path)
    archive.extractall(tmp_path)
    checked = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=tmp_path, capture_output=True, check=True)
    assert checked.stdout.count(b": OK") == len(archive.namelist()) - 1 == 4
    assert all(frames_of(archive.read(name)) for name in archive.namelist() if name.endswith(".mp4"))
    wanted = [
        *("Confirmed by Olena", "Saw it", "Comment by Olena", "Police called", "Marked by admin (key): A bag"),
        *("A group could be read", "Sensitivity 0.5", recording.current.model_name, yard.sha256, "does not mean"),
    ]
    assert [words for words in wanted if words not in words_in(archive)] == []
    assert "Who viewed" not in words_in(archive)
    assert "Olena (key) exported the incident" in words_in(package(api, path))


def test_originals_go_in_only_when_asked_for_and_the_log_says_so(api, path, recording):
    archive = package(api, path, originals=True)
    assert archive.read("originals/2-1 gate.mp4") == download(api, f"recordings/{recording.pk}/original")
    entries = listed(api, "audit/", search="with originals")
    assert sorted(entry["subject"] for entry in entries) == ["At the gate", "gate.mp4", "yard.mp4"]
    assert not [name for name in package(api, path).namelist() if name.startswith("originals")]


def test_a_package_holds_no_original_with_a_track_of_another_source(api, client_of, recording, alert, yard):
    for track, footage in enumerate((recording, yard), 1):
        Recording.objects.filter(pk=footage.pk).update(sha256=recording.sha256, track=track)
    path, guard = open_incident(api, name="Gate", flags=[alert.pk]), client_of("viewer", sources=[recording.source])
    package(client_of("viewer", "Everywhere"), path, originals=True)
    for route in ("package/", "export.zip"):
        assert guard.get(f"{API}/{path}{route}", {"originals": True}).status_code == 403
    assert package(guard, path).testzip() is None


def test_the_originals_of_a_sequence_leave_out_the_clip_that_was_among_them(api, photo, tmp_path):
    files = [photo, write_clip(tmp_path / "clip.mp4", 1), photo]
    ids = [upload_resumably(api, file.read_bytes(), filename=file.name, sequence=True)["id"] for file in files]
    sequence = api.post(f"{API}/recordings/sequence/", {"uploads": ids}).json()["id"]
    run_jobs()
    path = open_incident(api, name="Photos", marks=[mark(api, recording=sequence, start=0, end=1)["id"]])
    originals = [name for name in package(api, path, originals=True).namelist() if name.startswith("originals")]
    assert originals == ["originals/1-1 portrait.jpg", "originals/1-2 portrait.jpg"]


def test_what_was_chosen_in_a_picture_is_not_clear_once_that_is_turned(api, tmp_path):
    recording = upload(api, write_clip(tmp_path / "a.mp4", 1))
    run_jobs()
    path = open_incident(api, name="x", marks=[mark(api, recording=recording["id"], start=0, end=1)["id"]])
    clip = f"{path}parts/{get(api, path)['parts'][0]['id']}/clip/"
    chosen = {"start": 0, "end": 0.5, "people": [{"t": 0, "x": 5, "y": 5}], "regions": [[0, 0, 9, 9]], "labels": False}
    api.put(f"{API}/{clip}", chosen)
    for turn, left in ((0, chosen), (180, {**chosen, "people": [], "regions": []})):
        api.patch(f"{API}/sources/{recording['source']}/", {"turn": turn})
        api.post(f"{API}/recordings/{recording['id']}/retry/")
        run_jobs()
        assert get(api, clip) == left


def test_an_anonymous_package_holds_no_pixel_of_the_footage(api, path):
    archive = package(api, path, anonymous=True)
    shown = [np.asarray(image.image) for page in report_in(archive).pages for image in page.images]
    shown += [frames_of(archive.read(name))[0] for name in archive.namelist() if name.endswith(".mp4")]
    assert (len(shown), max(map(share_of_footage, shown))) == (8, 0)
    assert api.get(f"{API}/{path}export.zip", {"anonymous": True, "originals": True}).status_code == 400


def test_people_get_only_the_parts_from_their_own_sources(api, client_of, path, alert, yard):
    package(client_of("reviewer", "Everywhere"), path, originals=True)
    guard = client_of("reviewer", sources=[yard.source])
    archive, hidden = package(guard, path, originals=True), get(api, path)["parts"][1]["id"]
    told = f"{get(guard, path)} {listed(guard, 'incidents/')} {archive.namelist()} {words_in(archive)}"
    assert "yard.mp4" in told
    assert [secret for secret in ("Uploads", "gate.mp4", "A bag") if secret in told] == []
    assert guard.get(f"{API}/{path}parts/{hidden}/frame.jpg?t=1").status_code == 404
    assert guard.post(f"{API}/incidents/", {"name": "x", "flags": [alert.pk]}).status_code == 400

    api.patch(f"{API}/recordings/{yard.pk}/", {"source": alert.recording.source_id})
    assert guard.get(f"{API}/{path}export.zip").status_code == 404
    assert not Package.objects.exists()


def test_nobody_deletes_what_they_cannot_see(client_of, path, yard):
    assert client_of("reviewer", sources=[yard.source]).delete(f"{API}/{path}").status_code == 403


def test_after_an_export_only_an_administrator_takes_footage_out(
    api, client_of, path, django_capture_on_commit_callbacks
):
    olena, parts = client_of("reviewer"), [f"{API}/{path}parts/{part['id']}/" for part in get(api, path)["parts"]]
    assert olena.delete(parts[0]).status_code == 204
    for doomed in (parts[1], f"{API}/{path}"):
        package(olena, path)
        folder = Package.objects.get().folder
        assert olena.delete(doomed).status_code == 403
        assert names_in(folder)
        with django_capture_on_commit_callbacks(execute=True):
            assert api.delete(doomed).status_code == 204
        assert not names_in(folder)


def test_a_package_is_made_anew_only_when_something_changed(api, path, alert):
    part = get(api, path)["parts"][0]["id"]
    package(api, path)
    assert download(api, f"{path}export.zip")
    for change in (
        lambda: api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "dismissed"}),
        lambda: api.put(f"{API}/{path}parts/{part}/clip/", {"start": 1, "end": 2}),
        lambda: api.post(f"{API}/{path}comments/", {"text": "More"}),
        lambda: Recording.objects.update(sha256="0" * 64),
        lambda: delete_folder(Package.objects.get().folder),
    ):
        change()
        assert not get(api, f"{path}package/")["ready"]
        run_jobs()
        assert get(api, f"{path}package/") == {"ready": True, "progress": 1}
    assert Package.objects.count() == 1


def test_a_kill_in_mid_export_leaves_no_half_package(api, path, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    api.get(f"{API}/{path}export.zip")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(packing, "report", die)
        running.run(claim_next(Lane.COPY))
    assert not names_in(Package.objects.get().folder)
    assert get(api, path)["exported_at"] is None
    queueing.release_all()
    assert package(api, path).testzip() is None


def test_what_people_wrote_stays_text(api, recording, alert):
    text = '../<b>x</b>\\ **{nb}** "ґанок"'
    api.patch(f"{API}/sources/{recording.source_id}/", {"name": text})
    recording.originals.update(name=f"{text}\n.mp4")
    path = open_incident(api, name=text, flags=[alert.pk])
    api.post(f"{API}/{path}comments/", {"text": text})
    archive = package(api, path, originals=True)
    assert archive.namelist()[:2] == ["clips/01 b x b nb ґанок.mp4", "originals/1-1 b x b nb ґанок.mp4"]
    assert words_in(archive).count(text) >= 4


@given(st.text(max_size=300))
def test_any_name_is_one_plain_file_name(text):
    name = packing.original_name(1, 1, text).removeprefix("originals/")
    assert name.isprintable() and len(name.encode()) < 255
    assert not set(name) & set('/\\:*?"<>|') and name[-1] not in " ."
