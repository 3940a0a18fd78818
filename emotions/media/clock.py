"""True times for video frames, whatever their timestamps are like."""

import math

import av
from av.container import InputContainer

from emotions.media.demuxing import format_of

USUAL_RATE = 25
_RAW = ("h264", "hevc", "m4v", "h263", "vc1", "obu", "mjpeg", "mpjpeg", "jpeg_pipe")  # frames with no stamps
_LONGEST_PAUSE = 10.0  # in a transport stream, a longer step is a reset of the clock


class Clock:
    """Seconds from the first frame. They always rise, through missing stamps, resets and joined recordings."""

    def __init__(self, origin: float | None, step: float, may_jump: bool) -> None:
        self._origin = origin
        self._step = step
        self._longest_pause = _LONGEST_PAUSE if may_jump else math.inf
        self._last: float | None = None

    def time_of(self, stamp: float | None) -> float:
        t = expected = 0.0 if self._last is None else self._last + self._step
        if stamp is not None:
            if self._origin is None:
                self._origin = stamp - expected
            stamped = stamp - self._origin
            if self._last is None or 1e-3 <= stamped - self._last <= self._longest_pause:
                t = max(stamped, 0)
            elif abs(stamped - self._last) > 1:
                self._origin = stamp - expected
            else:  # a repeated stamp must not push the later frames along
                t = self._last + 1e-3
        self._last = t
        return round(t, 4)


class Timing:
    """What a track's stamps mean. `rate` is for a raw stream that states none."""

    def __init__(
        self, container: InputContainer, stream: av.VideoStream, first: av.VideoFrame, rate: float | None
    ) -> None:
        self._format = format_of(container)
        flags = av.format.Flags(container.format.flags)
        self._may_jump = av.format.Flags.ts_discont in flags or self._format == "hxvs"
        self.has_stamped_packets = self._format not in ("avi", *_RAW)
        self.has_no_rate = self._format in _RAW and not stream.cctx.framerate
        own_rate = rate if self.has_no_rate else stream.guessed_rate or stream.average_rate
        self.step = 1 / float(own_rate or USUAL_RATE)
        self.origin = self.stamp_of(first)

    def new_clock(self) -> Clock:
        return Clock(self.origin, self.step, self._may_jump)

    def time_of(self, packet: av.Packet) -> float:
        return round(float((packet.pts or 0) * packet.time_base) - (self.origin or 0), 4)

    def stamp_of(self, frame: av.VideoFrame) -> float | None:
        if self.has_no_rate:
            return None
        # AVI stores no presentation times, and those that FFmpeg makes up for it are out of order.
        stamp = frame.dts if self._format == "avi" else frame.best_effort_timestamp
        return None if stamp is None or not frame.time_base else float(stamp * frame.time_base)
