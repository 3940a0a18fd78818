"""Files as recorders make them: several recordings in one, odd pictures, and what browsers do not play."""

import hashlib
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from emotions.media import parts
from emotions.media.files import open_media
from tests.footage import SIZE, encode, three_people, write_clip
from tests.footage import picture as scene
from tests.webapp.calls import API, download, get, listed, picture, upload, upload_resumably
from tests.webapp.test_filing import choose
from tests.webapp.workers import claim_next
from webapp.core.jobs import running
from webapp.core.storage import names_in
from webapp.footage import library
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.review.library import views


@pytest.fixture(autouse=True)
def no_worker_to_wait_for(monkeypatch):
    monkeypatch.setattr(views, "UNPACKING_SECONDS", 0)


@pytest.fixture
def export(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("player.exe", "MZ")
        for camera in (1, 2, 3):
            archive.write(write_clip(tmp_path / f"{camera}.mp4", camera), f"ch{camera}/2026111421420{camera}.mp4")
    return tmp_path / "export.zip"


def library_of(api):
    return listed(api, "recordings/")[::-1]


def played(api, recording, tmp_path):
    (tmp_path / "played").write_bytes(download(api, f"recordings/{recording}/video"))
    return open_media(tmp_path / "played")


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("cheap-camera.264", ""),
        ("half-width.mp4", "The picture was stretched to 2 times its width."),
        ("upside-down.mp4", "The picture was turned the other way up."),
        ("two-cameras.mkv", ""),
        ("export.zip", ""),
    ],
)
def test_a_file_from_the_field_gives_its_alert_and_plays_as_it_was_read(api, shared, run_jobs, tmp_path, name, remark):
    upload(api, shared / "data/field" / name)
    run_jobs()
    [alert] = [flag for flag in listed(api, "flags/") if flag["alert"]]
    assert (alert["expression"], alert["start"]) == ("fear", pytest.approx(9, abs=1))
    recording = library_of(api)[-1]
    assert (recording["alerts"], "".join(recording["remarks"]), recording["duplicate_of"]) == (1, remark, None)
    video = played(api, recording["id"], tmp_path)
    read = picture(api, f"recordings/{recording['id']}/frame.jpg", t=10, width=recording["width"])
    assert video.plays_through()
    assert np.abs(next(video.frames_at([10])).rgb - read.astype(int)).mean() < 4


def test_a_real_server_lists_the_others_in_its_reply(server, shared, export):
    for path, count in ((shared / "data/field/two-cameras.mkv", 1), (export, 2)):
        first, again = (
            server.api.post(
                "recordings/", files={"file": (path.name, path.read_bytes())}, headers={"Idempotency-Key": path.name}
            ).json()
            for _ in range(2)
        )
        assert (len(first["others"]), first["unpacking"]) == (count, False)
        assert (again["id"], again["others"]) == (first["id"], first["others"])
        assert {server.wait(pk)["status"] for pk in (first["id"], *first["others"])} == {"done"}


def test_each_member_of_a_zip_is_filed_and_keeps_its_own_bytes(
    api, export, run_jobs, django_capture_on_commit_callbacks
):
    for camera in ("ch1", "ch2"):
        choose(api, camera=camera, source=Source.objects.create(name=camera).pk)
    assert upload(api, export)["unpacking"]
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    first, *others = recordings = library_of(api)
    assert first["others"] == [other["id"] for other in others]
    assert [recording["source_name"] for recording in recordings] == ["ch1", "ch2", "Uploads"]
    for n, recording in enumerate(recordings, 1):
        content = (export.parent / f"{n}.mp4").read_bytes()
        assert recording["name"] == f"export.zip#ch{n}/2026111421420{n}.mp4"
        assert (recording["started_at"], recording["status"]) == (f"2026-11-14T21:42:0{n}+02:00", "done")
        assert download(api, f"recordings/{recording['id']}/original") == content
        assert recording["sha256"] == hashlib.sha256(content).hexdigest()
    assert sum("original" in name for name in names_in(Recording.objects.earliest("pk").folder)) == 1
    assert upload_resumably(api, export.read_bytes(), filename="again.zip")["duplicate"]


def test_a_worker_that_dies_while_unpacking_makes_nothing_twice(api, export, run_jobs, monkeypatch):
    upload(api, export, source=Source.objects.get().pk)
    with monkeypatch.context() as broken:
        broken.setattr(library, "replace_original", lambda *_: 1 / 0)
        running.run(claim_next("quick"))
    run_jobs()
    assert [recording["duration"] for recording in library_of(api)] == [1, 2, 3]


def test_a_zip_is_kept_whole_until_there_is_room_to_unpack_it(api, export, run_jobs, settings):
    path = f"recordings/{upload(api, export)['id']}/"
    settings.RESERVED_DISK_BYTES = 10**18
    run_jobs()
    assert "no room to unpack" in get(api, path)["error"]
    assert download(api, f"{path}original") == export.read_bytes()
    settings.RESERVED_DISK_BYTES = 0
    api.post(f"{API}/{path}retry/")
    run_jobs()
    assert [recording["status"] for recording in library_of(api)] == ["done"] * 3


def test_a_zip_with_a_member_that_cannot_be_unpacked_is_kept_and_the_rest_comes_in(api, export, run_jobs):
    with zipfile.ZipFile(export, "a", zipfile.ZIP_LZMA) as archive:
        archive.writestr("ch4/0001.mp4", "footage")
    upload(api, export)
    run_jobs()
    first, *others = library_of(api)
    assert first["error"].startswith("ch4/0001.mp4: This file is packed in a way")
    assert download(api, f"recordings/{first['id']}/original") == export.read_bytes()
    assert [other["status"] for other in others] == ["done"] * 3


def test_a_zip_that_unpacks_in_full_at_the_second_try_brings_nothing_twice(api, export, run_jobs, monkeypatch):
    def cramped(archive, entry, name, *rest):
        part = unpack(archive, entry, name, *rest)
        return replace(part, error="There is too little room.") if name.startswith("ch3") else part

    path, unpack = f"{API}/recordings/{upload(api, export)['id']}/", parts._unpack
    with monkeypatch.context() as patch:
        patch.setattr(parts, "_unpack", cramped)
        run_jobs()
    api.post(f"{path}retry/")
    run_jobs()
    assert sorted(recording["duration"] for recording in library_of(api)) == [1, 2, 3]


def test_an_original_with_another_sources_track_is_not_given_out(api, client_of, shared):
    first = upload(api, shared / "data/field/two-cameras.mkv")
    running.run(claim_next("quick"))
    keeper, path = client_of("viewer", sources=[first["source"]]), f"{API}/recordings/{first['id']}/original"
    assert keeper.get(path).status_code == 200
    api.patch(f"{API}/recordings/{library_of(api)[1]['id']}/", {"source": Source.objects.create(name="Vault").pk})
    assert (keeper.get(path).status_code, api.get(path).status_code) == (403, 200)


def test_a_turn_by_hand_comes_with_the_next_results_and_not_before(api, run_jobs, tmp_path):
    recording = upload(api, write_clip(tmp_path / "a.mp4", 1))
    path = f"recordings/{recording['id']}/"

    def shown():
        found, video = get(api, path), played(api, recording["id"], tmp_path).info
        frame, thumbnail = (picture(api, path + name).shape for name in ("frame.jpg", "thumbnail.jpg"))
        [size] = {(found["width"], found["height"]), (video.width, video.height), frame[1::-1], thumbnail[1::-1]}
        return size, found["remarks"]

    run_jobs()
    api.patch(f"{API}/sources/{recording['source']}/", {"turn": 90})
    api.post(f"{API}/{path}retry/")
    assert shown() == (SIZE, [])
    run_jobs()
    assert shown() == (SIZE[::-1], ["The picture was turned a quarter turn clockwise."])
    api.patch(f"{API}/sources/{recording['source']}/", {"turn": None})
    api.post(f"{API}/{path}retry/")
    run_jobs()
    assert shown() == (SIZE, [])


def test_a_browser_does_not_keep_a_frame_of_a_picture_that_has_been_turned(api, run_jobs, tmp_path):
    recording = upload(api, write_clip(tmp_path / "a.mp4", 1))
    path = f"{API}/recordings/{recording['id']}/"
    run_jobs()
    kept = {"If-None-Match": api.get(f"{path}frame.jpg")["ETag"]}
    api.patch(f"{API}/sources/{recording['source']}/", {"turn": 180})
    api.post(f"{path}retry/")
    run_jobs()
    assert api.get(f"{path}frame.jpg", headers=kept).status_code == 200


def test_a_raw_streams_rate_is_its_sources_or_its_names_or_a_guess(api, run_jobs, tmp_path):
    raw = encode(tmp_path / "a.mjpeg", [scene([])] * 20, "mjpeg", "mjpeg", pixels="yuvj420p")
    for name, rate in (("a.mjpeg", None), ("Gate_20261114214200_20261114214204.mjpeg", None), ("a.mjpeg", 10)):
        Source.objects.update(frame_rate=rate)
        upload(api, raw, name=name)
        run_jobs()
    assert [(found["duration"], "guess" in found["remarks"][0]) for found in library_of(api)] == [
        (0.8, True),
        (4, False),
        (2, False),
    ]


def test_a_file_that_stops_a_browser_half_way_gets_a_copy_and_plays_meanwhile(api, run_jobs, tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (30, 96, 128, 3), np.uint8)
    sound = encode(tmp_path / "sound.mp4", noise)
    content = bytearray(sound.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 8192] = bytes(8192)
    (tmp_path / "damaged.mp4").write_bytes(content)
    ids = [upload(api, path)["id"] for path in (sound, tmp_path / "damaged.mp4")]
    while claim := claim_next("quick"):
        running.run(claim)
    assert {(found["status"], found["playback"]) for found in library_of(api)} == {("done", "ready")}
    assert not played(api, ids[1], tmp_path).plays_through()
    run_jobs()
    assert [found["plays_copy"] for found in library_of(api)] == [False, True]
    assert played(api, ids[1], tmp_path).plays_through()


@pytest.mark.parametrize("b_frames", ["0", "2"])
@pytest.mark.parametrize("container", ["mpegts", "mpeg", "avi", "flv", "matroska", "h264"])
def test_h264_is_copied_for_playback_without_encoding_it_again(api, run_jobs, tmp_path, container, b_frames):
    pictures = [np.roll(scene(three_people(0))[::3, ::3], n, axis=1) for n in range(30)]
    original = encode(tmp_path / "clip", pictures, container=container, options={"bf": b_frames, "g": "12"})
    recording = upload(api, original)["id"]
    run_jobs()
    copy = played(api, recording, tmp_path)
    assert copy.plays_through()
    for ours, theirs in zip(copy.frames(None), open_media(original).frames(None), strict=True):
        assert ours.t == pytest.approx(theirs.t, abs=0.001)
        assert np.array_equal(ours.rgb, theirs.rgb)


def test_h264_that_browsers_do_not_decode_is_encoded_again(api, run_jobs, tmp_path):
    recording = upload(api, encode(tmp_path / "clip", [scene([])] * 5, container="mpegts", pixels="yuv444p"))["id"]
    run_jobs()
    assert played(api, recording, tmp_path).plays_through()
