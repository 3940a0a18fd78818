"""What every kind of footage offers."""

import math
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from emotions.errors import InputError

MAX_HOURS = 72
MAX_PIXELS = 40_000_000  # of a video frame: 8K
NEAR_START_SECONDS = 120  # so far, footage is read from its start while someone waits
_MOST_IN_MEMORY = 200 * 10**6  # bytes of one picture
_EARLY_GLIMPSES = (0.7, 1.4, 2.5, 4, 6, 9, 12, 16, 20, 25, 30)  # seconds


@dataclass(frozen=True)
class MediaInfo:
    kind: Literal["video", "photo", "sequence"]
    width: int
    height: int
    duration: float = 0.0  # what the file claims, or 0; the truth is known once it has been read through
    truncated: bool = False
    plays_in_browser: bool = False  # as far as its start shows; see `Media.plays_through`
    seekable: bool = False  # reading from the middle costs no more than from the start
    started_at: datetime | None = None
    camera: str | None = None
    rate_guessed: bool = False  # a raw stream whose frame rate nobody has stated
    remarks: tuple[str, ...] = ()  # sentences on what was corrected or guessed


class Frame:
    """An upright picture with square pixels. It may be given as a function, which is called only if it is looked at."""

    def __init__(self, t: float, rgb: np.ndarray | Callable[[], np.ndarray]) -> None:
        self.t = t
        self._picture = rgb

    @property
    def rgb(self) -> np.ndarray:
        if callable(self._picture):
            self._picture = self._picture()
        return self._picture

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    @cached_property
    def lit(self) -> np.ndarray:
        """The picture, brightened if it is dark, since MediaPipe's networks find few faces in a dark one."""
        # By its brightest part, so that one well-lit face in a dim room is not burnt out.
        gain = 220 / max(float(self.grey[::8, ::8].max()), 27)
        return cv2.convertScaleAbs(self.rgb, blank_picture(self.rgb.shape), gain) if gain > 1.5 else self.rgb


@dataclass
class Progress:
    """How far a pass over footage has got. `Media.frames` keeps it up to date."""

    seconds: float = 0.0
    truncated: bool = False


class Media(ABC):
    info: MediaInfo

    @abstractmethod
    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        """The first frame in each 1/rate of a second, or every frame, with start <= t < end."""

    @abstractmethod
    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        """For each of the sorted times, the first frame at or after it, or else the last."""

    def can_reach(self, t: float) -> bool:
        """Whether the frame at this time costs little enough decoding for someone to wait for it."""
        return self.info.kind != "video" or t <= NEAR_START_SECONDS

    def glimpses(self) -> Iterator[Frame]:
        """A few frames that are cheap to get, and that show what the footage is like."""
        return (next(same) for _, same in groupby(self.frames_at(_EARLY_GLIMPSES), lambda frame: frame.t))

    def plays_through(self, on_progress: Callable[[], object] = lambda: None) -> bool:
        """Whether a browser plays the file to its end, and any frame can be reached. This decodes all of it."""
        return False

    def remux(self, target: Path, on_progress: Callable[[], object]) -> bool:
        """Write its own packets as a silent MP4 with the frames' true times. False if it has none that would do."""
        return False


def blank_picture(shape: tuple[int, ...]) -> np.ndarray:
    """A huge one lies in a temporary file, which the system keeps in memory only while there is room."""
    if math.prod(shape) <= _MOST_IN_MEMORY:
        return np.empty(shape, np.uint8)
    with tempfile.TemporaryFile() as file:
        return np.asarray(np.memmap(file, np.uint8, "w+", shape=shape))


def tick_of(t: float, rate: float) -> int:
    return math.floor(t * rate + 1e-6)


def check_duration(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(
            f"This recording spans more than {MAX_HOURS} hours, which is the most that Mien reads at once."
        )
