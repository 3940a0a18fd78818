"""Silent H.264 copies, which every browser plays."""

import itertools
from collections.abc import Iterable
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from emotions.media.base import Frame
from emotions.media.packets import TIME_BASE, live_size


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
