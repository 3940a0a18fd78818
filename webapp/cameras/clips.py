"""The recording around live alerts. It exists from the moment of the first, and grows until its video is made."""

import math
import os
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
from emotions.media.base import Frame, MediaInfo
from emotions.media.packets import Packet, needed_from
from emotions.media.streams import KEY_FRAME_TIMEOUT
from webapp.analysis import chunks, flagging, opening
from webapp.analysis.batches import joined
from webapp.analysis.classifier import model_of
from webapp.core.jobs.celery import wake
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.running import Claim, worker_name
from webapp.footage import announce, thumbnails
from webapp.footage.kept_video import PACKETS_AT_ONCE, KeptVideo
from webapp.footage.recordings.models import Analysis, KeptPacket, MediaKind, Recording, Status

MARGIN = 10.0  # seconds kept before and after an alert
JOINING_SECONDS = 60.0  # a later alert gets a recording of its own
LONGEST_SECONDS = 300.0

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

    recording: Recording
    claim: Claim
    until: float = -math.inf
    flags: tuple[Flag, ...] = ()
    open_second: tuple[Chunk, ...] = ()


class Clip:
    """
    It holds the claim on the job that will make its video. So however the watch ends, even by a crash, that job is
    set free, and the recording is completed with what was kept.
    """

    def __init__(self, origin: Origin, cover: Frame, moments: Sequence[Moment], flags: Sequence[Flag]) -> None:
        """The first moment's packets must reach back to a key frame."""
        self.origin, self._cover = origin, cover
        self.info = MediaInfo("video", *cover.rgb.shape[1::-1])
        self.flags = list(flags)  # the engine's own objects, which it goes on changing
        self.zero, self.is_whole = moments[0].t, False
        self._unsaved = list(moments)
        self._saved: Saved | None = None
        self._lead_in: list[Packet] = []

    @property
    def ends_at(self) -> float:
        return min(max(flag.end for flag in self.flags if flag.is_alert) + MARGIN, self.zero + LONGEST_SECONDS)

    @property
    def saved_until(self) -> float:
        return self._saved.until if self._saved else -math.inf

    def extend(self, moment: Moment, notes: Sequence[Flag]) -> None:
        if not self.is_whole:
            self._unsaved.append(moment)
            self.flags += notes
            self.is_whole = moment.t >= self.ends_at

    def save(self, writing: Writing) -> "Clip | None":
        """Returns the clip that goes on, if any. If this fails, nothing has changed, and it can be tried again."""
        with writing(), transaction.atomic():
            saved = self._saved or self._create()
            saved.claim.beat()
            analysis = Analysis.objects.filter(pk=saved.recording.analysis_id, status=Status.RUNNING)
            is_ours = not saved.claim.lost and analysis.exists()
            if is_ours and self._unsaved:
                saved = self._store(saved)
            if self.is_whole or not is_ours:
                saved.claim.row().update(claim=None, heartbeat=None)
                transaction.on_commit(partial(wake, Lane.COPY.value), robust=True)
        if not is_ours:
            return self._rest(saved)
        self._saved, self._lead_in, self._unsaved = saved, lead_in(self._lead_in, self._unsaved), []
        return None if self.is_whole else self

    def _rest(self, saved: Saved) -> "Clip | None":
        """The recording was deleted, cancelled, or completed during an outage. Alerts that it lacks get another."""
        flags = self.flags[len(saved.flags) :]
        if not any(flag.is_alert for flag in flags):
            return None
        return Clip(self.origin, self._cover, standing_alone(self._lead_in, self._unsaved), flags)

    def _create(self) -> Saved:
        origin, started_at = self.origin, self._unsaved[0].at
        recording = Recording.objects.create(
            source_id=origin.source,
            name=f"{origin.name} {timezone.localtime(started_at):%Y-%m-%d %H.%M.%S}.mp4",
            size=0,
            sha256=uuid.uuid4().hex,  # until there is a file, it is the duplicate of none
            uploaded_by=origin.by,
            started_at=started_at,
            kept_live=True,
            kind=MediaKind.VIDEO,
            width=self.info.width,
            height=self.info.height,
        )
        recording.analysis = recording.analyses.create(  # type: ignore[attr-defined]
            status=Status.RUNNING,
            model_name=origin.model.name,
            labels=origin.model.labels,
            settings=asdict(origin.settings),
        )
        recording.save(update_fields=["analysis"])
        model_of(recording)  # notes which model this is, for explanations
        job = Job.objects.create(
            handler="webapp.cameras.completion.complete",
            on_failure="webapp.cameras.completion.fail",
            arguments={"recording": recording.pk, "analysis": recording.analysis_id},
            subject=f"playback:{recording.pk}",
            lane=Lane.COPY,  # at its low priority, encoding takes no time from the cameras
            rank=Job.URGENT,
            claim=uuid.uuid4(),
            worker=worker_name(os.getpid()),
            heartbeat=timezone.now(),
        )
        return Saved(recording, Claim(job))

    def _store(self, saved: Saved) -> Saved:
        recording, moments = saved.recording, self._unsaved
        now, length = moments[-1].t, round(moments[-1].t - self.zero, 3)
        packets = (packet._replace(t=round(packet.t - self.zero, 3)) for m in moments for packet in m.packets)
        rows = (KeptPacket(recording=recording, **packet._asdict()) for packet in packets)
        KeptPacket.objects.bulk_create(rows, PACKETS_AT_ONCE)
        if not saved.flags:
            opening.describe(recording, KeptVideo(recording), thumbnails.thumbnail(self._cover))
        recording.duration = length
        recording.save(update_fields=["duration"])
        progress = min(length / (self.ends_at - self.zero), 0.99)
        Analysis.objects.filter(pk=recording.analysis_id).update(analysed_until=length, progress=progress)
        open_second = self._store_readings(saved, length)

        flags = tuple(shifted(flag, number, self.zero, now) for number, flag in enumerate(self.flags, 1))
        changed = [flag for flag, before in zip_longest(flags, saved.flags) if flag != before]
        flagging.announce_changes(recording, flagging.store(recording, changed))
        announce.recording_changed(recording)
        return saved._replace(until=now, flags=flags, open_second=open_second)

    def _store_readings(self, saved: Saved, length: float) -> tuple[Chunk, ...]:
        """Summaries are by the second, so the one that is under way is returned, to be stored again with the next."""
        pieces = [*saved.open_second, *(self._in_own_time(moment.seen) for moment in self._unsaved if moment.seen)]
        if not pieces:
            return ()
        analysis = saved.recording.current
        first, last = math.floor(round(max(saved.until - self.zero, 0), 3)), math.floor(length)
        analysis.chunks.filter(start__gte=first).delete()
        closed, open_second = [p for p in pieces if p.start < last], [p for p in pieces if p.start >= last]
        for start, end, part in ((first, last, closed), (last, length, open_second)):
            if part:
                content = chunks.content_of(joined(part), self.info, self.origin.settings)
                announce.readings_added(saved.recording, [analysis.chunks.create(start=start, end=end, **content)])
        return tuple(open_second)

    def _in_own_time(self, seen: Chunk) -> Chunk:
        t, samples = round(seen.start - self.zero, 3), seen.samples.copy()
        samples["t"] = t
        return Chunk(t, t, False, replace(seen.readings, t=np.full(len(seen.readings), t)), samples)
