"""Moving a track's H.264 into an MP4, with no encoding."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import cast

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer

from emotions.media.base import Progress
from emotions.media.clock import Timing
from emotions.media.demuxing import VideoTrack, decoded, packets_of
from emotions.media.packets import Packet, headers_of, wrap_h264
from emotions.media.playback import is_plain

type Size = tuple[int, int]
type Report = Callable[[], object]


def remux(track: VideoTrack, timing: Timing, size: Size, target: Path, on_progress: Report) -> bool:
    """False, with nothing written, unless it is all plain H.264 of that size."""
    if not (times := _times_by_packet(track, timing, size, on_progress)):
        return False

    def packets(container: InputContainer, stream: av.VideoStream) -> Iterator[Packet]:
        annex_b = BitStreamFilterContext("h264_mp4toannexb", stream)
        for number, packet in enumerate(packets_of(container, stream)):
            on_progress()
            if number in times:
                key = packet.is_keyframe
                yield Packet(times[number], "h264", key, b"".join(map(bytes, annex_b.filter(packet))))

    with track.opened() as (container, stream):
        wrap_h264(packets(container, stream), [times[number] for number in sorted(times)], size, target)
    return True


def _times_by_packet(track: VideoTrack, timing: Timing, size: Size, on_progress: Report) -> dict[int, float]:
    """Where the packets' stamps do not tell, the decoder is asked."""
    stamps: dict[int, float | None] = {}
    with track.opened() as (container, stream):
        if stream.cctx.name != "h264":
            return {}
        stated = _stated_stamps(track, timing, on_progress)
        stream.cctx.copy_opaque = True
        stream.cctx.options = {**stream.cctx.options, "skip_loop_filter": "all", "ec": "0"}
        # Only a key frame can change the picture's size or form.
        packets: Iterable[av.Packet] = (p for p in packets_of(container, stream) if p.is_keyframe or not stated)
        if not (stream.cctx.extradata or b"").startswith(b"\1"):  # which would mean lengths in place of start codes
            packets = map(headers_of, packets)
        for frame in decoded(packets, stream, Progress()):
            on_progress()
            if not is_plain(frame) or (frame.width, frame.height) != size:
                return {}
            stamps[cast(list[int], frame.opaque)[0]] = timing.stamp_of(frame)
    clock = timing.new_clock()
    return {number: clock.time_of(stamp) for number, stamp in (stated or stamps).items()}


def _stated_stamps(track: VideoTrack, timing: Timing, on_progress: Report) -> dict[int, float]:
    """By packet, in the order of showing. Empty if any has none, the clock is reset, or the start is cut off."""
    if not timing.has_stamped_packets:
        return {}
    stamps: dict[int, float] = {}
    last_decoded = -math.inf
    with track.opened() as (container, stream), contextlib.suppress(av.FFmpegError):
        for number, packet in enumerate(packets_of(container, stream)):
            on_progress()
            if packet.pts is None or packet.dts is None or packet.dts <= last_decoded:
                return {}
            stamps[number], last_decoded = float(packet.pts * packet.time_base), packet.dts
    shown = sorted(stamps.items(), key=lambda item: item[1])
    return dict(shown) if shown[:1] == [(0, timing.origin)] else {}
