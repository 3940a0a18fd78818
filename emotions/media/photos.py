"""Footage made of pictures: a photo, a sequence of photos, and an animated GIF, PNG or WebP."""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from emotions.errors import InputError
from emotions.media.base import Frame, Media, MediaInfo, Progress, check_duration, tick_of
from emotions.media.pictures import DAMAGED, open_image, read_picture, refusing_damage, rgb_of, time_taken, upright_size


class Photo(Media):
    def __init__(self, path: Path) -> None:
        self._rgb, truncated = read_picture(path)
        with open_image(path) as image:
            taken = None if truncated else time_taken(image)
        height, width = self._rgb.shape[:2]
        self.info = MediaInfo("photo", width, height, truncated=truncated, started_at=taken)

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        if start <= 0 < end:
            yield Frame(0, self._rgb)

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        return (Frame(0, self._rgb) for _ in times)


class PhotoSequence(Media):
    """Photos in the order in which they were taken. If one does not say when, they keep their order, a second apart."""

    def __init__(self, paths: Sequence[Path]) -> None:
        sizes, moments = {}, []
        for number, path in enumerate(paths, 1):
            refusal = f"File {number} of this sequence is not a photo that Mien can read."
            with refusing_damage(refusal), open_image(path) as image:
                sizes[path] = upright_size(image)
                moments.append(time_taken(image))
        if not all(moment and moment.tzinfo for moment in moments):  # only times of one kind can be compared
            moments = [moment and moment.replace(tzinfo=None) for moment in moments]
        dated = sorted((moment, index) for index, moment in enumerate(moments) if moment)
        if len(dated) == len(paths):
            started_at, self.paths = dated[0][0], [paths[index] for _, index in dated]
            offsets = [(moment - dated[0][0]).total_seconds() for moment, _ in dated]
        else:
            started_at, self.paths, offsets = None, list(paths), [float(index) for index in range(len(paths))]
        # A burst may share one stamp, and each photo needs a time of its own.
        self.times = list(itertools.accumulate(offsets, lambda last, offset: round(max(offset, last + 0.1), 3)))
        check_duration(self.times[-1])
        self.info = MediaInfo("sequence", *sizes[self.paths[0]], duration=self.times[-1] + 1, started_at=started_at)

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        progress = progress or Progress()
        for index in range(bisect.bisect_left(self.times, start), bisect.bisect_left(self.times, end)):
            yield self._frame(index, progress)
        progress.seconds = self.info.duration

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        for t in times:
            yield self._frame(min(bisect.bisect_left(self.times, t - 1e-3), len(self.times) - 1), Progress())

    def _frame(self, index: int, progress: Progress) -> Frame:
        rgb, truncated = read_picture(self.paths[index])
        progress.truncated |= truncated
        size = self.info.width, self.info.height
        if rgb.shape[1::-1] != size:  # such as an upright photo among wide ones: stretching would deform its faces
            rgb = np.asarray(ImageOps.pad(Image.fromarray(rgb), size))
        return Frame(self.times[index], rgb)


class Animation(Media):
    def __init__(self, path: Path) -> None:
        self._path = path
        first = next(self.frames(None), None)
        if first is None:
            raise InputError(DAMAGED)
        self.info = MediaInfo("video", first.rgb.shape[1], first.rgb.shape[0])

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        last_tick = -1
        for t, image in self._timed(progress or Progress()):
            if t >= end:
                return
            if t >= start and (rate is None or tick_of(t, rate) > last_tick):
                last_tick = tick_of(t, rate or 1)
                yield Frame(t, rgb_of(image))

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        images = self._timed(Progress())
        latest = next(images)
        for t in times:
            while latest[0] < t - 1e-3 and (following := next(images, None)):
                latest = following
            yield Frame(latest[0], rgb_of(latest[1]))

    def _timed(self, progress: Progress) -> Iterator[tuple[float, Image.Image]]:
        t = 0.0
        with open_image(self._path) as image:
            for index in itertools.count():
                try:
                    with refusing_damage():
                        image.seek(index)
                        whole = image.copy()
                except InputError as error:
                    progress.truncated |= not isinstance(error.__cause__, EOFError)
                    return
                milliseconds = image.info.get("duration", 0)
                # Browsers show a frame that claims 10 ms or less for a tenth of a second.
                progress.seconds = round(t + (milliseconds / 1000 if milliseconds > 10 else 0.1), 3)
                check_duration(t)
                yield t, whole
                t = progress.seconds
