"""Running the engine's pipeline for a job, and storing its results as they come."""

import time
from collections.abc import Iterable, Iterator

from emotions.events.flags import FlagSettings
from emotions.inference import Chunk
from emotions.pipeline import Pipeline
from emotions.readings import Readings
from webapp.analysis import chunks, overview, results
from webapp.analysis.classifier import model_of_analysis
from webapp.analysis.joins import edges
from webapp.analysis.joins.models import LeadIn
from webapp.analysis.replaying import replayed, rows_with_chunks
from webapp.analysis.stored_coverage import to_stored
from webapp.core.jobs.claims import Claim
from webapp.footage import announce
from webapp.footage.recordings.models import Analysis, Recording

OVERVIEW_SECONDS = 1.0
OVERVIEW_SHARE = 0.05  # of the time, at most, goes into overviews, whose cost grows with the recording


def detect(claim: Claim, analysis: Analysis, seen: Iterable[Chunk]) -> Pipeline:
    recording, model = analysis.recording, model_of_analysis(analysis)
    with claim.writing():
        settings = results.adopt_settings(analysis)
        results.start_afresh(analysis)
    pipeline, overview_due = Pipeline(recording.media_info(), model, settings), 0.0
    if earlier := edges.file_before(recording):
        lead_in = {"earlier": earlier, "content": pipeline.lead_in(edges.read_end_of(earlier, model)).to_bytes()}
        with claim.writing():
            LeadIn.objects.update_or_create(lead_in, analysis=analysis)

    for update in map(pipeline.update, seen):
        with claim.writing():
            results.add_readings(analysis, update.chunk, settings)
            results.add_flags(analysis, update.flags)
            results.advance(analysis, pipeline.media.duration, recording.duration, pipeline.coverage)
        if analysis.is_shown and (began := time.monotonic()) >= overview_due:
            overview.store(claim, recording)
            overview_due = began + max(OVERVIEW_SECONDS, (time.monotonic() - began) / OVERVIEW_SHARE)
    return pipeline


def conclude(analysis: Analysis, pipeline: Pipeline) -> None:
    """In a transaction. An analysis that was not shown takes the old one's place, with all its flags at once."""
    recording = analysis.recording
    results.add_flags(analysis, pipeline.finish())
    recording.duration, recording.truncated = pipeline.media.duration, pipeline.media.truncated
    recording.save(update_fields=["duration", "truncated"])
    if not analysis.is_shown:
        results.show(analysis)
        results.replace_flags(recording, pipeline.flags, "analysed again", is_news=analysis.for_lead_in)


def detect_again(claim: Claim, analysis: Analysis) -> None:
    """From the stored readings, until the results are those of the source's present settings."""
    recording, settings = analysis.recording, analysis.recording.source.flag_settings()
    while True:
        pipeline = replayed(recording, settings, summarising(claim, recording, settings))
        with claim.writing():
            results.update(analysis, coverage=to_stored(pipeline.coverage))
            if not analysis.by_earlier_method:
                results.replace_flags(recording, pipeline.flags, "flagged under its source's settings")
        overview.store(claim, recording)
        with claim.writing():
            used, settings = settings, results.present_settings(recording)
            if used == settings:
                results.adopt_settings(analysis)
                announce.recording_changed(recording)
                announce.source_changed(recording.source_id)
                return
        recording.refresh_from_db(fields=["source"])


def summarising(claim: Claim, recording: Recording, settings: FlagSettings) -> Iterator[Chunk[Readings]]:
    """The stored chunks. Their summaries are renewed on the way, since unpacking them twice would be slow."""
    for row, chunk in rows_with_chunks(recording):
        summary = chunks.summary_of(chunk.readings, recording.media_info(), settings)
        if summary != bytes(row.summary):
            with claim.writing():
                row.summary = summary
                row.save(update_fields=["summary"])
        yield chunk
