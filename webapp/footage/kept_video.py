"""The footage of a recording that a camera is still adding to."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

import av
from django.db.models import QuerySet

from emotions.errors import InputError
from emotions.media.base import Frame, Media, Progress
from emotions.media.copies import write_h264
from emotions.media.files import open_media
from emotions.media.packets import Decoder, Packet, wrap_h264
from emotions.media.streams import KEPT_RATE, Pace
from webapp.core.jobs.progress import note_progress
from webapp.footage.recordings.models import KeptPacket, Recording

PACKETS_AT_ONCE = 50


class KeptVideo(Media):
    def __init__(self, recording: Recording) -> None:
        self.info = recording.media_info()
        self.rows = KeptPacket.objects.filter(recording=recording).order_by("pk")

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        pace = Pace(rate or math.inf)
        for frame in takewhile(lambda frame: frame.t < end, self._decoded(start)):
            if progress:
                progress.seconds = frame.t
            if frame.t >= start and pace.takes(frame.t):
                yield frame

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        for t in times:
            frame = None
            for frame in self._decoded(t):
                if frame.t >= t:
                    break
            if frame is None:
                raise InputError("This recording's video has just been completed; ask again.")
            yield frame

    def write(self, target: Path) -> None:
        """An MP4 that browsers play. It holds the camera's own packets, if they can."""
        size = self.info.width, self.info.height
        if self.rows.filter(codec="h264").exists():
            with suppress(InputError, av.FFmpegError):
                wrap_h264(self._packets(0), list(self._rows_from(0).values_list("t", flat=True)), size, target)
                info = open_media(target).info
                if info.plays_in_browser and (info.width, info.height) == size:
                    return
        frames = self.frames(KEPT_RATE)
        if (first := next(frames, None)) is None:
            raise InputError("The camera sent no key frame in time, so its video cannot be decoded.")
        write_h264(chain([first], frames), target)

    def _rows_from(self, t: float) -> QuerySet[KeptPacket]:
        key = self.rows.filter(key=True, t__lte=t).values_list("pk", flat=True).last()
        return self.rows.filter(pk__gte=key or 0)

    def _packets(self, t: float) -> Iterator[Packet]:
        rows = self._rows_from(t)
        while some := list(rows[:PACKETS_AT_ONCE]):
            note_progress()
            yield from (Packet(row.t, row.codec, row.key, bytes(row.content)) for row in some)
            rows = self.rows.filter(pk__gt=some[-1].pk)

    def _decoded(self, t: float) -> Iterator[Frame]:
        """From the last key frame up to `t`."""
        decoder = None
        for packet in self._packets(t):
            decoder = decoder or Decoder(packet.codec)
            yield from decoder.frames(packet)
        yield from decoder.frames(None) if decoder else ()
