"""Readings boiled down to one row for each track in each second, for timelines and storyboards."""

import numpy as np

from emotions.expressions import UNREADABLE
from emotions.readings import Readings

TRACK_SECOND = np.dtype(
    [
        ("second", np.int32),
        ("track", np.int32),
        ("expression", np.int8),  # the most frequent in that second
        ("valence", np.float16),  # means over the readable samples, else 0
        ("arousal", np.float16),
    ]
)


def summarise(readings: Readings) -> np.ndarray:
    """TRACK_SECOND rows, in order of second and then of track."""
    keys = readings.t.astype(np.int64) << 32 | readings.track
    keys, row = np.unique(keys, return_inverse=True)
    readable = readings.expression != UNREADABLE
    counts = np.maximum(np.bincount(row, readable, len(keys)), 1)
    rows = np.empty(len(keys), TRACK_SECOND)
    rows["second"], rows["track"] = keys >> 32, keys & 0xFFFFFFFF
    rows["expression"] = most_frequent(row, readings.expression)
    rows["valence"] = np.bincount(row, readings.affect[:, 0] * readable, len(keys)) / counts
    rows["arousal"] = np.bincount(row, readings.affect[:, 1] * readable, len(keys)) / counts
    return rows


def most_frequent(groups: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each group, in order. A tie goes to the code that came first, so that it favours no expression."""
    _, firsts, votes = np.unique(groups.astype(np.int64) << 8 | codes.astype(np.uint8), True, return_counts=True)
    ranked = firsts[np.lexsort((firsts, -votes, groups[firsts]))]
    winners: np.ndarray = codes[ranked[np.unique(groups[ranked], return_index=True)[1]]]
    return winners
