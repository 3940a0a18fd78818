"""Holds the last seconds of a live picture in a pre-roll buffer, and stores those around each alert."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import timedelta
from functools import partial

from django.utils import timezone

from emotions.events.flags import Flag
from emotions.inference import Chunk
from emotions.media.packets import Packet
from emotions.media.streams import LiveFrame
from webapp.cameras.back_off import BackOff
from webapp.cameras.clips import JOINING_SECONDS, MARGIN, Clip, Cover, Moment, Origin, Writing, lead_in, standing_alone
from webapp.footage.thumbnails import thumbnail

PRE_ROLL_SECONDS = MARGIN + 10  # an alert is raised some seconds after it starts
SAVE_SECONDS = 2.0


class EventRecorder:
    def __init__(self, writing: Writing, back_off: BackOff) -> None:
        """`writing` opens a transaction, and fails if another has taken over the camera."""
        self._writing, self._back_off = writing, back_off
        self._pre_roll: deque[Moment] = deque()
        self._lead_in: list[Packet] = []
        self._notes: list[Flag] = []
        self._clips: list[Clip] = []

    def update(self, origin: Origin, frame: LiveFrame, seen: Chunk | None, raised: Sequence[Flag]) -> None:
        at = timezone.now() - timedelta(seconds=time.monotonic() - frame.arrived)
        moment = Moment(frame.t, at, frame.packets, seen)
        self._pre_roll.append(moment)
        while moment.t - self._pre_roll[0].t > PRE_ROLL_SECONDS:
            self._lead_in = lead_in(self._lead_in, [self._pre_roll.popleft()])
        notes, alerts = [flag for flag in raised if not flag.is_alert], [flag for flag in raised if flag.is_alert]
        self._notes = [note for note in self._notes if moment.t - note.end <= PRE_ROLL_SECONDS] + notes
        for clip in self._clips:
            clip.extend(moment, notes)
        if alerts:
            self._clip_for(origin, alerts, frame)
        for clip in self._clips.copy():
            if alerts or (clip.is_whole and clip.video.is_idle()) or moment.t - clip.written_until >= SAVE_SECONDS:
                clip.write_video(moment.t)
                self._back_off.attempt(partial(self._save, clip, self._writing))

    def close(self) -> None:
        """What was kept so far is stored, even by one who has just lost the camera."""
        while self._clips:
            for clip in self._clips.copy():
                clip.is_whole = True
                clip.write_video(clip.written_until)
                clip.video.is_idle(within=SAVE_SECONDS)
                self._back_off.insist(partial(self._save, clip, nullcontext))

    def _clip_for(self, origin: Origin, alerts: list[Flag], frame: LiveFrame) -> None:
        if self._clips and not self._clips[-1].is_whole and frame.t - self._clips[-1].zero <= JOINING_SECONDS:
            self._clips[-1].flags += alerts
            return
        start = min(alert.start for alert in alerts) - MARGIN
        moments = list(self._pre_roll)
        first = max(sum(moment.t <= start for moment in moments) - 1, 0)
        notes = [note for note in self._notes if note.end >= moments[first].t]
        kept = standing_alone(lead_in(self._lead_in, moments[:first]), moments[first:])
        height, width = frame.rgb.shape[:2]
        self._clips.append(Clip(origin, Cover(width, height, thumbnail(frame)), kept, [*notes, *alerts]))

    def _save(self, clip: Clip, writing: Writing) -> None:
        place = self._clips.index(clip)
        self._clips[place : place + 1] = filter(None, [clip.save(writing)])
