"""Running the engine again over stored readings: under new settings, and for results that lack their coverage."""

from collections.abc import Iterable, Iterator

import numpy as np

from emotions.events.coverage import LONGEST_HELD, Coverage
from emotions.events.flags import FlagSettings
from emotions.inference import SAMPLE_RATE, Chunk
from emotions.pipeline import Pipeline
from emotions.readings import Readings
from emotions.samples import samples_at
from webapp.analysis import chunks
from webapp.analysis.joins import edges
from webapp.analysis.stored_coverage import from_stored
from webapp.core.jobs.progress import note_progress
from webapp.footage.recordings.models import Chunk as ChunkRow
from webapp.footage.recordings.models import MediaKind, Recording

LEAST_GAPS = 5  # fewer do not tell a slow camera from a face that was seldom found


def coverage_of(recording: Recording) -> Coverage:
    return from_stored(recording.current.coverage) or replayed(recording, recording.source.flag_settings()).coverage


def replayed(recording: Recording, settings: FlagSettings, stored: Iterable[Chunk[Readings]] | None = None) -> Pipeline:
    """`stored` are its chunks, for a caller that reads them anyway."""
    pipeline = Pipeline(recording.media_info(), None, settings)
    if before := edges.lead_in(recording):
        pipeline.look_beyond(before)
    for chunk in stored_chunks(recording) if stored is None else stored:
        pipeline.replay(chunk)
    if after := edges.lead_out(recording):
        pipeline.look_beyond(after)
    pipeline.finish()
    return pipeline


def stored_chunks(recording: Recording) -> Iterator[Chunk[Readings]]:
    return (chunk for _, chunk in rows_with_chunks(recording))


def rows_with_chunks(recording: Recording) -> Iterator[tuple[ChunkRow, Chunk[Readings]]]:
    analysis = recording.current
    presumed = presumed_samples(recording) if analysis.chunks.filter(samples=b"").exists() else None
    last_start, reached = analysis.chunks.order_by("start").values_list("start", flat=True).last(), 0
    for row in chunks.in_order(analysis):
        note_progress()
        is_last = row.start == last_start
        if presumed is None:
            samples = chunks.samples_of(row)
        else:
            first, reached = reached, len(presumed) if is_last else int(np.searchsorted(presumed["t"], row.end))
            samples = presumed[first:reached]
        end = analysis.analysed_until if is_last else row.end
        yield row, Chunk(row.start, end, False, chunks.readings_of(row), samples)


def presumed_samples(recording: Recording) -> np.ndarray:
    """Where only the frames with faces were stored, the others are taken to have come at the same pace."""
    if recording.kind != MediaKind.VIDEO:
        return samples_at(t for t in recording.photo_times or [0.0] if t <= recording.current.analysed_until)
    seen = [np.empty(0)]
    for readings in chunks.pieces(recording.current):
        note_progress()
        seen.append(np.unique(readings.t))
    times = np.concatenate(seen)
    gaps = np.diff(times)
    gaps = gaps[gaps <= LONGEST_HELD]
    step = float(np.percentile(gaps, 25)) if len(gaps) >= LEAST_GAPS else 1 / SAMPLE_RATE
    spans = zip([-step, *times], [*times, recording.current.analysed_until], strict=True)
    faceless = [np.arange(before + step, after - 0.75 * step, step) for before, after in spans]
    return samples_at(np.sort(np.concatenate([times, *faceless])).tolist())
