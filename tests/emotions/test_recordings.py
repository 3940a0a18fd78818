import json
import subprocess
import sys
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from emotions.commands.analyze import analyze
from emotions.faces.mounting import corrections_from_faces
from emotions.media.base import Progress
from emotions.media.corrections import Corrected, Corrections
from emotions.media.files import open_media
from emotions.media.parts import Part
from emotions.recordings import Hints, open_recording
from tests.footage import encode, picture, write_clip

SITE = Hints(ZoneInfo("Asia/Tokyo"))
NEEDS = [Corrections(turn=90), Corrections(turn=180), Corrections(turn=270), Corrections(stretch=2)]
NEEDS += [Corrections(turn=180, stretch=2), Corrections(turn=90, stretch=0.5)]


def spoiled(rgb, needs):
    turned = np.ascontiguousarray(np.rot90(rgb, needs.turn // 90))
    return cv2.resize(
        turned, None, fx=1 / max(needs.stretch, 1), fy=min(needs.stretch, 1), interpolation=cv2.INTER_AREA
    )


@pytest.mark.parametrize("clip", ["real/doorway.mp4", "real/four-people.mp4", "cameras/corridor.gif"])
def test_turned_and_squeezed_copies_of_real_footage_are_set_right(shared, tmp_path, clip):
    pictures, found = [frame.rgb for frame in open_media(shared / "data" / clip).frames(2)], []
    for needs in NEEDS:
        copy = [spoiled(rgb[: len(rgb) // 4 * 4], needs) for rgb in pictures]
        path = encode(tmp_path / "copy.mp4", copy, rate=2, options={"preset": "ultrafast"})
        found.append(corrections_from_faces(open_media(path)))
    assert found == NEEDS


def test_upright_and_faceless_footage_is_left_alone(shared, tmp_path):
    clips = [
        *shared.glob("data/real/*"),
        *shared.glob("data/cameras/*"),
        write_clip(tmp_path / "a.mp4", 4, lambda t: []),
    ]
    assert {corrections_from_faces(open_media(clip)) for clip in clips} == {Corrections()}
    assert corrections_from_faces(Corrected(open_media(clips[-1]), Corrections(turn=90))) == Corrections()


def test_frames_size_and_playback_follow_the_corrections(tmp_path):
    plain = open_media(path := write_clip(tmp_path / "a.mp4", 1))
    media = open_media(path, Corrections(turn=90, stretch=2))
    assert (plain.info.plays_in_browser, media.info.plays_in_browser, media.plays_through()) == (True, False, False)
    assert next(media.frames(5)).rgb.shape == (media.info.height, media.info.width, 3) == (960, 270, 3)
    assert media.info.remarks == (
        "The picture was stretched to 2 times its width and turned a quarter turn clockwise.",
    )


@pytest.mark.parametrize(
    "kind",
    [
        {"container": "mjpeg", "codec": "mjpeg", "pixels": "yuvj420p"},
        {"container": "hevc", "codec": "libx265", "options": {"x265-params": "log-level=none:vui-timing-info=0"}},
    ],
)
@pytest.mark.parametrize(
    ("name", "rate", "seconds"),
    [("a", None, 2), ("20250623_081500_081510", None, 10), ("20250623_081500_081510", 10, 5)],
)
def test_a_raw_stream_with_no_rate(tmp_path, kind, name, rate, seconds):
    part = Part(encode(tmp_path / "raw", [picture([], (96, 64))] * 50, **kind))
    media, progress = open_recording(part, name, Hints(frame_rate=rate)), Progress()
    list(media.frames(5, progress=progress))
    assert progress.seconds == pytest.approx(seconds)
    assert ("a guess" in media.info.remarks[0]) == media.info.rate_guessed == (name == "a")


def test_the_name_outranks_the_container_and_doubt_is_told(tmp_path):
    def date_it(stream):
        stream.container.metadata["creation_time"] = "2024-01-01T00:00:00Z"

    part = Part(encode(tmp_path / "a.mp4", [picture([])] * 2, prepare=date_it))
    plain, named, doubtful = (
        open_recording(part, name, SITE).info for name in ("a.mp4", "20250623081500.mp4", "03-04-2025 08.15.00.mp4")
    )
    assert plain.started_at.isoformat() == "2024-01-01T00:00:00+00:00"
    assert named.started_at.isoformat() == "2025-06-23T08:15:00+09:00"
    assert (doubtful.started_at, "day and month" in doubtful.remarks[0]) == (None, True)


@pytest.mark.parametrize("name", ["a.jpg", "IMG_20250623_081500.jpg"])
@pytest.mark.parametrize(("offset", "zone"), [("-03:00", "-03:00"), ("   :  ", "+09:00")])
def test_a_photos_offset_is_honoured(tmp_path, name, offset, zone):
    exif = Image.Exif()
    details = exif.get_ifd(ExifTags.IFD.Exif)
    details.update({ExifTags.Base.DateTimeOriginal: "2025:06:23 08:15:00", ExifTags.Base.OffsetTimeOriginal: offset})
    Image.new("RGB", (9, 9)).save(tmp_path / name, exif=exif)
    start = open_recording(Part(tmp_path / name), name, SITE).info.started_at
    assert start == datetime.fromisoformat(f"2025-06-23T08:15{zone}")


def test_the_command_gives_the_camera_and_the_start(tmp_path):
    write_clip(tmp_path / "Yard - 03-04-2026, 21.42.00.mp4", 0.3)
    arguments = [str(tmp_path), "--json", "-", "--date-order", "dmy", "--turn", "180"]
    media = json.loads(CliRunner().invoke(analyze, arguments, env={"MIEN_TIME_ZONE": "Asia/Tokyo"}).stdout)["media"]
    assert (media["camera"], media["started_at"]) == ("Yard", "2026-04-03T21:42:00+09:00")
    assert media["remarks"] == ["The picture was turned the other way up."]


def test_files_as_recorders_make_them_give_their_alerts(shared, tmp_path):
    CliRunner().invoke(analyze, [str(shared / "data/field"), "--json", str(tmp_path / "out")])
    subprocess.run(
        [sys.executable, shared / "bench/score_field.py", tmp_path / "out", shared / "data/field"], check=True
    )


def test_the_results_never_overwrite_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(write_clip(tmp_path / "a.mp4", 0.2))
    assert "would overwrite" in CliRunner().invoke(analyze, ["--json", str(tmp_path / "a.zip"), str(tmp_path)]).stderr
