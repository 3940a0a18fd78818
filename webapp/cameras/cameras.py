"""Watching one camera: connecting, reconnecting, and saying how it fares."""

import logging
import random
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import close_old_connections, transaction
from django.utils import timezone

from emotions.errors import Fault, InputError, LoginRefused
from emotions.inference import SAMPLE_RATE
from emotions.media.corrections import Corrections
from emotions.media.streams import LiveFrame, Pace, Stream
from webapp.analysis.classifier import model_of_source
from webapp.analysis.stored_coverage import to_stored
from webapp.cameras import logins, wall
from webapp.cameras.back_off import BackOff
from webapp.cameras.clips import Origin
from webapp.cameras.models import Camera, CameraState
from webapp.cameras.watch import Watch
from webapp.core.jobs.claims import Claim, ClaimLost
from webapp.footage import announce, signals
from webapp.footage.sources.models import Source

LONGEST_PAUSE = 5.0  # seconds between attempts to connect
LOOK_SECONDS = 1.0  # between looks at the source's settings
REPORT_SECONDS = 2.0  # between reports of its health, and between pictures while nobody has the wall open
PROMPT_SECONDS = 0.1  # a frame that took longer is not shown on the wall, so that the time goes into reading
LATELY = 10.0  # seconds
BEHIND_FROM = 10  # frames dropped lately

REFUSED = "The camera refused the user name or the password."
IN_LINE = "It waits for its turn, since Mien connects to one channel of a recorder at a time."

log = logging.getLogger(__name__)


def set_address(source: Source, url: str) -> None:
    """Start, restart or, with no address, stop watching."""
    before = Camera.objects.filter(source=source).first()
    if url == (before.url if before else ""):
        return
    Camera.objects.filter(source=source).delete()
    logins.forget_unused()
    transaction.on_commit(partial(wall.clear, source.pk), robust=True)
    if url:  # those who were told that it is silent are owed word of its return
        Camera.objects.create(source=source, url=url, silent=bool(before and before.silent))


def origin_of(source: Source, by: str) -> Origin:
    return Origin(source.pk, "Live", by, model_of_source(source.pk), source.flag_settings())


def corrections_of(camera: Camera) -> Corrections:
    turn, stretch = camera.source.turn, camera.source.stretch
    return Corrections(turn=camera.found_turn if turn is None else turn, stretch=stretch or 1)


def stream_at(url: str, corrections: Corrections | None = None) -> Stream:
    return Stream(url, urlsplit(url).hostname not in settings.CAMERA_UNCHECKED_HOSTS, corrections)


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
    def __init__(self, claim: Claim) -> None:
        self._claim, self._wall_back_off = claim, BackOff()
        self._look()
        self._pause, self._is_wanted = 0.0, False
        unseen = timezone.now() - (self._camera.last_frame_at or self._camera.created_at)
        self._last_frame = time.monotonic() - max(unseen.total_seconds(), 0)  # on a clock that nobody can set back

    def run(self) -> None:
        while True:
            try:
                self._follow_stream(self._await_turn())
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
        if not (camera := self._claim.row().select_related("source").first()):
            raise ClaimLost
        self._camera: Camera = camera

    def _look_at_settings(self) -> None:
        self._look()
        self._origin = origin_of(self._camera.source, "camera")

    def _await_turn(self) -> logins.Attempt:
        began = time.monotonic()
        while True:
            self._look_at_settings()
            attempt = logins.Attempt(self._camera.url, has_worked=bool(self._camera.last_frame_at))
            if until := attempt.barred_until():
                self._report_offline(REFUSED, until)
            elif attempt.take_turn():
                return attempt
            elif self._camera.error or time.monotonic() - began >= settings.CAMERA_SILENCE_SECONDS:
                self._report_offline(self._camera.error or IN_LINE)
            else:  # as after a restart, when it is not the camera that was away
                self._report(reported_state=CameraState.CONNECTING)
            # Not all channels at once, and those that keep failing ask less often, so that they crowd out no other.
            time.sleep((REPORT_SECONDS if until else LOOK_SECONDS + self._pause) * random.uniform(0.25, 1))

    def _follow_stream(self, attempt: logins.Attempt) -> None:
        """Returns when the source gets another model, turn or stretch."""
        stream, health = stream_at(self._camera.url, corrections_of(self._camera)), Health()
        looks, reports = Pace(1 / LOOK_SECONDS), Pace(1 / REPORT_SECONDS)
        with closing(stream.frames(SAMPLE_RATE)) as frames:
            first = connect(frames, attempt)
            with closing(Watch(self._origin, first, self._claim.writing)) as watch:
                for frame in self._claim.through(chain([first], frames)):
                    now = self._last_frame = time.monotonic()
                    if looks.takes(now) and watch.back_off.attempt(self._look_at_settings):
                        watch.back_off.attempt(partial(self._report_turn, watch, stream.corrections))
                        has_new_picture = corrections_of(self._camera) != stream.corrections
                        if has_new_picture or self._origin.model is not watch.origin.model:
                            return
                        watch.adopt(self._origin)
                    if not watch.take(frame):
                        continue
                    health.note(stream.dropped + watch.dropped)
                    is_report_due = reports.takes(now)
                    if is_report_due or (self._is_wanted and time.monotonic() - frame.arrived < PROMPT_SECONDS):
                        self._wall_back_off.attempt(partial(self._show, frame, watch))
                    if is_report_due:
                        watch.back_off.attempt(partial(self._report_frame, watch, health))
                    if frame.t > LONGEST_PAUSE:
                        self._pause = 0

    def _show(self, frame: LiveFrame, watch: Watch) -> None:
        pictures = wall.picture_of(frame), wall.picture_of(frame, wall.SMALL_WIDTH)
        wall.show(self._camera.pk, wall.Moment(watch.scene(), *pictures))
        self._is_wanted = wall.is_wanted(self._camera.pk)

    def _report_frame(self, watch: Watch, health: Health) -> None:
        seen = {"last_frame_at": timezone.now(), "coverage": to_stored(watch.coverage())}
        self._report(**health.figures(), **seen, error="", silent=False, next_try_at=None)

    def _report_turn(self, watch: Watch, present: Corrections) -> None:
        """Zones were drawn on the picture as it is, so with any of them only a person turns it."""
        source = self._camera.source
        if (turn := watch.turn_needed()) and source.turn is None and not source.ignored_zones:
            self._report(found_turn=(present.turn + turn) % 360)

    def _report_offline(self, cause: str, next_try_at: datetime | None = None) -> None:
        self._look()
        silent = self._camera.silent or time.monotonic() - self._last_frame >= settings.CAMERA_SILENCE_SECONDS
        facts = {"reported_state": CameraState.OFFLINE, "error": cause, "next_try_at": next_try_at}
        if self._report(**facts, silent=silent, rate=0):
            self._wall_back_off.attempt(partial(wall.clear, self._camera.pk))

    def _report(self, **facts: Any) -> bool:
        """Whether any of them is news."""
        camera = self._camera
        changed = {name for name, value in facts.items() if getattr(camera, name) != value}
        if not changed:
            return False
        with self._claim.writing():
            self._claim.row().update(**facts)
            if changed & {"reported_state", "error", "silent", "next_try_at"}:
                announce.source_changed(camera.pk)
            if "silent" in changed and facts["silent"]:
                since = camera.last_frame_at or camera.created_at
                signals.camera_fell_silent.send(Source, source=camera.source, since=since, cause=facts["error"])
            elif "silent" in changed:
                signals.camera_came_back.send(Source, source=camera.source)
        vars(camera).update(facts)
        return True


def connect(frames: Iterator[LiveFrame], attempt: logins.Attempt) -> LiveFrame:
    """The first frame. The recorder's other channels learn how the login fared."""
    try:
        first = next(frames)
    except LoginRefused:
        BackOff().insist(attempt.note_refused)
        raise
    except InputError:
        attempt.end_turn()
        raise
    BackOff().attempt(attempt.note_accepted)
    return first


def watch(claim: Claim) -> None:
    Watcher(claim).run()


def first_frame(url: str) -> LiveFrame:
    """For trying an address. It waits for a second frame, since some addresses give a single photo."""
    with closing(stream_at(url).frames(SAMPLE_RATE)) as frames:
        first = next(frames)
        logins.Attempt(url).note_accepted()  # which ends the wait after a refusal
        try:
            next(frames)
        except InputError:
            raise InputError("This address gives a single picture, not a stream.") from None
        return first
