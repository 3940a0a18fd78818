"""From what was seen to stored readings, flags and a storyboard, announced as they come."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from emotions.events.flags import Flag, FlagSettings
from emotions.inference import Chunk
from emotions.pipeline import Pipeline
from webapp.analysis import chunks as stored_chunks
from webapp.analysis import flagging, scheduling, signals, strips
from webapp.analysis.classifier import model_of
from webapp.analysis.stored_coverage import to_stored
from webapp.core.jobs.running import Claim
from webapp.footage import announce
from webapp.footage.recordings.models import Analysis, Recording, Status
from webapp.footage.sources.models import Source

OVERVIEW_SECONDS = 1.0
OVERVIEW_SHARE = 0.05  # of the time, at most, goes into overviews, whose cost grows with the recording


def detect_events(claim: Claim, analysis: int, chunks: Iterable[Chunk]) -> None:
    recording = Recording.objects.select_related("analysis").get(analysis=analysis)
    row = Analysis.objects.filter(pk=analysis)
    with claim.writing():
        settings = adopt_settings(recording)
        discard_earlier_attempt(recording)
    pipeline = Pipeline(recording.media_info(), model_of(recording), settings)
    overview_due = 0.0

    for chunk in chunks:
        update = pipeline.update(chunk)
        until = recording.current.analysed_until = pipeline.media.duration
        progress = min(until / recording.duration, 0.99) if recording.duration else 0
        content = stored_chunks.content_of(update.chunk, pipeline.media, settings)
        with claim.writing():
            stored = recording.current.chunks.create(start=chunk.start, end=chunk.end, **content)
            row.update(progress=progress, analysed_until=until, coverage=to_stored(pipeline.coverage))
            announce.readings_added(recording, [stored])
            store_flags(recording, update.flags)
            announce.recording_changed(recording)
        if (began := time.monotonic()) >= overview_due:
            store_overview(claim, recording)
            overview_due = began + max(OVERVIEW_SECONDS, (time.monotonic() - began) / OVERVIEW_SHARE)

    closed = pipeline.finish()
    with claim.writing():
        store_flags(recording, closed)
        flagging.forget_unraised(recording)
        recording.duration, recording.truncated = pipeline.media.duration, pipeline.media.truncated
        recording.save(update_fields=["duration", "truncated"])
    store_overview(claim, recording)
    with claim.finishing():
        row.update(progress=1)
        scheduling.end(recording, Status.DONE)


def store_flags(recording: Recording, flags: Sequence[Flag]) -> None:
    flagging.announce_changes(recording, flagging.store(recording, flagging.without_repeats(recording, flags)))


def present_settings(recording: Recording) -> FlagSettings:
    """Those of its source, which cannot change before the transaction ends."""
    source = Recording.objects.values_list("source", flat=True).get(pk=recording.pk)
    return Source.objects.select_for_update(no_key=True).get(pk=source).flag_settings()


def adopt_settings(recording: Recording) -> FlagSettings:
    settings = present_settings(recording)
    # The column says what the flags were raised with, and those of an earlier method are not raised again.
    adopted = {} if recording.current.by_earlier_method else {"settings": asdict(settings)}
    Analysis.objects.filter(pk=recording.analysis_id).update(**adopted, outdated=False)
    return settings


def discard_earlier_attempt(recording: Recording) -> None:
    """Event detection is cheap, so after a crash it starts again. Its flags find their rows, and so keep their ids."""
    if recording.current.chunks.all().delete()[0]:
        recording.flags.update(current=False)
        announce.results_reset(recording)


def store_overview(claim: Claim, recording: Recording) -> None:
    """The strip that the library shows, and what higher floors make of the whole, such as the storyboard."""
    seconds = stored_chunks.summaries(recording.current)
    strip = strips.strip(recording, seconds)
    with claim.writing():
        Analysis.objects.filter(pk=recording.analysis_id).update(strip=strip)
    signals.overview_due.send(Recording, claim=claim, recording=recording, seconds=seconds)
