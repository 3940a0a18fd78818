"""Coverage from stored readings: under new settings, for what a camera kept, and for results that lack it."""

import logging
from collections.abc import Iterator

import numpy as np
from django.db.models import Exists, OuterRef

from emotions.events.coverage import LONGEST_HELD, Coverage, CoverageMeter
from emotions.events.flags import FlagSettings
from emotions.inference import SAMPLE_RATE
from emotions.readings import Readings
from emotions.samples import samples_at
from webapp.analysis import chunks
from webapp.analysis.scheduling import subject_of
from webapp.analysis.stored_coverage import from_stored, to_stored
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.progress import note_progress
from webapp.core.jobs.queueing import enqueue
from webapp.core.jobs.running import Claim
from webapp.footage import announce
from webapp.footage.recordings.models import UNFINISHED, Analysis, Chunk, MediaKind, Recording

AFTER_ALL_ELSE = chunks.FOREVER  # as a job's rank
LEAST_GAPS = 5  # fewer do not tell a slow camera from a face that was seldom found

log = logging.getLogger(__name__)


def coverage_of(recording: Recording) -> Coverage:
    return from_stored(recording.current.coverage) or measure(recording, recording.source.flag_settings())


def measure(recording: Recording, settings: FlagSettings) -> Coverage:
    meter = CoverageMeter(recording.media_info(), settings)
    for readings, samples, until in stored_pieces(recording):
        meter.update(readings, samples, until)
    return meter.total.coverage()


def stored_pieces(recording: Recording) -> Iterator[tuple[Readings, np.ndarray, float]]:
    analysis = recording.current
    presumed = presumed_samples(recording) if analysis.chunks.filter(samples=b"").exists() else None
    last_start, reached = analysis.chunks.order_by("start").values_list("start", flat=True).last(), 0
    for chunk in chunks.in_order(analysis):
        note_progress()
        is_last = chunk.start == last_start
        if presumed is None:
            samples = chunks.samples_of(chunk)
        else:
            first, reached = reached, len(presumed) if is_last else int(np.searchsorted(presumed["t"], chunk.end))
            samples = presumed[first:reached]
        yield chunks.readings_of(chunk), samples, analysis.analysed_until if is_last else chunk.end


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


def schedule_missing() -> None:
    """A big library takes long, so workers do it when they have nothing else to do."""
    ended = Analysis.objects.filter(coverage__isnull=True).exclude(status__in=UNFINISHED)
    lacking = ended.filter(Exists(Chunk.objects.filter(analysis=OuterRef("pk")))).order_by("-pk")
    handlers = {"handler": f"{__name__}.fill_in", "on_failure": f"{__name__}.report"}
    queued = set(Job.objects.filter(handler=handlers["handler"]).values_list("subject", flat=True))
    subjects = {pk: f"{subject_of(pk)}coverage" for pk in lacking.values_list("pk", flat=True)}
    jobs = [
        Job(**handlers, arguments={"analysis": pk}, subject=subject, lane=Lane.LONG, rank=AFTER_ALL_ELSE)
        for pk, subject in subjects.items()
        if subject not in queued
    ]
    if jobs:
        enqueue(jobs)


def fill_in(claim: Claim, analysis: int) -> None:
    recording = Recording.objects.select_related("analysis", "source").get(analysis=analysis)
    coverage = coverage_of(recording)
    with claim.finishing():
        Analysis.objects.filter(pk=analysis, coverage__isnull=True).update(coverage=to_stored(coverage))
        announce.coverage_added(recording)


def report(cause: Exception, analysis: int) -> None:
    log.error("The coverage of analysis %d could not be measured; this is tried again within the hour.", analysis)
