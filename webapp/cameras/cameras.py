"""Watching one camera: connecting, reconnecting, and saying how it fares."""

import logging
import time
from collections import deque
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

import cv2
from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from emotions.errors import Fault, InputError
from emotions.inference import SAMPLE_RATE
from emotions.media.packets import resized
from emotions.media.streams import LiveFrame, Stream
from webapp.analysis.classifier import model_of_source
from webapp.analysis.stored_coverage import to_stored
from webapp.cameras import leases
from webapp.cameras.clips import Origin
from webapp.cameras.models import Camera, CameraState
from webapp.cameras.watch import Watch
from webapp.core.jobs.running import Claim, ClaimLost
from webapp.footage import announce, signals
from webapp.footage.sources.models import Source

LONGEST_PAUSE = 5.0  # seconds between attempts to connect
LOOK_SECONDS = 1.0  # between looks at the source's settings
REPORT_SECONDS = 2.0  # while nobody has the wall open
PROMPT_SECONDS = 0.1  # a frame that took longer is not shown on the wall, so that the time goes into reading
LATELY = 10.0  # seconds
BEHIND_FROM = 10  # frames dropped lately
WALL_WIDTH = 960

log = logging.getLogger(__name__)


def set_address(source: Source, url: str) -> None:
    """Start, restart or, with no address, stop watching."""
    cameras = Camera.objects.filter(source=source)
    if url == (cameras.values_list("url", flat=True).first() or ""):
        return
    leases.stop(leases.CAMERA, source.pk)
    cameras.delete()
    if url:
        Camera.objects.create(source=source, url=url)
        leases.start(leases.CAMERA, source.pk)


def origin_of(source: Source, by: str) -> Origin:
    return Origin(source.pk, "Live", by, model_of_source(source.pk), source.flag_settings())


def stream_at(url: str) -> Stream:
    return Stream(url, check_certificate=urlsplit(url).hostname not in settings.CAMERA_UNCHECKED_HOSTS)


def wall_picture(frame: LiveFrame) -> bytes:
    height, width = frame.rgb.shape[:2]
    shrink = min(WALL_WIDTH / width, 1)
    rgb = resized(frame.rgb, (round(width * shrink), max(round(height * shrink), 1)))
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, 75))[1].tobytes()


class Health:
    """How many frames were read and dropped lately."""

    def __init__(self) -> None:
        self._totals: deque[tuple[float, int]] = deque()

    def note(self, dropped: int) -> None:
        """Call it for each frame that was read."""
        self._totals.append((time.monotonic(), dropped))
        while len(self._totals) > 2 and self._totals[-1][0] - self._totals[0][0] > LATELY:
            self._totals.popleft()

    def figures(self) -> dict[str, Any]:
        (first, dropped_before), (last, dropped) = self._totals[0], self._totals[-1]
        return {
            "reported_state": CameraState.BEHIND if dropped - dropped_before >= BEHIND_FROM else CameraState.LIVE,
            "rate": round((len(self._totals) - 1) / max(last - first, 1), 1),
            "dropped": dropped,
        }


class Watcher:
    def __init__(self, claim: Claim, source: int) -> None:
        self._claim, self._row = claim, Camera.objects.filter(pk=source)
        self._look()
        self._pause = 0.0

    def run(self) -> None:
        while True:
            try:
                self._look_at_settings()
                self._follow_stream()
            except InputError as error:
                self._report_offline(str(error))
            except ClaimLost:
                raise
            except Exception as error:
                log.exception("Watching the camera of source %d failed", self._camera.pk)
                close_old_connections()
                time.sleep(LONGEST_PAUSE)
                self._report_offline(str(Fault.of(error)))
            self._pause = min(2 * self._pause + 0.5, LONGEST_PAUSE)
            time.sleep(self._pause)

    def _look(self) -> None:
        self._claim.note_progress()
        camera = self._row.select_related("source").defer("scene", "picture").first()
        if camera is None:
            raise ClaimLost
        self._camera = camera

    def _look_at_settings(self) -> None:
        self._look()
        self._origin, self._looked_at = origin_of(self._camera.source, "camera"), time.monotonic()

    def _follow_stream(self) -> None:
        """Returns when the source gets another model."""
        stream, health, report_due = stream_at(self._camera.url), Health(), 0.0
        with closing(stream.frames(SAMPLE_RATE)) as frames:
            first = next(frames)
            with closing(Watch(self._origin, first, self._claim.writing)) as watch:
                for frame in chain([first], frames):
                    self._claim.note_progress()
                    is_due = time.monotonic() - self._looked_at >= LOOK_SECONDS
                    if is_due and watch.back_off.attempt(self._look_at_settings):
                        if self._origin.model is not watch.origin.model:
                            return
                        watch.adopt(self._origin)
                    if not watch.take(frame):
                        continue
                    health.note(stream.dropped + watch.dropped)
                    has_time = time.monotonic() - frame.arrived < PROMPT_SECONDS
                    if time.monotonic() >= report_due or (has_time and timezone.now() < self._camera.wanted_until):
                        report_due = time.monotonic() + REPORT_SECONDS
                        watch.back_off.attempt(partial(self._report_frame, frame, watch, health))
                    if frame.t > LONGEST_PAUSE:
                        self._pause = 0

    def _report_frame(self, frame: LiveFrame, watch: Watch, health: Health) -> None:
        seen = {"scene": watch.scene(), "picture": wall_picture(frame), "last_frame_at": timezone.now()}
        self._report(**health.figures(), **seen, coverage=to_stored(watch.coverage()), error="", silent=False)

    def _report_offline(self, cause: str) -> None:
        self._look()
        camera = self._camera
        lasted = timezone.now() - (camera.last_frame_at or camera.created_at)
        silent = camera.silent or lasted >= timedelta(seconds=settings.CAMERA_SILENCE_SECONDS)
        self._report(reported_state=CameraState.OFFLINE, error=cause, silent=silent, rate=0, scene=None, picture=None)

    def _report(self, **facts: Any) -> None:
        camera = self._camera
        before = camera.state, camera.error, camera.silent
        facts["reported_at"] = timezone.now()
        for name, value in facts.items():
            setattr(camera, name, value)
        with self._claim.writing():
            self._row.update(**facts)
            if before != (camera.state, camera.error, camera.silent):
                announce.source_changed(camera.pk)
            if camera.silent and not before[2]:
                since = camera.last_frame_at or camera.created_at
                signals.camera_fell_silent.send(Source, source=camera.source, since=since, cause=camera.error)
            elif before[2] and not camera.silent:
                signals.camera_came_back.send(Source, source=camera.source)


def watch(claim: Claim, source: int) -> None:
    Watcher(claim, source).run()


def start_again(cause: Exception, source: int) -> None:
    """A camera is never given up."""
    leases.start(leases.CAMERA, source)


def first_frame(url: str) -> LiveFrame:
    """For trying an address. It waits for a second frame, since some addresses give a single photo."""
    with closing(stream_at(url).frames(SAMPLE_RATE)) as frames:
        first = next(frames)
        try:
            next(frames)
        except InputError:
            raise InputError("This address gives a single picture, not a stream.") from None
        return first
