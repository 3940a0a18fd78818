"""What single frames showed, so that a caption can describe exactly the frame that it stands under."""

import bisect
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from emotions.events.flags import Polygon
from emotions.events.zones import outside_zones
from emotions.media.base import MediaInfo
from emotions.readings import Readings

NEAR_SECONDS = 0.5  # a picture is drawn with the faces of a sample that lies this near
SEARCHED_SECONDS = 3.0  # on each side of a time, for its shot

# One row for each reading, and one for each sample, which may have none.
_SHOWN = np.dtype([("t", np.float64), ("track", np.int32), ("expression", np.int8)])
_SAMPLE, _IGNORED = -1, -2  # in place of a track


class Shot(NamedTuple):
    t: float
    tracks: np.ndarray
    expressions: np.ndarray
    ignored: int  # faces in ignored zones, which the columns leave out


class Shots:
    """It keeps only each reading's label, compressed, so that a long recording takes little memory."""

    def __init__(self, info: MediaInfo, zones: Sequence[Polygon]) -> None:
        self._info, self._zones = info, zones
        self._starts: list[float] = []
        self._pieces: list[bytes] = []

    def add(self, readings: Readings, samples: np.ndarray) -> None:
        rows = np.zeros(len(readings) + len(samples), _SHOWN)
        rows["t"], rows["track"] = np.concatenate([readings.t, samples["t"]]), _SAMPLE
        numbered = replace(readings, track=np.arange(len(readings)))
        watched = outside_zones(numbered, self._info, self._zones).track
        rows["track"][: len(readings)] = _IGNORED
        rows["track"][watched] = readings.track[watched]
        rows["expression"][: len(readings)] = readings.expression
        if len(rows):
            self._starts.append(rows["t"].min())
            self._pieces.append(zlib.compress(rows.tobytes(), 1))

    def near(self, t: float) -> Shot:
        """The sample that stands for a time. One with faces is preferred, as it is when the picture is drawn."""
        first, last = (bisect.bisect(self._starts, t + side * SEARCHED_SECONDS) for side in (-1, 1))
        rows = np.frombuffer(b"".join(map(zlib.decompress, self._pieces[max(first - 1, 0) : last])), _SHOWN)
        t = _nearest(rows["t"][rows["t"] < t + 1], t)
        faces = rows[rows["track"] != _SAMPLE]
        t = _nearest(faces["t"][np.abs(faces["t"] - t) <= NEAR_SECONDS], t)
        faces = faces[faces["t"] == t]
        watched = faces[faces["track"] != _IGNORED]
        return Shot(t, watched["track"], watched["expression"], len(faces) - len(watched))


def _nearest(times: np.ndarray, t: float) -> float:
    return float(times[np.abs(times - t).argmin()]) if len(times) else t
