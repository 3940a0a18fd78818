"""What browsers play. They give up on a whole file for one packet of picture or sound that they cannot decode."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import cast

import av
from av.container import InputContainer

from emotions.media.demuxing import format_of

_PICTURES = {"mov": ("h264",), "matroska": ("vp8", "vp9")}
# A browser leaves out sound in an encoding that it does not know, but it takes these for MP3 and then fails.
_MISTAKEN_SOUND = ("mp1", "mp2")
_SOUND = ("aac", "mp3", "opus", "vorbis", "flac")
LONGEST_GROUP = 2500  # frames from one key frame to the next
_STRICTLY = {"err_detect": "explode", "skip_loop_filter": "all"}


def is_plain(frame: av.VideoFrame) -> bool:
    return frame.format.name in ("yuv420p", "yuvj420p") and not frame.interlaced_frame


def has_playable_tracks(container: InputContainer, stream: av.VideoStream) -> bool:
    pictures = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    return (
        len(pictures) == 1  # else a browser may show another than the one that was analysed
        and stream.cctx.name in _PICTURES.get(format_of(container), ())
        and not any(s.cctx and s.cctx.codec.canonical_name in _MISTAKEN_SOUND for s in container.streams.audio)
    )


def has_enough_key_frames(packets: Iterable[av.Packet]) -> bool:
    lengths = accumulate(packets, lambda length, packet: 1 if packet.is_keyframe else length + 1, initial=0)
    return all(length <= LONGEST_GROUP for length in lengths)


def decodes_cleanly(container: InputContainer, stream: av.VideoStream, on_progress: Callable[[], object]) -> bool:
    sounds = [s for s in container.streams.audio if s.cctx and s.cctx.codec.canonical_name in _SOUND]
    stream.cctx.options = {**stream.cctx.options, **_STRICTLY}
    for sound in sounds:
        sound.cctx.options = {"err_detect": "explode"}
    try:
        for packet in container.demux(stream, *sounds):
            on_progress()
            if packet.is_corrupt or any(
                cast(av.VideoFrame | av.AudioFrame, frame).is_corrupt for frame in packet.decode()
            ):
                return False
    except av.FFmpegError:
        return False
    return True
