import base64
import hashlib
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from rest_framework.exceptions import ValidationError

from tests.footage import write_clip
from tests.webapp.calls import (
    API,
    TUS,
    begin_upload,
    download,
    get,
    listed,
    picture,
    send_piece,
    tus_headers,
    upload_resumably,
)
from webapp.footage.uploads import receiving
from webapp.footage.uploads.models import Upload
from webapp.footage.uploads.serializers import parse_metadata


def photo_taken(at, colour):
    exif, content = Image.Exif(), io.BytesIO()
    if at:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = at
    Image.new("RGB", (64, 48), colour).save(content, "JPEG", exif=exif)
    return content.getvalue()


def make_sequence(api, files):
    ids = [upload_resumably(api, content, filename=name, sequence=1)["id"] for name, content in files.items()]
    return api.post(f"{API}/recordings/sequence/", {"uploads": ids}).json()["id"]


def test_an_upload_resumes_even_after_a_restart(api, photo):
    content = photo.read_bytes()
    location = begin_upload(api, len(content), filename="<b>Вхід</b>.jpg")
    assert send_piece(api, location, 0, content[:1000])["Upload-Offset"] == "1000"
    assert send_piece(api, location, 0, content).status_code == 409
    assert listed(api, "recordings/") == []

    receiving._hashes.clear()
    with Upload.objects.get().path.open("ab") as file:
        file.write(b"written, but never acknowledged")
    assert api.head(location, headers=TUS)["Upload-Offset"] == "1000"
    assert send_piece(api, location, 1000, content[1000:2000]).status_code == 204
    assert send_piece(api, location, 2000, content[2000:]).status_code == 204

    recording = get(api, f"recordings/{api.get(location).json()['recording']}/")
    assert (recording["name"], recording["sha256"]) == ("<b>Вхід</b>.jpg", hashlib.sha256(content).hexdigest())
    assert download(api, f"recordings/{recording['id']}/original") == content
    assert not Upload.objects.get().path.exists()


def test_a_file_that_is_there_already_is_not_stored_twice(api, photo):
    first, second = (upload_resumably(api, photo.read_bytes(), filename=name) for name in ("a.jpg", "b.jpg"))
    assert (first["duplicate"], second["duplicate"], second["recording"]) == (False, True, first["recording"])
    assert len(listed(api, "recordings/")) == 1


def test_an_empty_file_becomes_a_failed_recording(api, run_jobs):
    recording = api.get(begin_upload(api, 0)).json()["recording"]
    run_jobs()
    assert get(api, f"recordings/{recording}/")["error"] == "This file is empty."


def test_limits(api, settings):
    location = begin_upload(api, 10)
    assert send_piece(api, location, 0, b"x" * 11).status_code == 413
    assert api.get(location).json()["offset"] == 0
    settings.RESERVED_DISK_BYTES = 10**18
    assert api.post(f"{API}/uploads/", headers=tus_headers(10)).json()["code"] == "disk_full"
    assert api.post(f"{API}/uploads/", headers=tus_headers(settings.MAX_UPLOAD_BYTES + 1)).status_code == 413


@pytest.mark.parametrize(
    ("change", "status"),
    [({"Tus-Resumable": "0.2.2"}, 412), ({"Upload-Length": "-1"}, 400), ({"Upload-Metadata": "filename ???"}, 400)],
)
def test_bad_headers(api, change, status):
    assert api.post(f"{API}/uploads/", headers={**tus_headers(10), **change}).status_code == status


def test_an_upload_is_its_owners_to_end(api, client_of, django_capture_on_commit_callbacks):
    location = begin_upload(api, 10)
    path = Upload.objects.get().path
    assert client_of("admin").delete(location, headers=TUS).status_code == 404
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(location, headers=TUS).status_code == 204
    assert not path.exists()


def test_a_sequence_is_ordered_by_time_taken_and_leaves_out_what_is_no_photo(api, run_jobs):
    files = {
        "a.jpg": photo_taken("2026:05:01 14:00:07", "white"),
        "b.jpg": photo_taken("2026:05:01 14:00:00", "black"),
        "notes.txt": b"Taken at the north gate.",
    }
    path = f"recordings/{make_sequence(api, files)}/"
    run_jobs()
    recording = get(api, path)
    assert (recording["status"], recording["kind"], recording["photo_times"]) == ("done", "sequence", [0, 7])
    assert recording["started_at"] == "2026-05-01T14:00:00+03:00"
    assert [file["name"] for file in recording["left_out"]] == ["notes.txt"]
    assert [picture(api, f"{path}frame.jpg", t=t).mean().round() for t in (0, 3, 7)] == [0, 0, 255]


def test_undated_photos_follow_the_numbers_in_their_names(api, run_jobs):
    recording = make_sequence(api, {"10.jpg": photo_taken(None, "white"), "2.jpg": photo_taken(None, "black")})
    run_jobs()
    assert picture(api, f"recordings/{recording}/frame.jpg").max() == 0


@given(st.dictionaries(st.from_regex(r"[a-z]{1,8}", fullmatch=True), st.text()), st.text())
def test_metadata_is_read_back_or_refused(pairs, noise):
    header = ", ".join(f"{key} {base64.b64encode(value.encode()).decode()}" for key, value in pairs.items())
    assert parse_metadata(header) == pairs
    with suppress(ValidationError):
        assert all(isinstance(value, str) for value in parse_metadata(noise).values())


def test_a_clip_among_the_photos_of_a_sequence_becomes_a_recording_of_its_own(api, run_jobs, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", 1).read_bytes()
    files = {"1.jpg": photo_taken(None, "white"), "2.jpg": photo_taken(None, "black"), "clip.mp4": clip}
    sequence = make_sequence(api, files)
    run_jobs()
    api.post(f"{API}/recordings/{sequence}/retry/")
    run_jobs()
    own, photos = listed(api, "recordings/")
    assert (own["name"], own["kind"], own["status"]) == ("clip.mp4", "video", "done")
    assert (photos["photo_times"], photos["status"], photos["others"]) == ([0, 1], "done", [own["id"]])
    assert download(api, f"recordings/{own['id']}/original") == clip
