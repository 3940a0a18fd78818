"""Readings with what is not stored with them: the numbers of their frames, and whole meshes."""

from dataclasses import dataclass

import numpy as np

from emotions.faces.mesh import POINTS
from emotions.inference import Chunk
from emotions.media.base import Media
from emotions.readings import FrameReadings, Readings, runs_of

SAME_TIME = 2e-4  # seconds; frames' times are rounded, and at least a millisecond apart


@dataclass(frozen=True)
class NumberedReadings(Readings):
    """One row for each face in each sampled frame, in order of time. Each column is a NumPy array.

    >>> readings = analyse("portrait.jpg", landmarks=True).readings
    >>> len(readings), readings.names(), readings.frame.tolist(), readings.landmarks.shape
    (1, ['joy'], [0], (1, 468, 3))
    """

    frame: np.ndarray  # (n,) from 0, among all the frames that can be decoded
    landmarks: np.ndarray  # (n, 468, 3) x, y and depth in pixels; (n, 0, 3) unless they were asked for


class Numbering:
    """Counts frames in a pass of its own, since sampling leaves some undecoded, and no rate tells how many."""

    def __init__(self, media: Media, landmarks: bool = False) -> None:
        self._times = (frame.t for frame in media.frames(None))
        self._number, self._t = -1, -1.0
        self._landmarks = landmarks

    def __call__(self, readings: Readings, seen: Chunk[FrameReadings]) -> NumberedReadings:
        """`readings` are what the pipeline made of `seen`, row for row. They must come in order of time."""
        frame = np.empty(len(readings), np.int64)
        for rows in runs_of(readings.t):
            frame[rows] = self._number_at(readings.t[rows.start])
        landmarks = _meshes_of(seen) if self._landmarks else np.empty((len(readings), 0, 3), np.float32)
        return NumberedReadings(**vars(readings), frame=frame, landmarks=landmarks)

    def _number_at(self, t: float) -> int:
        while self._t < t - SAME_TIME:
            self._number, self._t = self._number + 1, next(self._times, np.inf)
        return self._number


def _meshes_of(seen: Chunk[FrameReadings]) -> np.ndarray:
    meshes = {
        (sighting.t, tracklet): mesh
        for sighting in seen.sightings
        for tracklet, mesh in zip(sighting.tracklets.tolist(), sighting.meshes, strict=True)
    }
    rows = zip(seen.readings.t.tolist(), seen.readings.track.tolist(), strict=True)
    return np.array([meshes[row] for row in rows], np.float32).reshape(-1, POINTS, 3)
