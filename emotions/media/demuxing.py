"""A video file's tracks, their packets, and the frames that these decode to."""

import contextlib
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import av
from av.container import InputContainer

from emotions.errors import InputError
from emotions.media.base import MAX_PIXELS, Progress
from emotions.media.cuts import Prefix, extent_of

# Only formats that hold their own pictures: playlists would make FFmpeg read other files and addresses.
_FORMATS = (
    "mov,matroska,avi,asf,mpeg,mpegts,flv,ogg,mxf,rm,nut,wtv,dv,ivf,obu,yuv4mpegpipe,dhav,ifv,hxvs,"
    "h264,hevc,m4v,h263,vc1,mpegvideo,mjpeg,mpjpeg,jpeg_pipe,wav,mp3,aac,flac"
)
_NO_FOOTAGE = av.stream.Disposition.attached_pic | av.stream.Disposition.timed_thumbnails
UNREADABLE = "This video is damaged, or in an encoding that Mien cannot read."

# Options are given before a file's or a camera's format is known, so some are always meant for another.
warnings.filterwarnings("ignore", category=av.UnusedOptionWarning, module=r"emotions\.media\.")


class VideoTrack:
    """Numbered from 1. With no number, the one with the largest picture."""

    def __init__(self, path: Path, number: int | None) -> None:
        self._path, self._number = path, number
        with path.open("rb") as file:
            self.extent = extent_of(file)

    @contextlib.contextmanager
    def opened(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        with _container_of(self._path, self.extent.usable) as container:
            tracks = _tracks_of(container)
            if self._number is not None and not 1 <= self._number <= len(tracks):
                raise InputError(f"This file has no video track {self._number}.")
            largest = max(tracks, key=lambda s: s.cctx.width * s.cctx.height)
            stream = tracks[self._number - 1] if self._number else largest
            check_size(stream.cctx.width, stream.cctx.height)
            stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
            yield container, stream


def format_of(container: InputContainer) -> str:
    return container.format.name.split(",")[0]


def packets_of(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    reached, is_transport = 0, format_of(container) == "mpegts"
    for packet in container.demux(stream):
        # Of joined transport streams, FFmpeg hands over the first one's last packet at the very end.
        if packet.size and not (is_transport and (packet.pos or reached) < reached):
            reached = packet.pos or reached
            yield packet


def decoded(
    packets: Iterable[av.Packet],
    stream: av.VideoStream,
    progress: Progress,
    is_wanted: Callable[[av.Packet], bool] | None = None,
) -> Iterator[av.VideoFrame]:
    """Every frame that can be decoded. Damage in the middle is passed over, and damage at the end is a cut."""
    decoder, damaged = stream.cctx, False
    try:
        for number, packet in enumerate(packets):
            if decoder.copy_opaque:
                packet.opaque = [number]  # PyAV keeps it by identity, which equal numbers may share
            if is_wanted:
                decoder.skip_frame = "DEFAULT" if packet.pts is None or is_wanted(packet) else "NONREF"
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


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"This video is {width}×{height}, and Mien reads up to {MAX_PIXELS // 10**6} megapixels.")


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
        raise InputError(UNREADABLE)
    return [s for s in decodable if s.cctx.width] or decodable[:1]  # a recorder may list tracks that it never fills
