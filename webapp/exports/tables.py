"""Readings and flags as CSV."""

from collections.abc import Iterator
from typing import Any

from emotions.readings import Readings
from emotions.results import table
from emotions.results.table import BOX
from emotions.spreadsheets import cell, heading, lines
from webapp.analysis import chunks
from webapp.analysis.models import Flag
from webapp.core.api.spreadsheets import clock
from webapp.exports import contents
from webapp.footage.recordings.models import Recording
from webapp.review import comments, corrections, verdicts
from webapp.review.serializers import with_reviews

FLAG_COLUMNS = (
    *("id", "recording", "source", "kind", "alert", "current", "start", "end", "raised_at", "clock"),
    *("expression", "strength", "sentence", "tracks", *BOX, "status", "note", "judged by", "judged at", "link"),
    *("comments", "history"),
)


def readings_table(recording: Recording) -> Iterator[bytes]:
    yield heading([*table.columns(recording.current.labels), "corrected to"])
    for readings in chunks.pieces(recording.current):
        yield reading_lines(recording, readings)


def reading_lines(recording: Recording, readings: Readings) -> bytes:
    if not readings:
        return b""
    corrected = {row: cell(found.expression) for row, found in corrections.by_row(recording, readings).items()}
    return b"".join(b"%s,%s\r\n" % (line, corrected.get(row, b"")) for row, line in enumerate(table.rows(readings)))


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
