"""What is counted in each second. All of it is in seconds, so it adds up over any span."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from emotions.events.coverage import Tally
from emotions.expressions import EXPRESSIONS, NEUTRAL, UNREADABLE
from emotions.readings import Readings
from webapp.review.site.models import HOUR

MOODS = tuple(name for code, name in enumerate(EXPRESSIONS) if code != NEUTRAL)
# Seconds that were filmed or watched; that can be played; with a readable face; with a readable group.
# Then the seconds of all readable faces together, and of those with each expression.
COLUMNS = ("footage", "video", "with_face", "with_group", "faces", *MOODS)
FOOTAGE, VIDEO, WITH_FACE, WITH_GROUP, FACES = range(5)
VERSION = b"\x01"
HUNDREDTHS = np.dtype("<u4")


def packed(counts: np.ndarray, compress: bool = True) -> bytes:
    content = np.rint(counts * 100).astype(HUNDREDTHS).tobytes()
    return VERSION + (zlib.compress(content) if compress else content)


def unpacked(stored: Sequence[bytes | memoryview], compressed: bool = True) -> np.ndarray:
    """The rows of all of them, one after another."""
    contents = (zlib.decompress(each[len(VERSION) :]) if compressed else each[len(VERSION) :] for each in stored)
    return np.frombuffer(b"".join(contents), HUNDREDTHS).reshape(-1, len(COLUMNS)) / 100


def summed(counts: np.ndarray, size: int) -> np.ndarray:
    """Each `size` rows as one."""
    sums: np.ndarray = np.add.reduceat(counts, np.arange(0, len(counts), size))
    return sums


class Counting:
    """Files and live cameras are counted by the same code."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.seconds: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(COLUMNS)))
        self._codes = [labels.index(name) if name in labels else UNREADABLE for name in MOODS]
        self._crowd = np.zeros(1 + len(MOODS))

    def add(self, start: float, end: float, tally: Tally, readings: Readings) -> None:
        """A slow camera's sample stands until the next, so a span without readings keeps the crowd of the last."""
        readable = readings.expression != UNREADABLE
        if readable.any():
            shown = (readings.expression[readable, None] == self._codes).sum(axis=0)
            self._crowd = np.array([readable.sum(), *shown]) / len(np.unique(readings.t[readable]))
        if not (looked := tally.states.total()):
            return
        coverage, share = tally.coverage(), min(looked / 1000 / (end - start), 1)
        row = share * np.array([1, 0, coverage.faces, coverage.group, *(coverage.faces * self._crowd)])
        for second in range(math.floor(start), math.ceil(end)):
            self.seconds[second] += row * (min(end, second + 1) - max(start, second))

    def runs(self, chosen: Iterable[int]) -> Iterator[tuple[int, np.ndarray]]:
        """The first second and the counts of each run among the chosen. None crosses a whole hour."""
        seconds = np.array(sorted(chosen), np.int64)
        breaks = np.flatnonzero((np.diff(seconds) > 1) | (seconds[1:] % HOUR == 0)) + 1
        for run in filter(len, np.split(seconds, breaks)):
            yield int(run[0]), np.array([self.seconds[second] for second in run.tolist()])
