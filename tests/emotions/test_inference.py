import threading

import cv2
import numpy as np
import pytest

from emotions import inference
from emotions.analysis import analyse
from emotions.errors import InputError
from emotions.faces import finder
from emotions.faces.follower import Effort
from emotions.inference import see, segments
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from emotions.media.files import open_media
from emotions.readings import OBSTACLES, FrameReadings, Readings
from tests.footage import picture, write_clip


def read(path, model):
    pieces = []
    analyse(open_media(path), model, lambda readings, _: pieces.append(readings))
    return Readings.join(pieces)


def tracks_of(readings):
    return [readings[readings.track == track] for track in np.unique(readings.track)]


def paths_of(readings):
    return [(track.t, track.box[:, 0] + track.box[:, 2] / 2) for track in tracks_of(readings)]


def test_three_smiling_people_are_read_five_times_a_second(tmp_path, model):
    readings = read(write_clip(tmp_path / "a.mp4"), model)
    assert [track.t.tolist() for track in tracks_of(readings)] == [(np.arange(20) / 5).tolist()] * 3
    assert set(readings.names()) == {"joy"}


@pytest.mark.parametrize("speed", [35, 90])
def test_people_who_cross_keep_their_numbers(tmp_path, model, speed):
    clip = write_clip(
        tmp_path / "a.mp4", 360 / speed, lambda t: [(60 + speed * t, 130, 44), (420 - speed * t, 134, 48)]
    )
    (t1, x1), (t2, x2) = paths_of(read(clip, model))
    assert x1 == pytest.approx(60 + speed * t1, abs=30)
    assert x2 == pytest.approx(420 - speed * t2, abs=30)
    assert min(x1[-1], 480 - x2[-1]) > 380


@pytest.mark.parametrize(("hidden_for", "tracks"), [(1.5, 1), (5, 2)])
def test_a_face_keeps_its_number_if_hidden_only_for_a_moment(tmp_path, model, hidden_for, tracks):
    clip = write_clip(tmp_path / "a.mp4", 8, lambda t: [] if 1.5 <= t < 1.5 + hidden_for else [(80 + 30 * t, 130, 50)])
    assert len(paths_of(read(clip, model))) == tracks


@pytest.mark.parametrize("arrives", [2.1, 2.5, 12.9])
def test_someone_who_enters_a_still_room_is_tracked_within_a_second(tmp_path, model, arrives):
    clip = write_clip(tmp_path / "a.mp4", arrives + 2, lambda t: [(300, 100, 32)] * (t >= arrives))
    assert arrives <= read(clip, model).t[0] < arrives + 1


def test_a_jump_of_the_camera_keeps_the_numbers(tmp_path, model):
    clip = write_clip(tmp_path / "a.mp4", 4, lambda t: [(x + 45 * (t >= 2), 130, 44) for x in (60, 200, 340)])
    assert [len(t) for t, _ in paths_of(read(clip, model))] == [20, 20, 20]


@pytest.mark.parametrize(
    ("obstacle", "rgb"),
    [
        ("", picture([(240, 130, 32)])),
        ("out of frame", picture([(14, 130, 90)])),
    ],
)
def test_a_face_that_cannot_be_read_says_why(tmp_path, model, obstacle, rgb):
    cv2.imwrite(str(tmp_path / "a.png"), rgb[:, :, ::-1])
    readings = read(tmp_path / "a.png", model)
    assert [OBSTACLES[code] for code in readings.obstacle] == [obstacle]
    assert readings.names() == ["unreadable" if obstacle else "joy"]


def test_a_blurred_dark_turned_or_small_face_is_unreadable(model):
    (seen,) = inference.follow([Frame(0, picture([(240, 130, 90)]))], model, Effort())
    blurred, dark, centre = seen.faces.copy(), seen.faces.copy(), seen.meshes.mean(axis=1)
    blurred["crop"][0], dark["crop"] = cv2.GaussianBlur(seen.faces["crop"][0], (0, 0), 4), seen.faces["crop"] // 20
    turned = (seen.meshes - centre) @ cv2.Rodrigues(np.array([0, 1.0, 0]))[0] + centre
    sightings = [seen._replace(faces=blurred), seen._replace(faces=dark), seen._replace(meshes=turned)]
    sightings.append(seen._replace(meshes=seen.meshes / 5))
    readings = inference.read_faces(sightings, model, (480, 270))
    assert [OBSTACLES[code] for code in readings.obstacle] == ["blurred", "too dark", "turned away", "too small"]


def test_segments_seen_apart_equal_one_pass(tmp_path, model, monkeypatch):
    monkeypatch.setattr(inference, "SEGMENT_SECONDS", 3)
    media = open_media(write_clip(tmp_path / "a.mp4", 8))
    whole = list(see(media, model))
    apart = [chunk for start, end in segments(media.info) for chunk in see(media, model, start, end)]
    assert [(chunk.start, chunk.end) for chunk in apart] == [(second, second + 1) for second in range(8)]
    one, other = (FrameReadings.join([chunk.readings for chunk in chunks]) for chunks in (whole, apart))
    assert all((getattr(one, name) == getattr(other, name)).all() for name in FrameReadings.columns())
    assert len(paths_of(read(tmp_path / "a.mp4", model))) == 3


def test_a_slow_camera_is_read_at_its_own_rate(tmp_path, model):
    write_h264((Frame(2.0 * n, picture([(100 + 9 * n, 130, 50)])) for n in range(4)), tmp_path / "a.mp4")
    assert [t.tolist() for t, _ in paths_of(read(tmp_path / "a.mp4", model))] == [[0, 2, 4, 6]]


def test_stopping_early_or_failing_leaves_no_thread(tmp_path, model, monkeypatch):
    media, before = open_media(write_clip(tmp_path / "a.mp4")), threading.active_count()
    chunks = see(media, model)
    next(chunks)
    chunks.close()
    monkeypatch.setattr(finder, "MAX_FACES", 1)
    with pytest.raises(InputError):
        list(see(media, model))
    assert threading.active_count() == before


def test_readings_survive_storage_and_a_newer_format_is_refused(tmp_path, model, monkeypatch):
    readings = read(write_clip(tmp_path / "a.mp4", 1), model)
    stored = readings.to_bytes()
    again = Readings.from_bytes(stored)
    assert (again.labels, again.parts) == (readings.labels, readings.parts)
    assert all((getattr(again, name) == getattr(readings, name)).all() for name in Readings.columns())
    monkeypatch.setattr("emotions.readings.FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="newer version"):
        Readings.from_bytes(stored)
