"""What is kept of a live picture. Only inference is scripted, and time passes as fast as it is read."""

import io
import threading
import time
from contextlib import contextmanager
from datetime import timedelta
from fractions import Fraction
from functools import cache

import av
import numpy as np
import pytest
from django.db import OperationalError, connection, transaction
from PIL import Image

from emotions.events.flags import FlagSettings
from emotions.media.corrections import Corrections
from emotions.media.files import open_media
from emotions.media.packets import Packet
from emotions.media.streams import LiveFrame
from tests.scripts import VIDEO, Actor, perform, without_lag
from tests.server import wait_for
from tests.webapp.calls import API, download, get, listed
from webapp.accounts.models import Entry
from webapp.cameras import back_off, clips, video_writer
from webapp.cameras.cameras import origin_of
from webapp.cameras.watch import Watch
from webapp.core.jobs import claims, queueing
from webapp.core.jobs.models import Job
from webapp.core.storage import delete_folder, local_path, names_in
from webapp.footage import kept_video
from webapp.footage.privacy.models import Erasure
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.notifications.models import Delivery


def group(changes, x=1):
    return [Actor(x + 2 * place, changes) for place in range(3)]


FRIGHT = group({25: "fear", 29: "neutral"})


def picture_at(t):
    """Its brightness is three times its time."""
    return np.full((VIDEO.height // 10 * 2, VIDEO.width // 10 * 2, 3), round(3 * t) % 256, np.uint8)


@cache
def packets_of(encoder, seconds, picture_at=picture_at):
    """With a key frame every 7 s and frames that are decoded out of turn, where the codec has such."""
    context = av.CodecContext.create(encoder, "w")
    context.height, context.width, _ = picture_at(0).shape
    context.pix_fmt, context.time_base = "yuvj420p" if encoder == "mjpeg" else "yuv420p", Fraction(1, 5)
    options = {
        "libx264": {"x264-params": "keyint=35:scenecut=0"},
        "libx265": {"x265-params": "keyint=35:log-level=none"},
    }
    context.options = options.get(encoder, {})
    frames = [av.VideoFrame.from_ndarray(picture_at(tick / 5)) for tick in range(5 * seconds)]
    for tick, frame in enumerate(frames):
        frame.pts = tick
    encoded = (packet for frame in [*frames, None] for packet in context.encode(frame))
    return [Packet(p.pts / 5, context.codec.canonical_name, p.is_keyframe, bytes(p)) for p in encoded]


class ScriptedWatch(Watch):
    def __init__(self, actors, seconds=80, encoder="libx264", picture_at=picture_at):
        self.script, self.picture_at = without_lag(perform(actors, seconds)), picture_at
        self.played, self.unsent = 0, packets_of(encoder, seconds)
        super().__init__(
            origin_of(Source.objects.get(), "camera"), LiveFrame(0, picture_at(0), 0, []), transaction.atomic
        )

    def frame_at(self, t, late=False):
        count = max((n for n, packet in enumerate(self.unsent[:20], 1) if packet.t <= t), default=0)
        packets, self.unsent = self.unsent[:count], self.unsent[count:]
        return LiveFrame(t, self.picture_at(t), time.monotonic() + (-5 if late else 5), packets)

    def _read(self, frame):
        return self.script.between(frame.t - 0.01, frame.t + 0.01)

    def play_until(self, end, late=False):
        for tick in range(self.played, round(end * 5)):
            self.take(self.frame_at(tick / 5, late))
        self.played = round(end * 5)
        for clip in self._recorder._clips:
            clip.video.is_idle(within=clips.HEAD_START)
        return self


def alerts_by_recording():
    alerts = [recording.flags.filter(alert=True).order_by("start") for recording in Recording.objects.order_by("pk")]
    return [[alert.expression for alert in some] for some in alerts]


def segments():
    for erasure in Erasure.objects.all():  # a test's transaction is never committed
        erasure.carry_out()
    return [name for name in names_in("recordings") if "/kept/" in name]


@pytest.fixture(autouse=True)
def storage(monkeypatch):
    monkeypatch.setattr(clips, "HEAD_START", 60)  # time passes as fast as it is read, but the disk is no quicker
    delete_folder("recordings")


@pytest.fixture(autouse=True)
def webhook(api, settings):
    settings.WEBHOOK_ALLOWED_HOSTS = ["127.0.0.1"]
    assert api.post(f"{API}/webhooks/", {"url": "http://127.0.0.1:9/never-sent"}).status_code == 201


def test_nothing_is_kept_of_calm_people_or_of_a_note():
    watch = ScriptedWatch([Actor(1), Actor(3, {5: "fear"})]).play_until(30)
    watch.close()
    assert not Recording.objects.exists()
    assert not segments()


def test_an_alert_is_listed_sent_and_pictured_at_once_and_only_once(api, run_jobs):
    watch = ScriptedWatch(FRIGHT).play_until(26.2)
    [flag] = listed(api, "flags/", source=Source.objects.get().pk, alert=True)
    path = f"{API}/recordings/{flag['recording']}"
    assert flag["ongoing"]
    assert Delivery.objects.get().flag_id == flag["id"]
    for picture in ("before.jpg", "after.jpg?track=1", "after.jpg?anonymous=true"):
        assert api.get(f"{API}/flags/{flag['id']}/{picture}").status_code == 200
    assert api.get(f"{path}/original").status_code == 409
    api.post(f"{API}/flags/{flag['id']}/verdict/", {"status": "confirmed"})

    watch.play_until(50)
    run_jobs()
    [after] = listed(api, "flags/", alert=True)
    assert (after["id"], after["status"], after["ongoing"]) == (flag["id"], "confirmed", False)
    assert Delivery.objects.count() == 1
    assert not segments()
    assert api.get(f"{path}/video").status_code == api.get(f"{path}/export.json").status_code == 200
    assert get(api, f"recordings/{flag['recording']}/storyboard/")


@pytest.mark.parametrize("encoder", ["libx264", "libx265", "mjpeg"])
def test_the_video_and_its_readings_span_ten_seconds_before_to_ten_after(api, run_jobs, encoder):
    ScriptedWatch(FRIGHT, encoder=encoder).play_until(50)
    growing = Image.open(io.BytesIO(download(api, f"recordings/{Recording.objects.get().pk}/frame.jpg?t=12")))
    assert np.mean(growing) / 3 == pytest.approx(27, abs=1)
    run_jobs()
    recording, [flag] = Recording.objects.get(), listed(api, "flags/", alert=True)
    assert recording.current.status == "done"
    assert flag["start"] == pytest.approx(10, abs=0.21)
    assert recording.duration - flag["end"] == pytest.approx(10, abs=0.21)
    path = local_path(recording.originals.get().stored_as)
    first, *_, last = frames = list(open_media(path).frames(None))
    assert [frame.t for frame in frames[:120]] == [tick / 5 for tick in range(120)]
    assert open_media(path).info.plays_in_browser
    assert (packets_of(encoder, 80)[130].content[-6:] in path.read_bytes()) == (encoder == "libx264")
    assert (first.rgb.mean() / 3, last.rgb.mean() / 3) == pytest.approx((15, 38.8), abs=1.5)
    times = get(api, f"recordings/{recording.pk}/readings/")["t"]
    assert times == [round(tick / 5, 3) for tick in range(round(recording.duration * 5) + 1) for _ in FRIGHT]


@pytest.mark.parametrize("corrections", [Corrections(turn=180), Corrections(turn=90, stretch=2)])
def test_the_video_of_a_turned_camera_is_kept_as_it_was_read(api, run_jobs, corrections):
    sent = np.zeros((96, 64, 3), np.uint8)
    sent[:48] = 255
    upright = corrections.applied_to(sent)
    watch = ScriptedWatch(FRIGHT, picture_at=lambda t: upright)
    watch.unsent = [packet._replace(corrections=corrections) for packet in packets_of("libx264", 50, lambda t: sent)]
    watch.play_until(50)
    growing = Image.open(io.BytesIO(download(api, f"recordings/{Recording.objects.get().pk}/frame.jpg?t=12")))
    run_jobs()
    [complete] = open_media(local_path(Recording.objects.get().originals.get().stored_as)).frames_at([12])
    assert [np.abs(np.array(rgb, int) - upright).mean() < 5 for rgb in (growing, complete.rgb)] == [True, True]


def test_a_segment_of_the_first_version_is_read_unturned(monkeypatch):
    stored = io.BytesIO()
    np.savez(stored, version=1, content=np.frombuffer(b"abc", np.uint8), t=[0.5], codec=["h264"], key=[True], size=[3])
    monkeypatch.setattr(kept_video, "blocks_of", lambda name: [stored.getvalue()])
    assert list(kept_video.read_segment("old")) == [Packet(0.5, "h264", True, b"abc", Corrections())]


def test_alerts_close_in_time_share_a_recording_and_later_ones_get_their_own(run_jobs):
    others = group({33: "anger", 36: "neutral", 62: "anger", 65: "neutral"}, x=15)
    ScriptedWatch(FRIGHT + others).play_until(80)
    run_jobs()
    assert alerts_by_recording() == [["fear", "anger"], ["anger"]]


def test_after_a_crash_the_recording_is_completed_with_what_was_kept(run_jobs):
    ScriptedWatch(FRIGHT).play_until(28)
    claims.release_from(Job.objects.get(lane="copy").worker, at_fault=True)
    run_jobs()
    recording = Recording.objects.get()
    assert (recording.current.status, recording.playback) == ("done", "ready")
    assert recording.flags.filter(alert=True, ongoing=False).count() == 1


@pytest.mark.parametrize(("action", "left"), [("delete", []), ("cancel", [("cancelled", "ready")])])
def test_a_person_may_end_the_recording_while_it_grows(api, run_jobs, action, left):
    watch = ScriptedWatch(FRIGHT).play_until(27)
    api.post(f"{API}/recordings/bulk/", {"action": action, "ids": [Recording.objects.get().pk]})
    watch.play_until(45)
    run_jobs()
    assert [(found["status"], found["playback"]) for found in listed(api, "recordings/")] == left
    wait_for(lambda: not segments(), "the segments to go")


def test_new_settings_apply_at_once_and_raise_nothing_again():
    watch = ScriptedWatch(group({5: "fear", 20: "neutral", 45: "fear"})).play_until(8)
    watch.adopt(watch.origin._replace(settings=FlagSettings(sensitivity=0.6)))
    watch.play_until(40)
    watch.adopt(watch.origin._replace(settings=FlagSettings(group_size=4)))
    watch.play_until(60)
    assert Delivery.objects.count() == Recording.objects.get().flags.filter(alert=True).count() == 1


def test_late_frames_are_dropped_and_counted():
    watch = ScriptedWatch(FRIGHT).play_until(2).play_until(4, late=True).play_until(5)
    assert watch.dropped == 10
    assert [second["ago"] for second in watch.scene()["timeline"]][-1] == 0


def test_frames_dropped_in_the_midst_of_an_alert_do_not_make_two_of_it(api):
    ScriptedWatch(group({5: "fear", 12: "neutral"})).play_until(5.8).play_until(8, late=True).play_until(20)
    [flag] = listed(api, "flags/", alert=True)
    assert (flag["end"], flag["ongoing"]) == (pytest.approx(12, abs=0.6), False)


def test_a_long_watch_forgets_what_is_over():
    restless = Actor(1, {t: "fear" if t % 20 else "neutral" for t in range(0, 300, 10)})
    watch = ScriptedWatch([restless], 300).play_until(300)
    assert watch._pipeline._last_number == 15
    assert len(watch._pipeline.flags) + len(watch._recorder._notes) < 10
    assert len(watch._recorder._pre_roll) < 110
    assert len(watch.scene()["timeline"]) == 120


@contextmanager
def database_away(monkeypatch):
    """Every transaction that would store an alert's message fails at its very end."""

    def fail(execute, sql, *more):
        if sql.startswith('INSERT INTO "updates_event"') and "source:" in str(more[0]):
            raise OperationalError("the connection is closed")
        return execute(sql, *more)

    monkeypatch.setattr(back_off, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(back_off, "close_old_connections", lambda: None)  # the test's own transaction must go on
    with connection.execute_wrapper(fail):
        yield


def test_an_alert_that_is_raised_during_an_outage_is_stored_after_it(api, run_jobs, monkeypatch):
    watch = ScriptedWatch(group({5: "fear", 8: "neutral"})).play_until(4)
    with database_away(monkeypatch):
        watch.play_until(22)
    assert not Recording.objects.exists()
    watch.play_until(23)
    run_jobs()
    recording, [flag] = Recording.objects.get(), listed(api, "flags/", alert=True)
    assert (Delivery.objects.get().flag_id, recording.current.status) == (flag["id"], "done")
    assert recording.duration - flag["end"] == pytest.approx(10, abs=0.21)
    assert len(get(api, f"recordings/{recording.pk}/readings/")["t"]) == 3 * (round(recording.duration * 5) + 1)


def test_an_alert_outlives_an_outage_in_which_its_recording_was_completed(api, run_jobs, monkeypatch):
    watch = ScriptedWatch(group({5: "fear", 8: "neutral"}) + group({11: "anger", 14: "neutral"}, x=15)).play_until(10)
    with database_away(monkeypatch):
        watch.play_until(13)
    queueing.release_all()
    run_jobs()
    watch.close()
    run_jobs()
    assert (alerts_by_recording(), Delivery.objects.count()) == ([["fear"], ["anger"]], 2)


def test_an_event_in_the_margin_of_another_recording_is_not_raised_again(api, run_jobs):
    long_fright, anger = group({12: "fear", 70: "neutral"}), group({72: "anger", 76: "neutral"}, x=15)
    ScriptedWatch(long_fright + anger, 100).play_until(100)
    run_jobs()
    first, second = Recording.objects.order_by("pk")
    second.started_at = first.started_at + timedelta(seconds=60)  # as it would be in real time
    second.save()
    api.patch(f"{API}/sources/{first.source_id}/", {"sensitivity": 0.6})
    run_jobs()
    assert not Recording.objects.filter(analysis__outdated=True).exists()
    assert alerts_by_recording() == [["fear"], ["anger"]]


def test_all_the_video_of_a_long_alert_is_kept(api, run_jobs):
    ScriptedWatch(group({12: "fear", 393: "neutral"}), 420).play_until(410)
    run_jobs()
    recording, [flag] = Recording.objects.get(), listed(api, "flags/", alert=True)
    assert flag["end"] - flag["start"] == pytest.approx(381, abs=1)
    assert open_media(local_path(recording.originals.get().stored_as)).info.duration == pytest.approx(401, abs=1.5)


@pytest.mark.parametrize(("full_at", "playback"), [(0, "failed"), (28, "ready")])
def test_at_the_disks_reserve_alerts_go_on_and_the_lost_video_is_on_record(api, run_jobs, settings, full_at, playback):
    watch = ScriptedWatch(FRIGHT).play_until(full_at)
    stored, settings.RESERVED_DISK_BYTES = segments(), 10**18
    watch.play_until(50)
    assert segments() == stored
    run_jobs()
    [recording], [flag] = listed(api, "recordings/"), listed(api, "flags/", alert=True)
    assert (Delivery.objects.get().flag_id, recording["status"]) == (flag["id"], "done")
    assert (recording["playback"], recording["video_loss"]) == (playback, video_writer.NO_ROOM)
    assert Entry.objects.filter(detail=video_writer.NO_ROOM).count() == 1
    assert api.get(f"{API}/flags/{flag['id']}/after.jpg?anonymous=true").status_code == 200
    assert api.post(f"{API}/flags/{flag['id']}/verdict/", {"status": "dismissed"}).status_code == 200
    assert api.delete(f"{API}/recordings/{recording['id']}/").status_code == 204


def test_an_alert_does_not_wait_for_a_storage_that_hangs(api, run_jobs, monkeypatch):
    answering, write = threading.Event(), video_writer.write_segment
    monkeypatch.setattr(clips, "HEAD_START", 0.01)
    monkeypatch.setattr(video_writer, "write_segment", lambda *segment: answering.wait(60) and write(*segment))
    watch = ScriptedWatch(FRIGHT).play_until(50)
    run_jobs()
    assert (Delivery.objects.count(), Recording.objects.get().playback, segments()) == (1, "preparing", [])
    answering.set()
    watch.close()
    run_jobs()
    assert open_media(local_path(Recording.objects.get().originals.get().stored_as)).info.duration > 23


def test_no_alert_is_dropped_however_long_the_database_is_away(run_jobs, monkeypatch):
    frights = {t + after: shown for t in range(5, 365, 30) for after, shown in ((0, "fear"), (3, "neutral"))}
    watch = ScriptedWatch(group(frights), 420)
    with database_away(monkeypatch):
        monkeypatch.setattr(back_off, "PAUSE_SECONDS", 0.5)
        watch.play_until(370)
    watch.close()
    assert Delivery.objects.count() == 12


def test_the_wall_and_a_kept_recording_say_what_could_be_read(api, run_jobs):
    watch = ScriptedWatch(group({25: "fear", 29: None})).play_until(20)
    assert watch.scene()["coverage"]["level"] == "good"
    watch.play_until(45).close()
    assert (watch.scene()["coverage"]["level"], watch.coverage().level) == ("none", "good")
    run_jobs()
    [kept] = listed(api, "recordings/")
    assert (kept["method_version"], kept["duration"] > 23) == (2, True)
    assert kept["coverage"]["group"] * kept["duration"] == pytest.approx(14, abs=0.5)
