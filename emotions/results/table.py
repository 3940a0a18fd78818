"""Readings as a table, with the same columns in every CSV and in pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from emotions.errors import InputError
from emotions.faces.mesh import POINTS
from emotions.features.shapes import SHAPES
from emotions.readings import Readings
from emotions.results.numbering import NumberedReadings
from emotions.spreadsheets import cell

BOX = ("x", "y", "width", "height")
LANDMARKS = tuple(f"{axis}_{point}" for point in range(POINTS) for axis in "xyz")


def columns(labels: Sequence[str]) -> list[str]:
    measures = ["yaw", "pitch", "roll", "quality", "valence", "arousal", *labels, *(shape.name for shape in SHAPES)]
    return ["t", "track", *BOX, *measures, "expression"]


def rows(readings: Readings) -> list[bytes]:
    """Each reading's `columns` as CSV, with no end of line."""
    names = readings.names()
    cells = {name: cell(name) for name in set(names)}
    parts = zip(readings.t.tolist(), readings.track.tolist(), _as_csv(_measures(readings)), names, strict=True)
    return [b"%.3f,%d,%s,%s" % (t, track, measured, cells[name]) for t, track, measured, name in parts]


def numbered_columns(labels: Sequence[str], landmarks: bool) -> list[str]:
    return ["file", "frame", *columns(labels), *(LANDMARKS if landmarks else ())]


def numbered_lines(file: str, readings: NumberedReadings) -> bytes:
    parts = [[cell(file)] * len(readings), [b"%d" % frame for frame in readings.frame.tolist()], rows(readings)]
    if readings.landmarks.size:
        parts.append(_as_csv(_landmarks(readings).astype(float).round(2)))
    return b"".join(b",".join(row) + b"\r\n" for row in zip(*parts, strict=True))


def data_frame(file: str, readings: NumberedReadings) -> Any:
    try:
        import pandas
    except ModuleNotFoundError as error:
        raise InputError("to_pandas() needs pandas, which is not installed; run `pip install pandas`.") from error
    files, names = (pandas.Series(words, dtype=str) for words in ([file] * len(readings), readings.names()))
    blocks = [files, readings.frame, readings.t, readings.track, _measures(readings), names, _landmarks(readings)]
    table = pandas.concat(map(pandas.DataFrame, blocks), axis=1)
    return table.set_axis(numbered_columns(readings.labels, bool(readings.landmarks.shape[1])), axis=1)


def _measures(readings: Readings) -> np.ndarray:
    digits = {
        1: [readings.box, readings.pose],
        2: [readings.quality, readings.affect],
        4: [readings.probabilities, readings.shapes],
    }
    return np.hstack([np.column_stack(arrays).astype(float).round(n) for n, arrays in digits.items()])


def _landmarks(readings: NumberedReadings) -> np.ndarray:
    return readings.landmarks.reshape(len(readings), 3 * readings.landmarks.shape[1])


def _as_csv(numbers: np.ndarray) -> list[bytes]:
    # JSON separates numbers as CSV does, and orjson writes millions of them several times as fast as `csv`.
    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
    return text[2:-2].split(b"],[") if len(numbers) else []
