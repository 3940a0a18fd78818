"""Video files, read with FFmpeg through PyAV."""

import contextlib
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import cast

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer

from emotions.errors import InputError
from emotions.media.base import MAX_PIXELS, Frame, Media, MediaInfo, Progress, check_duration, tick_of
from emotions.media.clock import Clock
from emotions.media.cuts import Prefix, extent_of
from emotions.media.packets import Packet, headers_of, wrap_h264
from emotions.media.playback import (
    LONGEST_GROUP,
    decodes_cleanly,
    has_enough_key_frames,
    has_playable_tracks,
    is_plain,
)
from emotions.media.upright import Geometry

# Only formats that hold their own pictures: playlists would make FFmpeg read other files and addresses.
_FORMATS = (
    "mov,matroska,avi,asf,mpeg,mpegts,flv,ogg,mxf,rm,nut,wtv,dv,ivf,obu,yuv4mpegpipe,dhav,ifv,hxvs,"
    "h264,hevc,m4v,h263,vc1,mpegvideo,mjpeg,mpjpeg,jpeg_pipe,wav,mp3,aac,flac"
)
_INDEXED = ("mov", "matroska")  # every frame has a true stamp, and they are seekable
_RAW = ("h264", "hevc", "m4v", "h263", "vc1", "obu", "mjpeg", "mpjpeg", "jpeg_pipe")  # frames with no stamps
_USUAL_RATE = 25
_GLIMPSES, _FEW_GLIMPSES, _GLIMPSE_GAP = 32, 8, 3.0  # and seconds
_LONGEST_LEAD_UP = LONGEST_GROUP + 500  # frames, since a seek lands a second early
_NO_FOOTAGE = av.stream.Disposition.attached_pic | av.stream.Disposition.timed_thumbnails
_UNREADABLE = "This video is damaged, or in an encoding that Mien cannot read."

Wanted = Callable[[float], bool]

# Options are given before a file's or a camera's format is known, so some are always meant for another.
warnings.filterwarnings("ignore", category=av.UnusedOptionWarning, module=r"emotions\.media\.")


class Video(Media):
    """`track` and `rate` are those of `Corrections`."""

    def __init__(self, path: Path, track: int | None = None, rate: float | None = None) -> None:
        self._path, self._track = path, track
        with path.open("rb") as file:
            self._extent = extent_of(file)
        with self._opened() as (container, stream):
            self._format = container.format.name.split(",")[0]
            flags = av.format.Flags(container.format.flags)
            self._may_jump = av.format.Flags.ts_discont in flags or self._format == "hxvs"
            self._has_no_rate = self._format in _RAW and not stream.cctx.framerate
            own_rate = rate if self._has_no_rate else stream.guessed_rate or stream.average_rate
            self._step = 1 / float(own_rate or _USUAL_RATE)
            first = next(self._decoded(self._packets(container, stream), stream, Progress()), None)
            if first is None:
                raise InputError(_UNREADABLE)
            self._origin = self._stamp_of(first)
            self._geometry = Geometry(first, stream.sample_aspect_ratio)
            _check_size(self._geometry.width, self._geometry.height)
            self._promised = self._promised_seconds(container, stream)
            self.info = MediaInfo(
                "video",
                self._geometry.width,
                self._geometry.height,
                duration=round(self._promised or (container.duration or 0) / av.time_base, 3),
                truncated=self._extent.cut,
                plays_in_browser=not self._extent.cut and self._plays_in_browser(container, stream, first),
                seekable=self._format in _INDEXED and self._origin is not None and self._promised > 0,
                started_at=_creation_time(container),
                rate_guessed=self._has_no_rate and not rate,
                remarks=(_remark_on(rate),) if self._has_no_rate else (),
            )
        check_duration(self._promised)

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        def is_sampled(t: float) -> bool:
            return tick_of(t, rate or 1) != tick_of(t - self._step, rate or 1)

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
                    raise InputError(_UNREADABLE)
                if latest is None:
                    picture = next(self.frames_at([max(wanted[-1] / 2 - 1, 0)]))
                else:
                    picture = Frame(latest[0], self._geometry.picture_of(latest[1]))
                yield from [picture] * len(wanted)
                return

    def can_reach(self, t: float) -> bool:
        if (is_near := super().can_reach(t)) or not self.info.seekable:
            return is_near
        with self._opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            self._seek(container, stream, t)
            lead_up = takewhile(lambda packet: self._time_of(packet) < t, self._packets(container, stream))
            return next(islice(lead_up, _LONGEST_LEAD_UP, None), None) is None
        return True  # decoding will stop at the same damage

    def glimpses(self) -> Iterator[Frame]:
        """Key frames, spread by bytes: that needs no index, and favours the parts in which something happens."""
        given, next_at, next_t = 0, 0.0, 0.0
        with self._opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            for number, packet in enumerate(container.demux(stream)):
                t, at = number * self._step, packet.pos or 0
                if packet.is_keyframe and at >= next_at and t >= next_t:
                    next_at, next_t, given = at + self._extent.usable / _GLIMPSES, t + _GLIMPSE_GAP, given + 1
                    frames = [*stream.cctx.decode(packet), *stream.cctx.decode(None)]
                    stream.cctx.flush_buffers()
                    yield from (Frame(t, self._geometry.picture_of(frame)) for frame in frames[:1])
        if given < _FEW_GLIMPSES:
            yield from super().glimpses()

    def plays_through(self, on_progress: Callable[[], object] = lambda: None) -> bool:
        if not self.info.plays_in_browser:
            return False
        with self._opened() as (container, stream):
            if not decodes_cleanly(container, stream, on_progress):
                return False
        with self._opened() as (container, stream):
            return has_enough_key_frames(container.demux(stream))

    def remux(self, target: Path, on_progress: Callable[[], object]) -> bool:
        if not (times := self._times_by_packet(on_progress)):
            return False

        def packets(container: InputContainer, stream: av.VideoStream) -> Iterator[Packet]:
            annex_b = BitStreamFilterContext("h264_mp4toannexb", stream)
            for number, packet in enumerate(self._packets(container, stream)):
                on_progress()
                if number in times:
                    key = packet.is_keyframe
                    yield Packet(times[number], "h264", key, b"".join(map(bytes, annex_b.filter(packet))))

        with self._opened() as (container, stream):
            size = self.info.width, self.info.height
            wrap_h264(packets(container, stream), [times[number] for number in sorted(times)], size, target)
        return True

    def _times_by_packet(self, on_progress: Callable[[], object]) -> dict[int, float]:
        """Where the packets' stamps do not tell, the decoder is asked. Empty unless it is all plain H.264."""
        stamps: dict[int, float | None] = {}
        with self._opened() as (container, stream):
            if stream.cctx.name != "h264" or not self._geometry.is_as_stored:
                return {}
            stated = self._stated_stamps(on_progress)
            stream.cctx.copy_opaque = True
            stream.cctx.options = {**stream.cctx.options, "skip_loop_filter": "all", "ec": "0"}
            # Only a key frame can change the picture's size or form.
            packets: Iterable[av.Packet] = (p for p in self._packets(container, stream) if p.is_keyframe or not stated)
            if not (stream.cctx.extradata or b"").startswith(b"\1"):  # which would mean lengths in place of start codes
                packets = map(headers_of, packets)
            for frame in self._decoded(packets, stream, Progress()):
                on_progress()
                if not is_plain(frame) or (frame.width, frame.height) != (self.info.width, self.info.height):
                    return {}
                stamps[cast(list[int], frame.opaque)[0]] = self._stamp_of(frame)
        clock = Clock(self._origin, self._step, self._may_jump)
        return {number: clock.time_of(stamp) for number, stamp in (stated or stamps).items()}

    def _stated_stamps(self, on_progress: Callable[[], object]) -> dict[int, float]:
        """By packet, in the order of showing. Empty if any has none, the clock is reset, or the start is cut off."""
        if self._format in ("avi", *_RAW):
            return {}
        stamps: dict[int, float] = {}
        last_decoded = -math.inf
        with self._opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            for number, packet in enumerate(self._packets(container, stream)):
                on_progress()
                if packet.pts is None or packet.dts is None or packet.dts <= last_decoded:
                    return {}
                stamps[number], last_decoded = float(packet.pts * packet.time_base), packet.dts
        shown = sorted(stamps.items(), key=lambda item: item[1])
        return dict(shown) if shown[:1] == [(0, self._origin)] else {}

    def count_frames(self) -> int:
        count = 0
        with self._opened() as (container, stream), contextlib.suppress(av.FFmpegError):
            for packet in container.demux(stream):
                count += packet.size > 0
        return count

    def _timed(
        self, start: float, progress: Progress, is_wanted: Wanted | None
    ) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames from `start` or before. Those at times that are not wanted may be left out."""
        with self._opened() as (container, stream):
            stream.cctx.thread_type = "AUTO"
            self._seek(container, stream, start)
            clock, packets = Clock(self._origin, self._step, self._may_jump), self._packets(container, stream)
            for frame in self._decoded(packets, stream, progress, is_wanted if self.info.seekable else None):
                t = clock.time_of(self._stamp_of(frame))
                check_duration(t)
                lasts = float(frame.duration * frame.time_base) if self.info.seekable and frame.time_base else 0
                progress.seconds = round(t + (lasts or self._step), 3)
                yield t, frame
            progress.truncated |= self.info.truncated or progress.seconds < self._promised - max(0.5, 3 * self._step)

    def _seek(self, container: InputContainer, stream: av.VideoStream, t: float) -> None:
        """A second early, since frames that are shown before a key frame may need the group before it."""
        if self.info.seekable and t > 1:
            with contextlib.suppress(av.FFmpegError):
                container.seek(int(((self._origin or 0) + t - 1) / (stream.time_base or 1)), stream=stream)

    def _decoded(
        self, packets: Iterable[av.Packet], stream: av.VideoStream, progress: Progress, is_wanted: Wanted | None = None
    ) -> Iterator[av.VideoFrame]:
        """Every frame that can be decoded. Damage in the middle is passed over, and damage at the end is a cut."""
        decoder, damaged = stream.cctx, False
        try:
            for number, packet in enumerate(packets):
                if decoder.copy_opaque:
                    packet.opaque = [number]  # PyAV keeps it by identity, which equal numbers may share
                if is_wanted:
                    is_needed = packet.pts is None or is_wanted(self._time_of(packet))
                    decoder.skip_frame = "DEFAULT" if is_needed else "NONREF"
                damaged = packet.is_corrupt
                try:
                    yield from decoder.decode(packet)
                except av.FFmpegError:
                    damaged = True
        except av.FFmpegError:
            damaged = True
        try:
            for frame in decoder.decode(None):
                frame.time_base = stream.time_base
                damaged |= frame.is_corrupt
                yield frame
        except av.FFmpegError:
            damaged = True
        progress.truncated |= damaged

    def _packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
        reached = 0
        for packet in container.demux(stream):
            # Of joined transport streams, FFmpeg hands over the first one's last packet at the very end.
            if packet.size and not (self._format == "mpegts" and (packet.pos or reached) < reached):
                reached = packet.pos or reached
                yield packet

    def _time_of(self, packet: av.Packet) -> float:
        return round(float((packet.pts or 0) * packet.time_base) - (self._origin or 0), 4)

    def _stamp_of(self, frame: av.VideoFrame) -> float | None:
        if self._has_no_rate:
            return None
        # AVI stores no presentation times, and those that FFmpeg makes up for it are out of order.
        stamp = frame.dts if self._format == "avi" else frame.best_effort_timestamp
        return None if stamp is None or not frame.time_base else float(stamp * frame.time_base)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        with _container_of(self._path, self._extent.usable) as container:
            tracks = _tracks_of(container)
            if self._track is not None and not 1 <= self._track <= len(tracks):
                raise InputError(f"This file has no video track {self._track}.")
            stream = tracks[self._track - 1] if self._track else max(tracks, key=lambda s: s.cctx.width * s.cctx.height)
            _check_size(stream.cctx.width, stream.cctx.height)
            stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
            yield container, stream

    def _promised_seconds(self, container: InputContainer, stream: av.VideoStream) -> float:
        """The length that the file's header states for the picture, or 0."""
        if self._format == "avi":
            return float(stream.frames * (stream.time_base or 0))
        if self._format == "mov":
            return float((stream.duration or 0) * (stream.time_base or 0))
        if stated := stream.metadata.get("DURATION"):
            with contextlib.suppress(ValueError):
                hours, minutes, seconds = map(float, stated.split(":"))
                return hours * 3600 + minutes * 60 + seconds - (self._origin or 0)
        if self._format in ("matroska", "flv", "asf") and not container.streams.audio:
            return max((container.duration or 0) / av.time_base - (self._origin or 0), 0)
        return 0.0

    def _plays_in_browser(self, container: InputContainer, stream: av.VideoStream, first: av.VideoFrame) -> bool:
        return (
            has_playable_tracks(container, stream)
            and is_plain(first)
            and self._geometry.is_quarter_turn
            and self._promised > 0
            and abs(self._origin or 0) < 0.05  # else the player's clock is not the analysis's
        )


def count_tracks(path: Path) -> int:
    with path.open("rb") as file, _container_of(path, extent_of(file).usable) as container:
        return len(_tracks_of(container))


@contextlib.contextmanager
def _container_of(path: Path, length: int) -> Iterator[InputContainer]:
    # Joined transport streams may each number their picture differently, which would otherwise end it unnoticed.
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", "merge_pmt_versions": "1"}
    with path.open("rb") as file, av.open(Prefix(file, length), "r", container_options=options) as container:
        yield container


def _tracks_of(container: InputContainer) -> list[av.VideoStream]:
    if not (pictures := [s for s in container.streams.video if not s.disposition & _NO_FOOTAGE]):
        sound = "This file holds sound only, with no picture."
        raise InputError(sound if container.streams.audio else "This file holds no picture.")
    if not (decodable := [s for s in pictures if s.cctx]):
        raise InputError(_UNREADABLE)
    return [s for s in decodable if s.cctx.width] or decodable[:1]  # a recorder may list tracks that it never fills


def _remark_on(rate: float | None) -> str:
    if rate:
        return f"This stream states no frame rate, and was read at {rate:.4g} frames a second."
    return f"This stream states no frame rate, so its times are a guess, at {_USUAL_RATE} frames a second."


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"This video is {width}×{height}, and Mien reads up to {MAX_PIXELS // 10**6} megapixels.")


def _creation_time(container: InputContainer) -> datetime | None:
    try:
        created = datetime.fromisoformat(container.metadata.get("creation_time", ""))
    except ValueError:
        return None
    return created if created.year > 1990 else None  # earlier ones are clocks that were never set
