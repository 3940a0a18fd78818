"""People's labels for single readings. They change what is shown and exported, never a flag."""

from dataclasses import replace

import numpy as np
from django.db import transaction
from rest_framework.exceptions import NotFound, ValidationError

from emotions.events.neighbours import overlap
from emotions.readings import Readings
from webapp.analysis import chunks
from webapp.footage import announce
from webapp.footage.recordings.models import Recording
from webapp.review.models import Correction
from webapp.review.moments import faces_at, time_of_picture

SAME_MOMENT = 0.001
SAME_FACE = 0.7


def reading_of(recording: Recording, track: int, t: float) -> Readings:
    if reading := chunks.nearest_of_track(recording.current, track, t):
        return reading
    raise NotFound(f"Track {track} has no reading near {t:g} s.")


@transaction.atomic
def correct(recording: Recording, by: str, track: int, t: float, expression: str) -> Correction:
    reading = reading_of(recording, track, t)
    if expression not in recording.current.names:
        raise ValidationError({"expression": f"Choose one of {', '.join(recording.current.names)}."})
    for earlier in by_row(recording, reading).values():
        earlier.delete()
    announce.corrections_changed(recording)
    return recording.corrections.create(
        t=float(reading.t[0]),
        track=track,
        box=reading.box[0].astype(float).round(1).tolist(),
        expression=expression,
        read_as=reading.names()[0],
        by=by,
    )


def by_row(recording: Recording, readings: Readings) -> dict[int, Correction]:
    """The corrections that apply to these readings."""
    if not readings:
        return {}
    found = {}
    span = (float(readings.t[0]) - SAME_MOMENT, float(readings.t[-1]) + SAME_MOMENT)
    for correction in recording.corrections.filter(t__range=span, expression__in=recording.current.names):
        rows = range(*np.searchsorted(readings.t, (correction.t - SAME_MOMENT, correction.t + SAME_MOMENT)))
        fits = [(overlap(correction.box, readings.box[row]), readings.track[row] == correction.track) for row in rows]
        if fits and (best := max(fits))[0] >= SAME_FACE:
            found[rows[fits.index(best)]] = correction
    return found


def shown_at(recording: Recording, t: float) -> list[Correction]:
    """Those that the picture at this time shows."""
    faces = faces_at(recording, time_of_picture(recording, t)) if recording.corrections.exists() else None
    return list(by_row(recording, faces).values()) if faces else []


def applied(recording: Recording, readings: Readings) -> tuple[Readings, list[int]]:
    """The readings with people's labels in place of the model's, and the rows that this changed."""
    names, expression = recording.current.names, readings.expression.copy()
    rows = by_row(recording, readings)
    for row, correction in rows.items():
        index = names.index(correction.expression)
        expression[row] = index if index < len(readings.labels) else index - len(names)
    return replace(readings, expression=expression), sorted(rows)
