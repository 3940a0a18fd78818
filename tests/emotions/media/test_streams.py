import shutil
import socket
import ssl
import subprocess
import time
import traceback
from contextlib import closing
from itertools import accumulate, islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotions.errors import Fault, InputError, LoginRefused
from emotions.media import streams
from emotions.media.packets import live_size
from emotions.media.streams import LiveClock, Pace, Rhythm, Stream
from tests.cameras import HOW_TO_GET_MEDIAMTX, PASSWORD, FrontedRtspCamera, Lock, MjpegCamera, RtspCamera
from tests.footage import SIZE, encode, write_clip
from tests.needs import need
from tests.server import wait_for


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("footage") / "three.mp4", seconds=1)


@pytest.fixture(params=[MjpegCamera, RtspCamera])
def camera(request, clip):
    need(request.param is MjpegCamera or shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with request.param(clip) as camera:
        yield camera


def frames_of(url, **options):
    return closing(Stream(url.replace(PASSWORD, PASSWORD.replace("@", "%40")), **options).frames(10))


def cause_of(url):
    with frames_of(url) as frames, pytest.raises(InputError) as refusal:
        list(frames)
    assert "s3cret" not in str(refusal.getrepr(style="native", chain=True)).replace(url, "")
    return str(refusal.value)


def test_it_gives_timed_pictures_until_the_camera_stops(camera):
    with frames_of(camera.url) as frames:
        some = list(islice(frames, 5))
        assert all(a.t < b.t for a, b in pairwise(some))
        assert some[-1].rgb.shape == (SIZE[1], SIZE[0], 3)
        camera.stop()
        with pytest.raises(InputError, match="ended the stream"):
            list(frames)


def test_a_refusal_names_its_cause_and_never_the_password(camera):
    assert "user name or the password" in cause_of(camera.url.replace("guard", "thief"))
    assert "no stream at this path" in cause_of(f"{camera.url}2")
    camera.stop()
    assert "Nothing answers" in cause_of(camera.url)


def test_a_camera_that_offers_no_tcp_says_so(clip, monkeypatch):
    need(shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    monkeypatch.setattr(RtspCamera, "transport", "udp")
    with RtspCamera(clip) as camera:
        assert "only over UDP" in cause_of(camera.url)


def test_a_reader_that_stalls_goes_on_with_the_present(camera):
    stream = Stream(camera.url.replace(PASSWORD, PASSWORD.replace("@", "%40")))
    with closing(stream.frames(10)) as frames:
        first = next(frames)
        wait_for(lambda: stream._waiting.qsize() > 30, "a backlog")
        resumed = time.monotonic()
        assert next(frames).arrived > resumed - 1
        assert next(frames).t > first.t + 1.5
    assert stream.dropped >= 10


def test_a_stall_far_from_a_key_frame_blinds_nobody_and_loses_no_video(tmp_path):
    need(shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    pictures = [np.full((64, 96, 3), 20 + n % 200, np.uint8) for n in range(600)]
    options = {"x264-params": "keyint=1000:scenecut=0:bframes=0"}
    with RtspCamera(encode(tmp_path / "clip.mp4", pictures, rate=10, options=options, keys=(10, 20))) as camera:
        stream = Stream(camera.url.replace(PASSWORD, PASSWORD.replace("@", "%40")))
        with closing(stream.frames(10)) as frames:
            before = list(islice(frames, 25))[-1]
            wait_for(lambda: stream._waiting.qsize() > 30, "a backlog")
            after = next(frames)
    passed = round(10 * (after.t - before.t))
    assert not any(packet.key for packet in after.packets)
    assert len(after.packets) == stream.dropped + 1 > 30
    assert after.rgb.mean() - before.rgb.mean() == pytest.approx(passed, abs=3)


def test_a_hung_rtsp_camera_is_noticed_soon_and_its_address_is_not_blamed(clip, monkeypatch):
    need(shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with FrontedRtspCamera(clip) as camera, frames_of(camera.url) as frames:
        list(islice(frames, 15))
        camera.frozen = True
        with pytest.raises(InputError, match=r"sent nothing for [4-6] seconds"):
            list(frames)
        monkeypatch.setattr(streams, "TIMEOUT", 1.0)
        assert "sent nothing" in cause_of(camera.url)


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_camera_that_never_answers_is_not_blamed_on_its_address(scheme, monkeypatch):
    monkeypatch.setattr(streams, "TIMEOUT", 1.0)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        assert "sent nothing" in cause_of(f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}/gate")


@given(st.floats(0.01, 6), st.lists(st.floats(0.7, 1.4), min_size=30, max_size=30))
def test_a_slow_camera_is_waited_for(gap, jitter):
    rhythm, arrived = Rhythm(), 0
    for factor in jitter:
        assert rhythm.patience() > gap * factor
        rhythm.note(arrived := arrived + gap * factor)
    assert rhythm.patience() <= max(4, 4.3 * gap)


@pytest.mark.parametrize("kind", [MjpegCamera, FrontedRtspCamera])
@pytest.mark.parametrize("offers", ["Basic", "MD5", "SHA-256", "MD5 SHA-256", "SHA-512-256", "NTLM Basic"])
def test_a_right_password_gets_in_and_a_wrong_one_is_tried_once(clip, kind, offers):
    need(kind is MjpegCamera or shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with kind(clip) as camera:
        camera.lock = Lock(*offers.split())
        with frames_of(camera.url.replace(PASSWORD, "guess")) as frames, pytest.raises(LoginRefused):
            next(frames)
        with frames_of(camera.url) as frames:
            assert next(frames).rgb.any()
        assert camera.lock.failures == 1


@pytest.mark.parametrize("kind", [MjpegCamera, FrontedRtspCamera])
@pytest.mark.parametrize("offers", ["NTLM", "SHA-1", "MD5 SHA-1"])
def test_a_way_to_log_in_that_mien_lacks_is_no_wrong_password(clip, kind, offers):
    need(kind is MjpegCamera or shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with kind(clip) as camera, frames_of(camera.url) as frames:
        camera.lock = Lock(*offers.split())
        with pytest.raises(InputError, match=offers.split()[-1]) as refusal:
            next(frames)
    assert not isinstance(refusal.value, LoginRefused)


HEAD = b"Content-Type: image/jpeg\r\nContent-Length: %(length)d\r\n\r\n"
FRAMINGS = {
    "boundary after": {"framing": HEAD + b"%(jpeg)b\r\n--frame\r\n"},
    "boundary after, in chunks": {"framing": HEAD + b"%(jpeg)b\r\n--frame\r\n", "chunked": True},
    "no dashes": {"framing": b"frame\r\n" + HEAD + b"%(jpeg)b\r\n"},
    "another boundary": {"framing": b"--other\r\n" + HEAD + b"%(jpeg)b\r\n"},
    "no length": {"framing": b"--frame\r\nContent-Type: image/jpeg\r\n\r\n%(jpeg)b\r\n"},
    "wrong length": {"framing": b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: 99\r\n\r\n%(jpeg)b\r\n"},
    "image/jpg": {"framing": b"--frame\r\n" + HEAD.replace(b"jpeg", b"jpg") + b"%(jpeg)b\r\n"},
    "no headers": {"framing": b"--frame\r\n\r\n%(jpeg)b"},
    "bare line feeds": {"framing": b"--frame\n" + HEAD.replace(b"\r", b"") + b"%(jpeg)b\n"},
    "text between": {"framing": b"--frame\r\nContent-Type: text/plain\r\n\r\nhi\r\n--frame\r\n" + HEAD + b"%(jpeg)b"},
    "pictures alone": {"framing": b"%(jpeg)b", "content_type": "video/x-motion-jpeg"},
}


@pytest.mark.parametrize("framing", FRAMINGS)
def test_motion_jpeg_is_read_whatever_stands_between_its_pictures(clip, framing):
    with MjpegCamera(clip) as camera, frames_of(camera.url) as frames:
        vars(camera).update(FRAMINGS[framing])
        assert [frame.rgb.shape for frame in islice(frames, 4)] == [(SIZE[1], SIZE[0], 3)] * 4


def test_a_frozen_camera_is_given_up(clip, monkeypatch):
    monkeypatch.setattr(streams, "TIMEOUT", 1.0)
    with MjpegCamera(clip) as camera:
        camera.frozen = True
        assert "sent nothing" in cause_of(camera.url)


def test_a_web_page_is_no_stream_and_a_playlist_is_not_followed(clip):
    with MjpegCamera(clip) as camera:
        camera.pages["/list.m3u8"] = b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n/piece.ts\n#EXT-X-ENDLIST\n"
        for path in ("/", "/list.m3u8"):
            assert "neither an RTSP stream nor Motion JPEG" in cause_of(camera.url.replace("/video", path))
        assert "/piece.ts" not in camera.requested


def test_only_a_trusted_certificate_is_given_the_password(clip, tmp_path, monkeypatch):
    need(shutil.which("openssl"), "needs openssl")
    making = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=camera"
    subprocess.run([*making.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    camera = MjpegCamera(clip)
    camera.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    camera.tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with camera:
        for scheme in ("https", "rtsps"):
            assert "certificate is not trusted" in cause_of(camera.url.replace("https", scheme))
        assert camera.requested == []
        with frames_of(camera.url, check_certificate=False) as frames:
            assert next(frames).t == 0
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
        with frames_of(camera.url) as frames:
            assert next(frames).t == 0


def test_the_environments_proxy_is_not_used(clip, monkeypatch):
    with MjpegCamera(clip) as camera, MjpegCamera(clip) as proxy, frames_of(camera.url) as frames:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        monkeypatch.delenv("no_proxy", raising=False)
        next(frames)
        assert proxy.requested == []


@given(st.lists(st.tuples(st.none() | st.floats(-1e6, 1e6), st.floats(0.002, 5)), min_size=1, max_size=50))
def test_time_stays_near_the_arrivals_whatever_the_stamps(frames):
    stamps, gaps = zip(*frames, strict=True)
    clock, arrivals = LiveClock(), list(accumulate(gaps))
    times = [clock.time_of(stamp, arrived) for stamp, arrived in zip(stamps, arrivals, strict=True)]
    assert all(abs(t - (arrived - arrivals[0])) < 2.1 for t, arrived in zip(times, arrivals, strict=True))


def test_frames_that_are_decoded_out_of_turn_keep_their_times_and_frozen_stamps_do_not_stop_the_clock():
    clock = LiveClock()
    stamps = [7, 7.3, 7.1, 7.2, 7.2, 7.2, None, 90]
    assert [clock.time_of(stamp, n / 10) for n, stamp in enumerate(stamps)] == [0, 0.3, 0.1, 0.2, 0.4, 0.5, 0.6, 0.7]


def test_good_stamps_smooth_out_bursts():
    clock = LiveClock()
    assert [clock.time_of(70 + n / 10, 5 + n // 3 * 0.3) for n in range(6)] == [0, 0.1, 0.2, 0.3, 0.4, 0.5]


@given(st.lists(st.floats(-0.04, 0.04), min_size=50, max_size=50), st.integers(5, 60))
def test_a_pace_keeps_its_rate_and_loses_nothing_to_jitter(jitter, rate):
    pace = Pace(5)
    assert all(pace.takes(n / 5 + shift) for n, shift in enumerate(jitter))
    pace = Pace(5)
    assert 45 <= sum(pace.takes(n / rate) for n in range(10 * rate)) <= 51


def test_pictures_get_even_sides_of_at_most_1920():
    assert [live_size(*size) for size in ((704, 480), (3840, 2160), (643, 1))] == [(704, 480), (1920, 1080), (644, 2)]


@pytest.mark.parametrize("kind", [TypeError, ValueError])
def test_a_fault_in_the_receiving_thread_is_not_blamed_on_the_camera(monkeypatch, kind):
    def fail(url, **options):
        raise kind(url)

    monkeypatch.setattr("av.open", fail)
    with pytest.raises(Fault, match=kind.__name__) as raised:
        next(Stream("rtsp://admin:" + "hunter2@127.0.0.1/").frames(5))
    assert "hunter2" not in "".join(traceback.format_exception_only(raised.value))


@pytest.mark.parametrize("kind", [MjpegCamera, RtspCamera])
def test_a_camera_of_one_frame_a_second_is_not_taken_for_hung(tmp_path, kind):
    need(kind is MjpegCamera or shutil.which("mediamtx"), HOW_TO_GET_MEDIAMTX)
    with kind(write_clip(tmp_path / "slow.mp4", 2, rate=1)) as camera, frames_of(camera.url) as frames:
        assert len(list(islice(frames, 13))) == 13
