"""A long recording: any workers run inference on its segments, in any order, and one job joins what they saw."""

import math
import time
from collections.abc import Iterator

from django.db.models import Max

from emotions.inference import SEGMENT_SECONDS, Chunk, see
from emotions.readings import FrameReadings
from webapp.analysis.batches import in_batches
from webapp.analysis.chunks import packed, samples_of
from webapp.analysis.classifier import model_of_analysis
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.models import Job
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import Analysis, Sighting

POLL_SECONDS = 0.1


def subject_of(analysis: int, part: int | str = "") -> str:
    return f"analysis:{analysis}:{part}"


def infer(claim: Claim, analysis: Analysis, segment: int, start: float, end: float | None) -> None:
    media = open_footage(analysis.recording, analysis)
    stored = Sighting.objects.filter(analysis=analysis, segment=segment)
    # An earlier attempt may have got some way. Inference gives the same chunks again from the last checkpoint on.
    seen_until = stored.aggregate(end=Max("end"))["end"]
    if seen_until is not None:
        start = max(start, seen_until // SEGMENT_SECONDS * SEGMENT_SECONDS)
    chunks = claim.through(see(media, model_of_analysis(analysis), start, math.inf if end is None else end))
    for batch in in_batches(chunk for chunk in chunks if seen_until is None or chunk.end > seen_until):
        span = {"start": batch.start, "end": batch.end, "truncated": batch.truncated}
        content = {"readings": batch.readings.to_bytes(), "samples": packed(batch.samples)}
        with claim.writing():
            Sighting.objects.create(analysis=analysis, segment=segment, **span, **content)


def follow(claim: Claim, analysis: int, segment: int) -> Iterator[Chunk]:
    """A segment's chunks, as they are stored, until its job is done."""
    sightings = Sighting.objects.filter(analysis=analysis, segment=segment).order_by("start")
    last_start = -1.0
    while True:
        claim.note_progress()
        under_way = Job.objects.filter(subject=subject_of(analysis, segment)).exists()
        while seen := sightings.filter(start__gt=last_start).first():
            last_start = seen.start
            yield Chunk(
                seen.start, seen.end, seen.truncated, FrameReadings.from_bytes(bytes(seen.readings)), samples_of(seen)
            )
        if not under_way:
            return
        time.sleep(POLL_SECONDS)
