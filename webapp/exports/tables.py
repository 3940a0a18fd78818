"""Readings and flags as CSV."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson

from emotions.features.shapes import SHAPES
from emotions.readings import Readings
from webapp.analysis import chunks
from webapp.analysis.models import Flag
from webapp.core.api.spreadsheets import clock, heading, lines
from webapp.exports import contents
from webapp.footage.recordings.models import Recording
from webapp.review import comments, corrections, verdicts
from webapp.review.serializers import with_reviews

BOX = ("x", "y", "width", "height")
FLAG_COLUMNS = (
    *("id", "recording", "source", "kind", "alert", "current", "start", "end", "raised_at", "clock"),
    *("expression", "strength", "sentence", "tracks", *BOX, "status", "note", "judged by", "judged at", "link"),
    *("comments", "history"),
)


def readings_table(recording: Recording) -> Iterator[bytes]:
    labels = recording.current.labels
    measures = ["yaw", "pitch", "roll", "quality", "valence", "arousal", *labels, *(shape.name for shape in SHAPES)]
    yield heading(["t", "track", *BOX, *measures, "expression", "corrected to"])
    for readings in chunks.pieces(recording.current):
        yield reading_lines(recording, readings)


def reading_lines(recording: Recording, readings: Readings) -> bytes:
    if not readings:
        return b""
    digits = {
        1: [readings.box, readings.pose],
        2: [readings.quality, readings.affect],
        4: [readings.probabilities, readings.shapes],
    }
    measures = np.hstack([np.column_stack(arrays).astype(float).round(n) for n, arrays in digits.items()])
    # JSON separates numbers as CSV does, and orjson writes millions of them several times as fast as `csv`.
    numbers = orjson.dumps(np.ascontiguousarray(measures), option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].split(b"],[")
    cells = {name: lines([[name]]).strip() for name in recording.current.names}
    corrected = {row: cells[found.expression] for row, found in corrections.by_row(recording, readings).items()}
    rows = enumerate(zip(readings.t.tolist(), readings.track.tolist(), numbers, readings.names(), strict=True))
    return b"".join(
        b"%.3f,%d,%s,%s,%s\r\n" % (t, track, measured, cells[name], corrected.get(row, b""))
        for row, (t, track, measured, name) in rows
    )


def flag_row(flag: Flag, site: str) -> dict[str, Any]:
    recording, verdict = flag.recording, verdicts.in_force(flag)
    return {
        "id": flag.pk,
        "recording": recording.name,
        "source": recording.source.name,
        "kind": flag.kind,
        "alert": flag.alert,
        "current": flag.current,
        **{name: round(getattr(flag, name), 3) for name in ("start", "end", "raised_at", "strength")},
        "clock": clock(flag.started_at),
        "expression": flag.expression,
        "sentence": flag.sentence,
        "tracks": " ".join(map(str, flag.tracks)),
        **{name: round(side, 1) for name, side in zip(BOX, flag.box, strict=True)},
        "status": flag.status,
        "note": comments.latest_text(flag),
        "judged by": verdict.by if verdict else "",
        "judged at": clock(verdict.at) if verdict else "",
        "link": f"{site}/recordings/{recording.pk}?t={flag.start:g}&flag={flag.pk}",
        "comments": "\n".join(f"{contents.heading_of(c)}: {c.text}" for c in comments.comments_on(flag)),
        "history": "\n".join(map(contents.in_words, verdicts.history_of(flag))),
    }


def flags_table(recording: Recording, site: str) -> bytes:
    flags = with_reviews(recording.flags.shown()).order_by("start", "pk")
    rows = (flag_row(flag, site) for flag in flags)
    return heading(FLAG_COLUMNS) + lines([row[column] for column in FLAG_COLUMNS] for row in rows)
