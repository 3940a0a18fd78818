"""What a Python program may bring to be analysed: a path, an array, or footage that it has opened."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from emotions.errors import InputError
from emotions.media.base import Frame, Media, MediaInfo, Progress
from emotions.media.files import open_media
from emotions.media.pictures import MAX_PIXELS, rgb_of

Footage = str | os.PathLike[str] | np.ndarray | Media


def media_of(footage: Footage) -> Media:
    if isinstance(footage, Media):
        return footage
    if isinstance(footage, np.ndarray):
        return Pixels(footage)
    if isinstance(footage, str | os.PathLike):
        return open_media(Path(footage))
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
