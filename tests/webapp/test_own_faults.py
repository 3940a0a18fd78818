"""A fault of Mien's own is never blamed on a file."""

import zipfile
from pathlib import Path

import pytest

from tests.footage import encode, picture, write_clip
from tests.webapp.calls import API, get, upload
from tests.webapp.workers import claim_watch
from webapp.cameras import folders
from webapp.cameras.models import WatchedFolder
from webapp.footage.sources.models import Source
from webapp.lab import archives


def break_(monkeypatch, name, kind):
    def fail(*arguments, **options):
        raise kind("rtsp://admin:secret@camera")

    monkeypatch.setattr(name, fail)


@pytest.mark.parametrize("kind", [TypeError, ValueError, RuntimeError, OSError])
def test_an_analysis_names_the_fault_and_can_be_repeated(api, run_jobs, tmp_path, monkeypatch, caplog, kind):
    recording = upload(api, write_clip(tmp_path / "clip.mp4", 0.2, lambda t: []))["id"]
    with monkeypatch.context() as patch:
        break_(patch, "av.open", kind)
        run_jobs()
    assert get(api, f"recordings/{recording}/")["error"] == (
        f"Mien ran into a fault of its own ({kind.__name__}); the server's log has more. "
        "The file is kept, and can be analysed again."
    )
    assert "The last attempt" in caplog.text
    api.post(f"{API}/recordings/{recording}/retry/")
    run_jobs()
    assert get(api, f"recordings/{recording}/")["status"] == "done"


def test_the_photo_call_answers_with_a_fault(api, photo, monkeypatch):
    break_(monkeypatch, "emotions.media.pictures.rgb_of", ValueError)
    api.raise_request_exception = False
    with photo.open("rb") as file:
        reply = api.post(f"{API}/analyze/", {"file": file}, format="multipart")
    assert (reply.status_code, reply.json()["code"]) == (500, "fault")
    assert "of its own (ValueError)" in reply.json()["error"]


def test_a_watched_folder_names_the_fault_and_takes_the_file_later(db, photo, settings, monkeypatch):
    settings.FOLDER_REST_SECONDS, source = 0, Source.objects.get()
    folders.set_path(source, str(photo.parent))
    scanner = folders.Scanner(claim_watch(WatchedFolder))
    with monkeypatch.context() as patch:
        break_(patch, "emotions.media.pictures.rgb_of", TypeError)
        scanner.scan()
    assert "portrait.jpg: Mien ran into a fault of its own (TypeError)" in WatchedFolder.objects.get().error
    scanner.scan()
    assert (WatchedFolder.objects.get().error, source.recordings.count()) == ("", 1)


def test_a_file_that_cannot_be_written_is_not_blamed_on_the_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "faces.zip", "w") as archive:
        archive.writestr("joy/1.png", "picture")
    with archives.opened(tmp_path / "faces.zip") as archive, pytest.raises(FileNotFoundError):
        archives.unpack(archive, archive.infolist()[0], Path(tmp_path, "gone", "1.png"))


def test_a_playback_copy_names_the_fault(api, run_jobs, tmp_path, monkeypatch):
    break_(monkeypatch, "webapp.analysis.playback.write_playback_copy", TypeError)
    recording = upload(api, encode(tmp_path / "clip.avi", [picture([])] * 3, "mpeg4"))["id"]
    run_jobs()
    run_jobs()
    found = get(api, f"recordings/{recording}/")
    assert (found["status"], found["playback"]) == ("done", "failed")
    assert "of its own (TypeError)" in found["playback_error"]
