"""What a Python program may bring to be analysed: a path, an array, or footage that it has opened."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from emotions.errors import InputError
from emotions.media.base import Frame, Media, MediaInfo, Progress
from emotions.media.names import telling_part
from emotions.media.parts import parts_of
from emotions.media.pictures import MAX_PIXELS, rgb_of
from emotions.recordings import open_recording

Footage = str | os.PathLike[str] | np.ndarray | Media


@contextmanager
def media_of(footage: Footage) -> Iterator[Media]:
    """What was unpacked from a ZIP lasts until the exit."""
    if isinstance(footage, Media):
        yield footage
    elif isinstance(footage, np.ndarray):
        yield Pixels(footage)
    elif isinstance(footage, str | os.PathLike):
        path = os.fspath(footage)
        part, *others = islice(parts_of(Path(path)), 2)
        if others:
            raise InputError("This file holds several recordings; `mien analyze` gives a result for each.")
        yield open_recording(part, telling_part(path, path))
    else:
        raise InputError(f"Mien analyses a path or a NumPy array, and this is of type {type(footage).__name__}.")


class Pixels(Media):
    """A photo that is already in memory: RGB, RGBA or grey."""

    def __init__(self, array: np.ndarray) -> None:
        pixels = array[:, :, 0] if array.shape[2:] == (1,) else array
        if pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,), (4,)) or not pixels.size:
            raise InputError(f"A picture's array has the shape (height, width, 3), and this one has {array.shape}.")
        height, width = pixels.shape[:2]
        if width * height > MAX_PIXELS:
            raise InputError(f"This array holds more than the {MAX_PIXELS // 10**6} megapixels that Mien reads.")
        self._rgb = rgb_of(Image.fromarray(_as_bytes(pixels)))
        self.info = MediaInfo("photo", width, height)

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        return self.frames_at([0] if start <= 0 < end else [])

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        return (Frame(0, self._rgb) for _ in times)


def _as_bytes(pixels: np.ndarray) -> np.ndarray:
    if pixels.dtype == np.uint8:
        return pixels
    if pixels.dtype.kind == "f" and pixels.min() >= 0 and pixels.max() <= 1:
        return np.rint(pixels * 255).astype(np.uint8)
    holds = f"{pixels.dtype}{' outside that range' * (pixels.dtype.kind == 'f')}"
    raise InputError(f"A picture's array holds uint8, or floats from 0 to 1, and this one holds {holds}.")
