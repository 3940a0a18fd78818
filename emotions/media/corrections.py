"""What must be said about a recording, because its file does not say it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from emotions.errors import InputError
from emotions.media.base import Frame, Media, Progress

RATES = 0.1, 240  # frames a second
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Corrections:
    """
    track: which video track to read, from 1. Without it, the one with the largest picture is read.
    turn: degrees clockwise, after the stretch and after any turn that the file states.
    stretch: how many times wider the picture should be. Below 1, it is made taller instead.
    rate: frames a second, for a raw stream that states none. Other files ignore it.
    """

    track: int | None = None
    turn: int = 0
    stretch: float = 1.0
    rate: float | None = None

    def __post_init__(self) -> None:
        if self.turn not in (0, *_TURNS):
            raise InputError("A picture can be turned by 0, 90, 180 or 270 degrees.")
        if not 0.5 <= self.stretch <= 2:
            raise InputError("A picture's width can be stretched by 0.5 to 2 times.")
        if self.rate is not None and not RATES[0] <= self.rate <= RATES[1]:
            raise InputError(f"A frame rate lies between {RATES[0]} and {RATES[1]} frames a second.")

    @property
    def change_picture(self) -> bool:
        return bool(self.turn) or self.stretch != 1

    def applied_to(self, rgb: np.ndarray) -> np.ndarray:
        if self.stretch != 1:
            rgb = cv2.resize(rgb, self._stretched(rgb.shape[1], rgb.shape[0]))
        return cv2.rotate(rgb, _TURNS[self.turn]) if self.turn else rgb

    def size_from(self, width: int, height: int) -> tuple[int, int]:
        width, height = self._stretched(width, height)
        return (height, width) if self.turn % 180 else (width, height)

    def remarks(self) -> tuple[str, ...]:
        """A sentence on what is done to the picture, if anything is."""
        turns = {90: "a quarter turn clockwise", 180: "the other way up", 270: "a quarter turn anticlockwise"}
        times, side = (self.stretch, "width") if self.stretch > 1 else (1 / self.stretch, "height")
        done = [f"stretched to {times:.3g} times its {side}"] * (self.stretch != 1)
        done += [f"turned {turns[self.turn]}"] if self.turn else []
        return (f"The picture was {' and '.join(done)}.",) if done else ()

    def _stretched(self, width: int, height: int) -> tuple[int, int]:
        return round(width * max(self.stretch, 1)), round(height / min(self.stretch, 1))


class Corrected(Media):
    """Any footage, stretched and turned. A browser would show its file as it was."""

    def __init__(self, media: Media, corrections: Corrections) -> None:
        self._media, self._corrections = media, corrections
        width, height = corrections.size_from(media.info.width, media.info.height)
        remarks = media.info.remarks + corrections.remarks()
        self.info = replace(media.info, width=width, height=height, plays_in_browser=False, remarks=remarks)

    def frames(
        self, rate: float | None, start: float = 0.0, end: float = math.inf, progress: Progress | None = None
    ) -> Iterator[Frame]:
        return self._corrected(self._media.frames(rate, start, end, progress))

    def frames_at(self, times: Sequence[float]) -> Iterator[Frame]:
        return self._corrected(self._media.frames_at(times))

    def can_reach(self, t: float) -> bool:
        return self._media.can_reach(t)

    def _corrected(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        for frame in frames:
            yield Frame(frame.t, partial(self._picture_of, frame))

    def _picture_of(self, frame: Frame) -> np.ndarray:
        return self._corrections.applied_to(frame.rgb)
