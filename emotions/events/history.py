"""The readable readings of the last few seconds, for flags to look back on."""

import numpy as np

from emotions.expressions import EXPRESSIONS, NEGATIVE_CODES, UNREADABLE, name_of
from emotions.readings import Readings

MEMORY = 12.0  # seconds

ROW = np.dtype(
    [
        ("t", float),
        ("track", np.int32),
        ("box", np.float32, (4,)),
        ("expression", np.int8),
        ("probabilities", np.float32, (len(EXPRESSIONS),)),
        ("negative", np.float32),  # the negative expressions' share
        ("disagreement", np.float32),
    ]
)


class History:
    def __init__(self) -> None:
        self._rows, self._times = np.empty(0, ROW), np.empty(0)
        self._labels: tuple[str, ...] = EXPRESSIONS

    def extend(self, readings: Readings) -> np.ndarray:
        """Returns the new ROWs."""
        readings, self._labels = readings[readings.expression != UNREADABLE], readings.labels
        new = np.empty(len(readings), ROW)
        for name in ("t", "track", "box", "expression", "disagreement"):
            new[name] = getattr(readings, name)
        new["probabilities"] = readings.probabilities[:, : len(EXPRESSIONS)]
        new["negative"] = new["probabilities"][:, NEGATIVE_CODES].sum(axis=1)
        latest = self._times.max(initial=0)
        self._rows = np.concatenate([self.between(latest - MEMORY, latest), new])
        self._times = self._rows["t"].copy()
        return new

    def between(self, start: float, end: float) -> np.ndarray:
        """Both ends count."""
        return self._rows[np.searchsorted(self._times, start) : np.searchsorted(self._times, end, "right")]

    def of(self, track: int, start: float, end: float) -> np.ndarray:
        rows = self.between(start, end)
        return rows[rows["track"] == track]

    def label_of(self, row: np.void) -> str:
        return name_of(int(row["expression"]), self._labels)
