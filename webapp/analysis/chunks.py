"""Storing an analysis's readings, and getting them back by time."""

from collections.abc import Iterator

import numpy as np
from django.db.models import QuerySet

from emotions.events.flags import FlagSettings
from emotions.events.timeline import TRACK_SECOND, summarise
from emotions.events.zones import outside_zones
from emotions.media.base import MediaInfo
from emotions.readings import Readings
from emotions.samples import SAMPLE
from webapp.footage.recordings.models import Analysis, Chunk, Sighting

SUMMARY_VERSION = b"\x01"
SAMPLES_VERSION = b"\x01"
CHUNKS_AT_ONCE = 20
FOREVER = 1e12


def summary_of(readings: Readings, info: MediaInfo, settings: FlagSettings) -> bytes:
    """Timelines and storyboards leave out the faces in ignored zones."""
    return SUMMARY_VERSION + summarise(outside_zones(readings, info, settings.ignored_zones)).tobytes()


def packed(samples: np.ndarray) -> bytes:
    return SAMPLES_VERSION + samples.tobytes()


def samples_of(row: Chunk | Sighting) -> np.ndarray:
    return np.frombuffer(bytes(row.samples)[len(SAMPLES_VERSION) :], SAMPLE)


def overlapping(analysis: Analysis, start: float, end: float) -> QuerySet[Chunk]:
    return analysis.chunks.filter(start__lt=end, end__gte=start).order_by("start")


def readings_of(chunk: Chunk) -> Readings:
    return Readings.from_bytes(bytes(chunk.readings))


def in_order(analysis: Analysis) -> Iterator[Chunk]:
    """All chunks, fetched a few at a time. No query stays open while the caller works."""
    ids = list(analysis.chunks.order_by("start").values_list("pk", flat=True))
    for first in range(0, len(ids), CHUNKS_AT_ONCE):
        wanted = ids[first : first + CHUNKS_AT_ONCE]
        found = Chunk.objects.in_bulk(wanted)
        yield from (found[pk] for pk in wanted)


def pieces(analysis: Analysis) -> Iterator[Readings]:
    return map(readings_of, in_order(analysis))


def between(analysis: Analysis, start: float, end: float) -> Readings | None:
    """The readings with start <= t < end, or None if there are none."""
    found = [readings_of(chunk).between(start, end) for chunk in overlapping(analysis, start, end)]
    return Readings.join(found) if any(found) else None


def nearest_of_track(analysis: Analysis, track: int, t: float, within: float = 1.0) -> Readings | None:
    """A single reading."""
    around = between(analysis, t - within, t + within)
    if around is None or not (own := around[around.track == track]):
        return None
    row = int(np.abs(own.t - t).argmin())
    return own[row : row + 1]


def summaries(analysis: Analysis, start: float = 0, end: float = FOREVER) -> np.ndarray:
    """TRACK_SECOND rows."""
    stored = overlapping(analysis, start, end).values_list("summary", flat=True)
    rows = np.frombuffer(b"".join(summary[len(SUMMARY_VERSION) :] for summary in stored), TRACK_SECOND)
    return rows[(rows["second"] >= start) & (rows["second"] < end)]
