"""Counting a recording, and keeping its counts and alerts at its place on the wall clock."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from django.db import transaction

from emotions.events.coverage import CoverageMeter
from emotions.events.zones import outside_zones
from emotions.inference import Chunk
from emotions.readings import Readings
from webapp.analysis.models import Flag
from webapp.analysis.replaying import stored_chunks
from webapp.core.jobs.claims import Claim
from webapp.footage import library
from webapp.footage.recordings.models import MediaKind, Recording
from webapp.footage.sources.models import Source
from webapp.review.site import rollups
from webapp.review.site.counts import FOOTAGE, VIDEO, Counting, packed
from webapp.review.site.models import PlacedAlert, Series


def by_second(chunk: Chunk[Readings], is_video: bool) -> Iterator[Chunk[Readings]]:
    times = chunk.samples["t"]
    if is_video:
        cuts = [chunk.start, *range(math.floor(chunk.start) + 1, math.ceil(chunk.end)), chunk.end]
        spans = list(pairwise(cuts))
    else:  # photos may be days apart
        spans = [(second, second + 1) for second in np.unique(np.floor([*times, *chunk.readings.t])).tolist()]
    limits = [-math.inf, *(start for start, _ in spans[1:]), math.inf]
    for (start, end), (first, last) in zip(spans, pairwise(limits), strict=False):
        samples = chunk.samples[(first <= times) & (times < last)]
        yield Chunk(start, end, False, chunk.readings.between(first, last), samples)


def series_of(recording: Recording, chunks: Iterable[Chunk[Readings]] = (), analysed_until: float = 0) -> list[Series]:
    """Unsaved, and with no place yet. What the chunks leave out is footage in which nothing was read."""
    info, settings = recording.media_info(), Source.objects.get(recordings=recording).flag_settings()
    meter, counting = CoverageMeter(info, settings), Counting(recording.current.names[:-2])
    is_video = recording.kind == MediaKind.VIDEO
    for part in (part for chunk in chunks for part in by_second(chunk, is_video)):
        tally = meter.update(part.readings, part.samples, part.end)
        if part.end > part.start:
            counting.add(part.start, part.end, tally, outside_zones(part.readings, info, settings.ignored_zones))
    length = max(recording.duration, analysed_until, 1)
    for t in range(math.ceil(length)) if is_video else recording.photo_times or [0]:
        counting.seconds[math.floor(t)][[FOOTAGE, VIDEO]] = min(length - t, 1) if is_video else 1
    return [
        Series(recording=recording, offset=first, length=len(run), analysed_until=analysed_until, seconds=packed(run))
        for first, run in counting.runs(counting.seconds)
    ]


def counted(recording: Recording) -> list[Series]:
    return series_of(recording, stored_chunks(recording), recording.current.analysed_until)


def count_again(claim: Claim, recording: Recording, **_: Any) -> None:
    series = counted(recording)
    with claim.writing():
        library.lock(recording)
        place(recording, series)


@transaction.atomic(savepoint=False)
def place(recording: Recording, new: list[Series] | None = None, **_: Any) -> None:
    """Put new series, or else those that it has, where the recording now is."""
    # Asked afresh, because a worker's copy does not know that it was moved or given another start.
    present = Recording.objects.get(pk=recording.pk)
    if not present.kind or present.sample:
        return
    began = present.started_at.timestamp() if present.started_at else None
    stored = Series.objects.filter(recording=present)
    old = list(stored.defer("seconds"))
    if new is None and not old:
        new = series_of(present)
    if new is None and any((each.source_id, each.start) != (present.source_id, start_of(each, began)) for each in old):
        new = list(stored.all())
    if new is not None:
        for each in new:
            each.pk, each.source_id, each.start = None, present.source_id, start_of(each, began)
            each.end = None if each.start is None else each.start + each.length
        stored.delete()
        rollups.renew(rollups.hours_of([*old, *Series.objects.bulk_create(new)]))
    place_alerts(present, began)


def start_of(series: Series, began: float | None) -> int | None:
    return None if began is None else math.floor(began) + series.offset


def place_alerts(recording: Recording, began: float | None) -> None:
    # Read first, so that a verdict which comes between the two queries is not taken back.
    placed = set(PlacedAlert.objects.filter(flag__recording=recording).values_list("flag", "source", "at", "status"))
    alerts = Flag.objects.shown().filter(recording=recording, alert=True).values_list("pk", "start", "status")
    wanted = set() if began is None else {(pk, recording.source_id, began + t, status) for pk, t, status in alerts}
    PlacedAlert.objects.filter(flag__in=[pk for pk, *_ in placed - wanted]).delete()
    rows = (PlacedAlert(flag_id=pk, source_id=source, at=at, status=now) for pk, source, at, now in wanted - placed)
    PlacedAlert.objects.bulk_create(rows, ignore_conflicts=True)


def vacate(instance: Series, origin: Any, **_: Any) -> None:
    """Whoever deletes series as such renews their hours, and a source's go with it."""
    if getattr(origin, "model", type(origin)) is Recording:
        rollups.renew(rollups.hours_of([instance]))
