"""The recording around live alerts. It exists from the moment of the first, and grows until its video is made."""

import math
import uuid
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from emotions.classifiers.base import Model
from emotions.events.flags import Flag, FlagSettings
from emotions.inference import Chunk
from emotions.media.packets import Packet, needed_from
from emotions.media.streams import KEY_FRAME_TIMEOUT
from webapp.accounts import audit
from webapp.accounts.models import Action
from webapp.analysis import results
from webapp.analysis.batches import joined
from webapp.analysis.classifier import model_of
from webapp.analysis.playback import playback_subject
from webapp.cameras.tasks import complete_recording
from webapp.cameras.video_writer import VideoWriter
from webapp.core.jobs import claims
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.queueing import dispatch
from webapp.footage.recordings.models import Analysis, MediaKind, Playback, Recording, Status

MARGIN = 10.0  # seconds kept before and after an alert
JOINING_SECONDS = 60.0  # a later alert gets a recording of its own
HEAD_START = 0.1  # seconds that an alert gives its video, so that its pictures are usually there at once

Writing = Callable[[], AbstractContextManager]


class Moment(NamedTuple):
    """A frame's time from the start of the watch, the video since the last, and what was seen if it was read."""

    t: float
    at: datetime
    packets: Sequence[Packet]
    seen: Chunk | None


class Origin(NamedTuple):
    """Where live footage comes from, and how it is read."""

    source: int
    name: str  # that of its recordings, before their time
    by: str
    model: Model
    settings: FlagSettings


class Cover(NamedTuple):
    width: int
    height: int
    thumbnail: bytes


def lead_in(earlier: Sequence[Packet], moments: Sequence[Moment]) -> list[Packet]:
    """The packets that the last of the moments, and all after it, are decoded from."""
    packets = [*earlier, *(packet for moment in moments for packet in moment.packets)]
    packets = needed_from(moments[-1].t, packets) if moments else packets
    return packets if packets and packets[-1].t - packets[0].t <= 2 * KEY_FRAME_TIMEOUT else []


def standing_alone(earlier: Sequence[Packet], moments: Sequence[Moment]) -> list[Moment]:
    return [moments[0]._replace(packets=lead_in(earlier, moments[:1])), *moments[1:]]


def shifted(flag: Flag, number: int, zero: float, last: float) -> Flag:
    """The flag in the times of a recording that spans from `zero` to `last`."""

    def local(t: float) -> float:
        return round(min(max(t, zero), last) - zero, 3)

    members = [replace(m, before_t=local(m.before_t), after_t=local(m.after_t)) for m in flag.evidence.members]
    times = {name: local(getattr(flag, name)) for name in ("start", "end", "raised_at")}
    return replace(flag, number=number, evidence=replace(flag.evidence, members=tuple(members)), **times)  # type: ignore[arg-type]


class Saved(NamedTuple):
    """What the database holds of a clip."""

    analysis: Analysis
    claim: Claim
    until: float = -math.inf
    flags: tuple[Flag, ...] = ()
    open_second: tuple[Chunk, ...] = ()
    video: tuple[str, str] = ("", "")  # its thumbnail, and its loss


class Clip:
    """
    It holds the claim on the job that will make its video. So however the watch ends, even by a crash, that job is
    set free, and the recording is completed with what was kept.
    """

    def __init__(self, origin: Origin, cover: Cover, moments: Sequence[Moment], flags: Sequence[Flag]) -> None:
        """The first moment's packets must reach back to a key frame."""
        self.origin, self._cover = origin, cover
        self.flags = list(flags)  # the engine's own objects, which it goes on changing
        self.zero, self.is_whole = moments[0].t, False
        self._folder_name, self._started_at = uuid.uuid4(), moments[0].at
        self.video = VideoWriter(Recording(folder_name=self._folder_name), cover.thumbnail)
        self._unsaved, self._unwritten = list(moments), list(moments)
        self._saved: Saved | None = None
        self._lead_in: list[Packet] = []
        self.written_until = -math.inf

    @property
    def ends_at(self) -> float:
        return max(flag.end for flag in self.flags if flag.is_alert) + MARGIN

    def extend(self, moment: Moment, notes: Sequence[Flag]) -> None:
        if not self.is_whole:
            self._unsaved.append(moment)
            self._unwritten.append(moment)
            self.flags += notes
            self.is_whole = moment.t >= self.ends_at

    def write_video(self, now: float) -> None:
        """This needs no database."""
        moments, self._unwritten, self.written_until = self._unwritten, [], now
        self.video.add([packet._replace(t=round(packet.t - self.zero, 3)) for m in moments for packet in m.packets])
        if self.is_whole and not self._saved:  # nothing can take the recording from it, so no other will need them
            self._unsaved = [moment._replace(packets=()) for moment in self._unsaved]

    def save(self, writing: Writing) -> Clip | None:
        """Returns the clip that goes on, if any. If this fails, nothing has changed, and it can be tried again."""
        has_news = not self._saved or len(self.flags) > len(self._saved.flags)
        is_done = self.video.is_idle(HEAD_START if has_news or self.is_whole else 0) and self.is_whole
        with writing(), transaction.atomic():
            saved = self._saved or self._create()
            saved.claim.beat()
            is_ours = (
                not saved.claim.lost and Analysis.objects.filter(pk=saved.analysis.pk, status=Status.RUNNING).exists()
            )
            if is_ours:
                saved = self._store(self._note_video(saved))
            if is_done or not is_ours:
                saved.claim.release()
                transaction.on_commit(partial(dispatch, saved.claim.work), robust=True)
            exists = is_ours or Recording.objects.filter(folder_name=self._folder_name).exists()
        if is_done or not is_ours:
            self.video.close(keep=exists)
        if not is_ours:
            return self._rest(saved)
        self._saved, self._lead_in, self._unsaved = saved, lead_in(self._lead_in, self._unsaved), []
        return None if is_done else self

    def _rest(self, saved: Saved) -> Clip | None:
        """The recording was deleted, cancelled, or completed during an outage. Alerts that it lacks get another."""
        flags = self.flags[len(saved.flags) :]
        if not any(flag.is_alert for flag in flags):
            return None
        return Clip(self.origin, self._cover, standing_alone(self._lead_in, self._unsaved), flags)

    def _create(self) -> Saved:
        origin = self.origin
        recording = Recording.objects.create(
            source_id=origin.source,
            name=f"{origin.name} {timezone.localtime(self._started_at):%Y-%m-%d %H.%M.%S}.mp4",
            folder_name=self._folder_name,
            size=0,
            sha256=uuid.uuid4().hex,  # until there is a file, it is the duplicate of none
            uploaded_by=origin.by,
            started_at=self._started_at,
            kept_live=True,
            kind=MediaKind.VIDEO,
            width=self._cover.width,
            height=self._cover.height,
            playback=Playback.PREPARING,
        )
        analysis = recording.analysis = Analysis.objects.create(
            recording=recording,
            status=Status.RUNNING,
            model_name=origin.model.name,
            labels=origin.model.labels,
            settings=asdict(origin.settings),
        )
        recording.save(update_fields=["analysis"])
        model_of(recording)  # notes which model this is, for explanations
        job = complete_recording.job(recording=recording.pk, analysis=analysis.pk)
        job.placed(playback_subject(recording), rank=-1).save()
        claim = claims.take(job)
        assert claim  # nobody else can see the job yet
        return Saved(analysis, claim)

    def _note_video(self, saved: Saved) -> Saved:
        recording, (thumbnail, loss) = saved.analysis.recording, (self.video.thumbnail, self.video.loss)
        if (thumbnail, loss) != saved.video:
            Recording.objects.filter(pk=recording.pk).update(thumbnail=thumbnail, video_loss=loss)
        if loss != saved.video[1]:
            audit.record(Action.CHANGED, recording, loss)
        return saved._replace(video=(thumbnail, loss))

    def _store(self, saved: Saved) -> Saved:
        if not self._unsaved:
            return saved
        analysis, now = saved.analysis, self._unsaved[-1].t
        length = round(now - self.zero, 3)
        Recording.objects.filter(pk=analysis.recording_id).update(duration=length)
        open_second = self._store_readings(saved, length)
        flags = tuple(shifted(flag, number, self.zero, now) for number, flag in enumerate(self.flags, 1))
        results.add_flags(analysis, [flag for flag, before in zip_longest(flags, saved.flags) if flag != before])
        results.advance(analysis, length, self.ends_at - self.zero, None)
        return saved._replace(until=now, flags=flags, open_second=open_second)

    def _store_readings(self, saved: Saved, length: float) -> tuple[Chunk, ...]:
        """Summaries are by the second, so the one that is under way is returned, to be stored again with the next."""
        pieces = [*saved.open_second, *(self._in_own_time(moment.seen) for moment in self._unsaved if moment.seen)]
        if not pieces:
            return ()
        first, last = math.floor(round(max(saved.until - self.zero, 0), 3)), math.floor(length)
        saved.analysis.chunks.filter(start__gte=first).delete()
        closed, open_second = [p for p in pieces if p.start < last], [p for p in pieces if p.start >= last]
        for start, end, part in ((first, last, closed), (last, length, open_second)):
            if part:
                results.add_readings(saved.analysis, replace(joined(part), start=start, end=end), self.origin.settings)
        return tuple(open_second)

    def _in_own_time(self, seen: Chunk) -> Chunk:
        t, samples = round(seen.start - self.zero, 3), seen.samples.copy()
        samples["t"] = t
        return Chunk(t, t, False, replace(seen.readings, t=np.full(len(seen.readings), t)), samples)
