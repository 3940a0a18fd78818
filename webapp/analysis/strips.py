"""A whole recording in a few cells, as the library shows it."""

import math

import numpy as np

from emotions.expressions import NEGATIVE, UNREADABLE
from emotions.inference import SAMPLE_RATE
from webapp.footage.recordings.models import MediaKind, Recording

STRIP_CELLS = 48


def length_of(recording: Recording) -> float:
    """In seconds. A last photo takes up one."""
    if recording.kind == MediaKind.VIDEO:
        return max(recording.duration, recording.current.analysed_until, 1 / SAMPLE_RATE)
    return math.floor(max(recording.photo_times, default=0)) + 1


def means(bucket: np.ndarray, values: np.ndarray, count: int) -> list[float | None]:
    """The mean of the values in each bucket, or None where it has none."""
    members = np.bincount(bucket, minlength=count)
    totals = np.bincount(bucket, values, count)
    return [round(total / n, 2) if n else None for total, n in zip(totals.tolist(), members.tolist(), strict=True)]


def strip(recording: Recording, seconds: np.ndarray) -> list[float | None]:
    """The share of readable faces that looked negative, in equal parts of the recording."""
    length = math.ceil(length_of(recording))
    count = min(length, STRIP_CELLS)
    rows = seconds[seconds["expression"] != UNREADABLE]
    negative = np.isin(rows["expression"], [recording.current.names.index(name) for name in NEGATIVE])
    return means((rows["second"].astype(np.int64) * count // length).clip(0, count - 1), negative, count)
