"""The frames that were looked at, with or without a face, and what could explain that none was found."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from emotions.faces.motion import has_changed, thumbnail_of
from emotions.media.base import Frame

SAMPLE = np.dtype([("t", np.float64), ("dark", bool), ("still", bool)])
NO_SAMPLES = np.empty(0, SAMPLE)

_DARK = 32  # grey levels
_DARK_SHARE = 0.95  # of the picture, so that a lamp or a burnt-in clock does not light the room


class SampleLog:
    """It looks at the picture once a second, so most frames of an empty scene are still never converted."""

    def __init__(self, afresh_every: float) -> None:
        """No picture is compared with one from before a multiple of `afresh_every` seconds."""
        self._afresh_every = afresh_every
        self._noted: deque[tuple[float, bool, bool]] = deque()
        self._second, self._thumbnail = -1, np.empty(0)
        self._dark = self._still = False

    def noting(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            self.note(frame)
            yield frame

    def note(self, frame: Frame) -> None:
        if (second := math.floor(frame.t)) != self._second:
            thumbnail = thumbnail_of(frame.grey)
            comparable = second // self._afresh_every == self._second // self._afresh_every
            self._dark = bool((thumbnail < _DARK).mean() >= _DARK_SHARE)
            self._still = comparable and not has_changed(self._thumbnail, thumbnail)
            self._second, self._thumbnail = second, thumbnail
        self._noted.append((frame.t, self._dark, self._still))

    def take(self, before: float = math.inf) -> np.ndarray:
        """SAMPLE rows. Another thread may be noting later ones."""
        rows = []
        while self._noted and self._noted[0][0] < before:
            rows.append(self._noted.popleft())
        return np.array(rows, SAMPLE)


def samples_at(times: Iterable[float]) -> np.ndarray:
    """SAMPLE rows of frames about whose picture nothing is known."""
    return np.array([(t, False, False) for t in times], SAMPLE)
