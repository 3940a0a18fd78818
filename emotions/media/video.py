"""Video files, read with FFmpeg through PyAV."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice, takewhile
from pathlib import Path

import av
from av.container import InputContainer

from emotions.errors import InputError
from emotions.media.base import Frame, Media, MediaInfo, Progress, check_duration, tick_of
from emotions.media.clock import USUAL_RATE, Timing
from emotions.media.demuxing import UNREADABLE, VideoTrack, check_size, decoded, format_of, packets_of
from emotions.media.playback import (
    LONGEST_GROUP,
    decodes_cleanly,
    has_enough_key_frames,
    has_playable_tracks,
    is_plain,
)
from emotions.media.remuxing import remux
from emotions.media.upright import Geometry

_INDEXED = ("mov", "matroska")  # every frame has a true stamp, and they are seekable
_GLIMPSES, _FEW_GLIMPSES, _GLIMPSE_GAP = 32, 8, 3.0  # and seconds
_LONGEST_LEAD_UP = LONGEST_GROUP + 500  # frames, since a seek lands a second early

Wanted = Callable[[float], bool]


class Video(Media):
    """`track` and `rate` are those of `Corrections`."""

    def __init__(self, path: Path, track: int | None = None, rate: float | None = None) -> None:
        self._track = VideoTrack(path, track)
        with self._track.opened() as (container, stream):
            self._format = format_of(container)
            first = next(decoded(packets_of(container, stream), stream, Progress()), None)
            if first is None:
                raise InputError(UNREADABLE)
            self._timing = Timing(container, stream, first, rate)
            self._geometry = Geometry(first, stream.sample_aspect_ratio)
            check_size(self._geometry.width, self._geometry.height)
            self._promised = self._promised_seconds(container, stream)
            self.info = MediaInfo(
                "video",
                self._geometry.width,
                self._geometry.height,
                duration=round(self._promised or (container.duration or 0) / av.time_base, 3),
                truncated=self._track.extent.cut,
                plays_in_browser=not self._track.extent.cut and self._plays_in_browser(container, stream, first),
                seekable=self._format in _INDEXED and self._timing.origin is not None and self._promised > 0,
                started_at=_creation_time(container),
                rate_guessed=self._timing.has_no_rate and not rate,
                remarks=(_remark_on(rate),) if self._timing.has_no_rate else (),
            )
        check_duration(self._promised)

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        def is_sampled(t: float) -> bool:
            return tick_of(t, rate or 1) != tick_of(t - self._timing.step, rate or 1)

        last_tick = -1
        for t, frame in self._timed(start, progress or Progress(), is_sampled if rate else None):
            if t >= end:
                return
            if t >= start and (rate is None or tick_of(t, rate) > last_tick):
                last_tick = tick_of(t, rate or 1)
                yield Frame(t, partial(self._geometry.picture_of, frame))

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        wanted = list(times[::-1])
        while wanted:
            latest = None
            for latest in self._timed(wanted[-1], Progress(), lambda t: t >= wanted[-1] - 1):
                t, frame = latest
                if t < wanted[-1] - 1e-3:
                    continue
                picture = Frame(t, self._geometry.picture_of(frame))
                while wanted and t >= wanted[-1] - 1e-3:
                    wanted.pop()
                    yield picture
                if not wanted or (self.info.seekable and wanted[-1] > t + 5):
                    break
            else:
                # Past the end; in a file that was cut short, the seek may have found nothing at all.
                if latest is None and wanted[-1] <= 0:
                    raise InputError(UNREADABLE)
                if latest is None:
                    picture = next(self.frames_at([max(wanted[-1] / 2 - 1, 0)]))
                else:
                    picture = Frame(latest[0], self._geometry.picture_of(latest[1]))
                yield from [picture] * len(wanted)
                return

    def can_reach(self, t: float) -> bool:
        if (is_near := super().can_reach(t)) or not self.info.seekable:
            return is_near
        with self._track.opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            self._seek(container, stream, t)
            lead_up = takewhile(lambda packet: self._timing.time_of(packet) < t, packets_of(container, stream))
            return next(islice(lead_up, _LONGEST_LEAD_UP, None), None) is None
        return True  # decoding will stop at the same damage

    def glimpses(self) -> Iterator[Frame]:
        """Key frames, spread by bytes: that needs no index, and favours the parts in which something happens."""
        given, next_at, next_t = 0, 0.0, 0.0
        with self._track.opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            for number, packet in enumerate(container.demux(stream)):
                t, at = number * self._timing.step, packet.pos or 0
                if packet.is_keyframe and at >= next_at and t >= next_t:
                    next_at, next_t, given = at + self._track.extent.usable / _GLIMPSES, t + _GLIMPSE_GAP, given + 1
                    frames = [*stream.cctx.decode(packet), *stream.cctx.decode(None)]
                    stream.cctx.flush_buffers()
                    yield from (Frame(t, self._geometry.picture_of(frame)) for frame in frames[:1])
        if given < _FEW_GLIMPSES:
            yield from super().glimpses()

    def plays_through(self, on_progress: Callable[[], object] = lambda: None) -> bool:
        if not self.info.plays_in_browser:
            return False
        with self._track.opened() as (container, stream):
            if not decodes_cleanly(container, stream, on_progress):
                return False
        with self._track.opened() as (container, stream):
            return has_enough_key_frames(container.demux(stream))

    def remux(self, target: Path, on_progress: Callable[[], object]) -> bool:
        size = self.info.width, self.info.height
        return self._geometry.is_as_stored and remux(self._track, self._timing, size, target, on_progress)

    def count_frames(self) -> int:
        count = 0
        with self._track.opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            for packet in container.demux(stream):
                count += packet.size > 0
        return count

    def _timed(
        self, start: float, progress: Progress, is_wanted: Wanted | None
    ) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames from `start` or before. Those at times that are not wanted may be left out."""
        with self._track.opened() as (container, stream):
            stream.cctx.thread_type = "AUTO"
            self._seek(container, stream, start)
            clock, packets = self._timing.new_clock(), packets_of(container, stream)
            is_needed = (lambda p: is_wanted(self._timing.time_of(p))) if is_wanted and self.info.seekable else None
            for frame in decoded(packets, stream, progress, is_needed):
                t = clock.time_of(self._timing.stamp_of(frame))
                check_duration(t)
                lasts = float(frame.duration * frame.time_base) if self.info.seekable and frame.time_base else 0
                progress.seconds = round(t + (lasts or self._timing.step), 3)
                yield t, frame
            ends_early = progress.seconds < self._promised - max(0.5, 3 * self._timing.step)
            progress.truncated |= self.info.truncated or ends_early

    def _seek(self, container: InputContainer, stream: av.VideoStream, t: float) -> None:
        """A second early, since frames that are shown before a key frame may need the group before it."""
        if self.info.seekable and t > 1:
            with contextlib.suppress(av.FFmpegError):
                container.seek(int(((self._timing.origin or 0) + t - 1) / (stream.time_base or 1)), stream=stream)

    def _promised_seconds(self, container: InputContainer, stream: av.VideoStream) -> float:
        """The length that the file's header states for the picture, or 0."""
        if self._format == "avi":
            return float(stream.frames * (stream.time_base or 0))
        if self._format == "mov":
            return float((stream.duration or 0) * (stream.time_base or 0))
        if stated := stream.metadata.get("DURATION"):
            with contextlib.suppress(ValueError):
                hours, minutes, seconds = map(float, stated.split(":"))
                return hours * 3600 + minutes * 60 + seconds - (self._timing.origin or 0)
        if self._format in ("matroska", "flv", "asf") and not container.streams.audio:
            return max((container.duration or 0) / av.time_base - (self._timing.origin or 0), 0)
        return 0.0

    def _plays_in_browser(self, container: InputContainer, stream: av.VideoStream, first: av.VideoFrame) -> bool:
        return (
            has_playable_tracks(container, stream)
            and is_plain(first)
            and self._geometry.is_quarter_turn
            and self._promised > 0
            and abs(self._timing.origin or 0) < 0.05  # else the player's clock is not the analysis's
        )


def _remark_on(rate: float | None) -> str:
    if rate:
        return f"This stream states no frame rate, and was read at {rate:.4g} frames a second."
    return f"This stream states no frame rate, so its times are a guess, at {USUAL_RATE} frames a second."


def _creation_time(container: InputContainer) -> datetime | None:
    try:
        created = datetime.fromisoformat(container.metadata.get("creation_time", ""))
    except ValueError:
        return None
    return created if created.year > 1990 else None  # earlier ones are clocks that were never set
