"""Video as a camera compressed it. Keeping that costs next to nothing, and loses nothing."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import av
import cv2
import numpy as np

from emotions.media.base import MAX_PIXELS, Frame
from emotions.media.corrections import Corrections
from emotions.media.upright import Geometry

MAX_SIDE = 1920
TIME_BASE = Fraction(1, 1000)
_FIRST_SLICE = re.compile(rb"\x00\x00\x01[\x01\x21\x41\x61\x25\x45\x65]")  # a start code, and a unit of type 1 or 5
_SLICE_HEADER_BYTES = 128


class Packet(NamedTuple):
    """One frame. Packets come in the order of decoding, which need not be that of `t`."""

    t: float
    codec: str
    key: bool  # decoding can start here
    content: bytes
    corrections: Corrections = Corrections()  # the turn and stretch of its picture

    def for_ffmpeg(self) -> av.Packet:
        packet = av.Packet(self.content)
        packet.pts, packet.time_base, packet.is_keyframe = round(self.t / TIME_BASE), TIME_BASE, self.key
        return packet


def needed_from(t: float, packets: Sequence[Packet]) -> list[Packet]:
    """Those that the frames from `t` on are decoded from."""
    return list(packets[max((n for n, packet in enumerate(packets) if packet.key and packet.t <= t), default=0) :])


def live_size(width: int, height: int) -> tuple[int, int]:
    """The size at which a live picture is read, and any copy is written. H.264 needs even sides."""
    shrink = min(MAX_SIDE / max(width, height), 1)
    return max(2 * round(width * shrink / 2), 2), max(2 * round(height * shrink / 2), 2)


def resized(rgb: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return rgb if rgb.shape[1::-1] == size else cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)


class Decoder:
    """Its pictures all have the `live_size` of the first. It holds no frame back for threads of its own."""

    def __init__(self, first: Packet) -> None:
        self._corrections = first.corrections
        self._context = cast(av.VideoCodecContext, av.CodecContext.create(first.codec, "r"))
        self._context.thread_count, self._context.options = 1, {"max_pixels": str(MAX_PIXELS)}
        self._geometry: Geometry | None = None

    def frames(self, packet: Packet | None) -> list[Frame]:
        """Those that are now complete, or with None the last ones. A damaged packet gives none."""
        try:
            decoded = self._context.decode(packet.for_ffmpeg() if packet else None)
        except av.FFmpegError:
            return []
        return [
            Frame(f.pts / TIME_BASE.denominator, partial(self._picture_of, f)) for f in decoded if f.pts is not None
        ]

    def start_afresh(self) -> None:
        self._context.flush_buffers()

    def _picture_of(self, frame: av.VideoFrame) -> np.ndarray:
        geometry = self._geometry = self._geometry or Geometry(frame, self._context.sample_aspect_ratio)
        size = live_size(*self._corrections.size_from(geometry.width, geometry.height))
        return resized(self._corrections.applied_to(geometry.picture_of(frame)), size)


def headers_of(packet: av.Packet) -> av.Packet:
    """H.264 without most of its picture. That tells a decoder the frame's size and turn, for much less work."""
    content = memoryview(packet)
    if not (found := _FIRST_SLICE.search(content)):
        return packet
    short = av.Packet(bytes(content[: found.end() + _SLICE_HEADER_BYTES]))
    short.pts, short.dts, short.time_base = packet.pts, packet.dts, packet.time_base
    return short


def wrap_h264(packets: Iterable[Packet], times: Sequence[float], size: tuple[int, int], target: Path) -> None:
    """Write an MP4 of the packets, which have these times. Players leave out the frames before time 0."""
    shown = np.rint(np.array(times) * TIME_BASE.denominator).astype(int)
    # An MP4 also says when each frame is decoded: in a rising order, and never after it is shown.
    count = np.arange(len(shown))
    decoded = np.maximum.accumulate(np.sort(shown) - count) + count
    decoded -= (decoded - shown).max()
    lasts = np.diff(decoded, append=2 * decoded[-1] - decoded[-2:][0])
    with target.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_mux_stream("h264", width=size[0], height=size[1], time_base=TIME_BASE)
        for packet, dts, duration in zip(packets, decoded.tolist(), lasts.tolist(), strict=True):
            wrapped = packet.for_ffmpeg()
            wrapped.dts, wrapped.duration, wrapped.stream = dts, duration, stream
            container.mux(wrapped)
