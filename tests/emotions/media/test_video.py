import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.errors import InputError
from emotions.media.base import Progress
from emotions.media.clock import Clock
from emotions.media.files import open_media
from emotions.threads import in_parallel
from tests.footage import encode

KINDS = {
    "mp4": {"container": "mp4", "muxing": {"movflags": "faststart"}},
    "fragmented mp4": {"container": "mp4", "muxing": {"movflags": "frag_keyframe+empty_moov"}, "options": {"g": "10"}},
    "mkv": {"container": "matroska"},
    "webm": {"container": "webm", "codec": "libvpx"},
    "avi with B-frames": {"container": "avi"},
    "mpeg-4 avi": {"container": "avi", "codec": "mpeg4"},
    "flv": {"container": "flv"},
    "asf": {"container": "asf", "codec": "wmv2"},
    "transport stream": {"container": "mpegts"},
    "program stream": {"container": "vob"},
    "raw h264": {"container": "h264"},
    "raw hevc": {"container": "hevc", "codec": "libx265", "options": {"x265-params": "log-level=none"}},
    "raw mjpeg": {"container": "mjpeg", "codec": "mjpeg", "pixels": "yuvj420p"},
}
SHOWS_A_CUT = [
    "mp4",
    "fragmented mp4",
    "mkv",
    "webm",
    "avi with B-frames",
    "mpeg-4 avi",
    "flv",
    "asf",
    "transport stream",
]


def counting(frames=100, size=(96, 64)):
    """Pictures whose left half is as bright as twice their number. The noise gives every frame some bytes."""
    pictures = np.random.default_rng(0).integers(0, 255, (frames, size[1], size[0], 3), np.uint8)
    pictures[:, :, : size[0] // 2] = 20 + 2 * np.arange(frames)[:, None, None, None]
    return pictures


def number_of(frame):
    return (frame.rgb[:, :30].mean() - 20) / 2


def read(path, rate=5):
    progress = Progress()
    return list(open_media(path).frames(rate, progress=progress)), progress


@pytest.mark.parametrize("kind", KINDS)
def test_frames_have_true_times_whatever_the_name(tmp_path, kind):
    frames, progress = read(encode(tmp_path / "clip.jpg", counting(), **KINDS[kind]))
    assert [frame.t for frame in frames] == pytest.approx(np.arange(20) / 5, abs=0.045)
    assert [number_of(frame) for frame in frames] == pytest.approx([25 * frame.t for frame in frames], abs=2.5)
    assert (progress.seconds, progress.truncated) == (pytest.approx(4, abs=0.09), False)


def test_a_raw_stream_keeps_the_rate_that_it_states(tmp_path):
    assert read(encode(tmp_path / "clip", counting(40), container="h264", rate=10))[1].seconds == pytest.approx(4)


@pytest.mark.parametrize("kept", [0.55, 0.9])
@pytest.mark.parametrize("kind", KINDS)
def test_the_part_of_a_cut_file_that_exists_is_read(tmp_path, kind, kept):
    path = encode(tmp_path / "clip", counting(), **KINDS[kind])
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept) | 1])
    frames, progress = read(path)
    assert len(frames) >= 5
    assert progress.seconds < 4.01
    assert progress.truncated or kind not in SHOWS_A_CUT
    assert len(list(open_media(path).frames_at([0, 3.9, 60]))) == 3


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_every_rotation_comes_out_upright(tmp_path, degrees, mirrored):
    stored = np.zeros((64, 96, 3), np.uint8)
    stored[:20, :30] = 255
    shown = np.rot90(stored, degrees // 90)
    path = encode(
        tmp_path / "a.mov", [stored] * 3, prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored)
    )
    frame = read(path)[0][0]
    assert np.abs(frame.rgb.astype(int) - (shown[:, ::-1] if mirrored else shown)).mean() < 3


def test_an_odd_angle_is_turned_too(tmp_path):
    stored = np.zeros((64, 64, 3), np.uint8)
    stored[:12, 52:] = 255
    frame = read(encode(tmp_path / "a.mov", [stored] * 3, prepare=lambda stream: stream.set_display_rotation(45)))[0][0]
    y, x = np.argwhere(frame.grey > 128).mean(axis=0)
    assert (frame.grey.shape, round(x), y < 12) == ((91, 91), 45, True)


@pytest.mark.parametrize(("aspect", "size"), [(Fraction(2), (192, 64)), (Fraction(1, 2), (96, 128))])
def test_pixels_are_made_square_by_stretching(tmp_path, aspect, size):
    path = encode(
        tmp_path / "a.mp4", counting(3), prepare=lambda s: setattr(s.codec_context, "sample_aspect_ratio", aspect)
    )
    assert read(path)[0][0].rgb.shape[1::-1] == size


@pytest.mark.parametrize("container", ["mpegts", "h264"])
def test_joined_recordings_keep_the_first_size_and_a_rising_clock(tmp_path, container):
    parts = [
        encode(tmp_path / "part", counting(50, size), container=container).read_bytes()
        for size in [(96, 64), (192, 128)]
    ]
    (tmp_path / "both").write_bytes(b"".join(parts))
    frames, progress = read(tmp_path / "both")
    assert {frame.rgb.shape for frame in frames} == {(64, 96, 3)}
    assert (len(frames), progress.seconds) == (20, pytest.approx(4, abs=0.05))


@pytest.mark.parametrize("kind", ["mp4", "mkv", "transport stream"])
@pytest.mark.parametrize("rate", [25, Fraction(30000, 1001), 12])
def test_reading_from_the_middle_gives_the_same_frames(tmp_path, kind, rate):
    media = open_media(encode(tmp_path / "clip", counting(), rate=rate, **KINDS[kind] | {"options": {"g": "12"}}))
    whole, parts = media.frames(5), itertools.chain(media.frames(5, 0, 2), media.frames(5, 2))
    for one, other in zip(whole, parts, strict=True):
        assert one.t == other.t
        assert (one.rgb == other.rgb).all()


def test_frames_at_gives_the_frames_that_were_sampled(tmp_path):
    media = open_media(encode(tmp_path / "a.mp4", counting(), rate=5, options={"g": "10"}))
    assert [frame.t for frame in media.frames_at([0.4, 0.4, 1.1, 15, 99])] == [0.4, 0.4, 1.2, 15, 19.8]


def test_damage_in_the_middle_is_passed_over(tmp_path):
    path = encode(tmp_path / "a.ts", counting(), options={"g": "10"})
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 3000] = bytes(3000)
    path.write_bytes(content)
    assert read(path)[0][-1].t == pytest.approx(3.8)


def test_a_recording_past_the_limit_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="72 hours"):
        open_media(encode(tmp_path / "a.mkv", counting(80), rate=Fraction(1, 3600)))


@given(st.lists(st.none() | st.floats(0, 100), min_size=2, max_size=30), st.booleans())
def test_the_clock_always_rises(stamps, may_jump):
    clock = Clock(stamps[0], 0.04, may_jump)
    times = [clock.time_of(stamp) for stamp in stamps]
    assert times[0] == 0
    assert all(earlier < later for earlier, later in itertools.pairwise(times))


@pytest.mark.parametrize("matrix", ["YCgCo", "bt2020c", "ICtCp", "bt2020nc"])
def test_any_colour_matrix_is_read(tmp_path, matrix):
    frames, _ = read(encode(tmp_path / "clip.mp4", counting(25), options={"x264-params": f"colormatrix={matrix}"}))
    assert [number_of(frame) for frame in frames] == pytest.approx([0, 5, 10, 15, 20], abs=2.5)


def test_joined_transport_streams_are_read_through_whatever_number_their_pictures_have(tmp_path):
    first = encode(tmp_path / "first.ts", counting().repeat(3, axis=0))
    second = encode(tmp_path / "second.ts", counting(), muxing={"mpegts_start_pid": "700"})
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert read(first)[1] == Progress(pytest.approx(16, abs=0.2), truncated=False)


def test_a_frame_far_from_its_key_frame_is_the_one_that_a_whole_pass_gives(tmp_path):
    pictures = counting()
    pictures[:, :, 48:] = 0  # so that the encoder uses frames that nothing refers to, which a seek passes over
    media = open_media(encode(tmp_path / "a.mp4", pictures, options={"x264-params": "scenecut=0:b-adapt=0"}))
    some = list(media.frames(None))[41::17]
    for frame, sought in zip(some, media.frames_at([frame.t for frame in some]), strict=True):
        assert (sought.t, sought.rgb.tobytes()) == (frame.t, frame.rgb.tobytes())


def test_a_title_that_is_not_utf8_does_not_stop_a_clip(tmp_path):
    def name_it(stream):
        stream.container.metadata["title"] = stream.metadata["title"] = "Entr?e"

    path = encode(tmp_path / "clip.mkv", [np.zeros((64, 64, 3), np.uint8)] * 5, prepare=name_it)
    path.write_bytes(path.read_bytes().replace(b"Entr?e", "Entrée".encode("latin-1")))
    assert len(list(open_media(path).frames(None))) == 5


def test_frames_may_be_looked_at_from_several_threads_at_once(tmp_path):
    pictures = [np.full((360, 640, 3), 2 * number, np.uint8) for number in range(100)]
    media = open_media(encode(tmp_path / "a.mp4", pictures, pixels="yuv420p10le"))
    levels = list(in_parallel(lambda frame: frame.rgb.mean(), media.frames(None), threads=8))
    assert levels == pytest.approx(range(0, 200, 2), abs=3)
