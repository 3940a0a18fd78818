"""The footage of a recording that a camera is still adding to: segment files, each with a few seconds of packets."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat, takewhile
from pathlib import Path

import av
import numpy as np
from django.core.files.storage import default_storage

from emotions.errors import InputError
from emotions.media.base import Frame, Media, Progress
from emotions.media.copies import write_h264
from emotions.media.corrections import Corrections
from emotions.media.files import open_media
from emotions.media.packets import Decoder, Packet, needed_from, wrap_h264
from emotions.media.streams import KEPT_RATE, Pace
from webapp.core.jobs.progress import note_progress
from webapp.core.storage import blocks_of, link_into_storage, names_in, scratch_file
from webapp.footage.recordings.models import Recording

SEGMENTS, SEGMENT_VERSION = "kept", 2  # version 1 has no turn or stretch


def write_segment(folder: str, number: int, packets: Sequence[Packet]) -> None:
    """Its name has the time of its first key frame. Times below 0 only lead up to the recording's first frame."""
    times, codecs, keys, contents, (corrections, *_) = zip(*packets, strict=True)
    name = f"{folder}/{SEGMENTS}/{number:06}_{next((p.t for p in packets if p.key), math.inf):.3f}"
    columns = {"t": times, "codec": codecs, "key": keys, "size": list(map(len, contents))}
    columns |= {"turn": corrections.turn, "stretch": corrections.stretch}
    with scratch_file("segment.npz") as path:  # so that no reader meets half a file
        np.savez(path, version=SEGMENT_VERSION, content=np.frombuffer(b"".join(contents), np.uint8), **columns)  # type: ignore[arg-type]
        default_storage.delete(name)  # an earlier try may have left it
        link_into_storage(path, name)


def read_segment(name: str) -> Iterator[Packet]:
    note_progress()
    with np.load(io.BytesIO(b"".join(blocks_of(name)))) as segment:
        contents = map(bytes, np.split(segment["content"], segment["size"].cumsum()[:-1]))
        corrections = Corrections(**{name: segment[name].item() for name in ("turn", "stretch") if name in segment})
        times, codecs, keys = (segment[name].tolist() for name in ("t", "codec", "key"))
        return map(Packet, times, codecs, keys, contents, repeat(corrections))


class KeptVideo(Media):
    def __init__(self, recording: Recording) -> None:
        self.info = recording.media_info()
        self.folder, self._loss = f"{recording.folder}/{SEGMENTS}", recording.video_loss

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
            with suppress(FileNotFoundError):
                for frame in self._decoded(t):
                    if frame.t >= t:
                        break
            if frame is None or (self._loss and frame.t < t - 1):
                raise InputError(self._loss or "This part of the video is being stored just now; ask again.")
            yield frame

    def can_reach(self, t: float) -> bool:
        return True

    def write(self, target: Path) -> None:
        """An MP4 that browsers play. It holds the camera's own packets, if they can."""
        size = self.info.width, self.info.height
        if times := [p.t for p in self._packets(0) if p.codec == "h264" and not p.corrections.change_picture]:
            with suppress(InputError, av.FFmpegError):
                wrap_h264(self._packets(0), times, size, target)
                info = open_media(target).info
                if info.plays_in_browser and (info.width, info.height) == size:
                    return
        frames = self.frames(KEPT_RATE)
        if (first := next(frames, None)) is None:
            raise InputError(self._loss or "The camera sent no key frame in time, so its video cannot be decoded.")
        write_h264(chain([first], frames), target)

    def _packets(self, t: float) -> Iterator[Packet]:
        """From the last key frame up to `t`."""
        names = sorted(names_in(self.folder))
        first = max((n for n, name in enumerate(names) if float(name.rpartition("_")[2]) <= t), default=0)
        for name in names[first : first + 1]:
            yield from needed_from(t, list(read_segment(name)))
        for name in names[first + 1 :]:
            yield from read_segment(name)

    def _decoded(self, t: float) -> Iterator[Frame]:
        decoder = None
        for packet in self._packets(t):
            decoder = decoder or Decoder(packet)
            yield from decoder.frames(packet)
        yield from decoder.frames(None) if decoder else ()
