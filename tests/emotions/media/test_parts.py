import zipfile

import av
import pytest

from emotions.media import parts
from emotions.media.corrections import Corrections
from emotions.media.files import open_media
from emotions.media.parts import parts_of
from tests.footage import picture, write_clip, write_tracks


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.mp4", 1)


def test_a_zip_gives_its_footage_and_writes_nothing_under_its_own_names(tmp_path, clip):
    others = {"Player.exe": b"MZ\0", "skin/logo.bmp": b"BM", "read me.txt": "Hello", "__MACOSX/._a.mp4": b"\0\5"}
    members = {
        f"../..{tmp_path}/a.mp4": clip.read_bytes(),
        "cam\\b.bin": clip.read_bytes(),
        "cut.mp4": b"\0\0",
        **others,
    }
    found = list(parts_of(zipped(tmp_path / "export", members)))
    assert [part.suffix for part in found] == [f"#{str(tmp_path)[1:]}/a.mp4", "#cam/b.bin", "#cut.mp4"]
    assert found[1].path.read_bytes() == clip.read_bytes()
    paths, found = [part.path for part in found], None
    assert not any(path.exists() for path in [*paths, tmp_path / "a.mp4"])


def test_a_zip_that_cannot_be_read_says_why(tmp_path, clip, monkeypatch):
    def error_of(members, method=zipfile.ZIP_DEFLATED, change=bytes):
        path = zipped(tmp_path / "a.zip", members, method)
        path.write_bytes(change(path.read_bytes()))
        [part] = parts_of(path)
        return part.error

    footage = {"a.mp4": clip.read_bytes()}
    assert "100 times its size" in error_of({"a.mp4": bytes(101 * 10**6)})
    assert "no video and no photo" in error_of({"a.txt": "Hello"})
    assert "office document" in error_of({"[Content_Types].xml": "", **footage})
    assert "unpack the ZIP first" in error_of(footage, zipfile.ZIP_BZIP2)
    assert "cut off" in error_of(footage, change=lambda content: content[:-50])
    assert "damaged" in error_of(footage, change=lambda content: content[:500] + bytes(50) + content[550:])
    monkeypatch.setattr(parts, "MAX_MEMBERS", 1)
    assert "more than the 1 files" in error_of({"b.txt": "", **footage})


@pytest.mark.parametrize("container", ["matroska", "mp4", "mpegts", "avi"])
def test_each_video_track_is_a_recording(tmp_path, container):
    path = write_tracks(tmp_path / "two", [picture([], (96, 64)), picture([], (128, 64))], container)
    assert [part.suffix for part in parts_of(path)] == ["#1", "#2"]
    assert [open_media(path, Corrections(track)).info.width for track in (1, 2, None)] == [96, 128, 128]
    assert [part.suffix for part in parts_of(zipped(tmp_path / "z", {"a": path.read_bytes()}))] == ["#a#1", "#a#2"]


@pytest.mark.parametrize(("mark", "codec"), [(b"HXVS", "libx264"), (b"HXVT", "libx265")])
def test_the_containers_of_cheap_cameras_keep_their_times(tmp_path, mark, codec):
    def words(*numbers):
        return b"".join(number.to_bytes(4, "little") for number in numbers)

    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.framerate = 96, 64, "yuv420p", 25
    encoder.options = {"tune": "zerolatency"}
    content = mark + words(96, 64, 0)
    for number in range(20):
        [packet] = encoder.encode(av.VideoFrame.from_ndarray(picture([], (96, 64)), format="rgb24"))
        content += b"HXVF" + words(packet.size, 7000 + 125 * number, 2 - packet.is_keyframe) + bytes(packet)
    (tmp_path / "a").write_bytes(content)
    assert [frame.t for frame in open_media(tmp_path / "a").frames(None)] == [n / 8 for n in range(20)]
