"""Silent H.264 copies, which every browser plays."""

import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from emotions.errors import InputError
from emotions.media.base import Frame, Media
from emotions.media.files import open_media
from emotions.media.packets import TIME_BASE, live_size

PLAYBACK_RATE = 30


def write_remuxed(media: Media, target: Path, on_progress: Callable[[], object] = lambda: None) -> Media | None:
    """The footage's own packets, if a browser starts on them. That is quick, and loses nothing."""
    with suppress(InputError, av.FFmpegError):
        if media.remux(target, on_progress):
            copy = open_media(target)
            is_same_size = (copy.info.width, copy.info.height) == (media.info.width, media.info.height)
            return copy if is_same_size and copy.info.plays_in_browser else None
    return None


def write_playback_copy(media: Media, target: Path, on_progress: Callable[[], object] = lambda: None) -> None:
    """Remuxed if that plays through, and else encoded."""
    if (copy := write_remuxed(media, target, on_progress)) and copy.plays_through(on_progress):
        return

    def frames() -> Iterable[Frame]:
        for frame in media.frames(PLAYBACK_RATE):
            on_progress()
            yield frame

    write_h264(frames(), target)


def write_h264(frames: Iterable[Frame], target: Path) -> None:
    """Write one or more frames as an MP4 that starts with the first of them, and keeps their spacing."""
    frames = iter(frames)
    first = next(frames)
    height, width = first.rgb.shape[:2]
    with target.open("wb") as file, av.open(file, "w", format="mp4") as container:
        # No B-frames, so that the first frame's time is 0, and frequent key frames, so that seeking is quick.
        stream = container.add_stream("libx264", options={"preset": "veryfast", "crf": "22", "bf": "0", "g": "50"})
        stream.cctx.width, stream.cctx.height = live_size(width, height)
        stream.cctx.pix_fmt = "yuv420p"
        stream.time_base = stream.cctx.time_base = TIME_BASE
        converter, stamp = VideoReformatter(), -1
        for frame in itertools.chain([first], frames):
            rgb = av.VideoFrame.from_ndarray(frame.rgb, format="rgb24")
            picture = converter.reformat(rgb, stream.cctx.width, stream.cctx.height, "yuv420p")
            picture.pts = max(round((frame.t - first.t) / TIME_BASE), stamp + 1)
            step, stamp = picture.pts - stamp, picture.pts
            picture.time_base = TIME_BASE
            container.mux(stream.encode(picture))
        for packet in stream.encode():
            packet.duration = step  # else the last frame is cut short
            container.mux(packet)
