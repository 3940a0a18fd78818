"""Readings as the columns that a page draws over the video."""

from typing import Any

import numpy as np

from emotions.readings import Readings
from webapp.analysis import chunks
from webapp.footage.recordings.models import Chunk, Recording
from webapp.review import corrections

COLUMNS = ("t", "track", "box", "expression", "probability", "corrected")


def rounded(values: np.ndarray, digits: int) -> Any:
    return values.astype(float).round(digits).tolist()


def window(recording: Recording, start: float, end: float, outlines: bool) -> dict[str, Any]:
    return in_columns(recording, start, end, chunks.between(recording.current, start, end), outlines)


def of_chunk(chunk: Chunk) -> dict[str, Any]:
    return in_columns(chunk.analysis.recording, chunk.start, chunk.end, chunks.readings_of(chunk), outlines=False)


def in_columns(
    recording: Recording, start: float, end: float, readings: Readings | None, outlines: bool
) -> dict[str, Any]:
    names = recording.current.names
    head = {"start": start, "end": end, "labels": names}
    if not readings:
        return {**head, **{column: [] for column in COLUMNS}, "outline": [] if outlines else None}
    readings, corrected = corrections.applied(recording, readings)
    return {
        **head,
        "t": rounded(readings.t, 3),
        "track": readings.track.tolist(),
        "box": rounded(readings.box, 1),
        "expression": (readings.expression % len(names)).tolist(),
        "probability": rounded(readings.probabilities.max(axis=1), 2),
        "corrected": corrected,
        "outline": readings.outline.reshape(len(readings), -1).tolist() if outlines else None,
    }
