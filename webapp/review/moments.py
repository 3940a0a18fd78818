"""Which picture, and which faces, stand for a time."""

from bisect import bisect_left

import numpy as np

from emotions.events.shots import NEAR_SECONDS
from emotions.readings import Readings
from webapp.analysis import chunks
from webapp.footage.recordings.models import MediaKind, Recording

ROUNDING = 0.001  # the API rounds times, and a time just past a frame's would find the next


def nearest_moment(readings: Readings | None, t: float) -> Readings | None:
    if not readings or not (near := readings.between(t - NEAR_SECONDS, t + NEAR_SECONDS)):
        return None
    return near[near.t == near.t[np.abs(near.t - t).argmin()]]


def faces_at(recording: Recording, t: float) -> Readings | None:
    near = NEAR_SECONDS if recording.kind == MediaKind.VIDEO else 2 * ROUNDING
    return nearest_moment(chunks.between(recording.current, t - near, t + near), t)


def time_of_picture(recording: Recording, t: float) -> float:
    """A photo stays on show until the next."""
    if recording.kind == MediaKind.VIDEO:
        return t
    times = recording.photo_times or [0.0]
    return times[max(bisect_left(times, t + ROUNDING) - 1, 0)]


def time_to_seek(recording: Recording, t: float) -> float:
    return max(time_of_picture(recording, t) - ROUNDING, 0)
