"""The counts that live cameras leave behind."""

from datetime import timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from webapp.core.jobs.claims import Claim
from webapp.footage.sources.models import Source
from webapp.review.site import rollups
from webapp.review.site.counts import packed, unpacked
from webapp.review.site.models import HOUR, Series


def extend(source: int, start: int, counts: np.ndarray) -> None:
    """In a transaction. Seconds that follow on from others of the same hour join their row."""
    if not Source.objects.filter(pk=source).exists():
        return
    live = Series.objects.filter(source=source, recording=None)
    series = live.filter(start__gte=start // HOUR * HOUR, start__lt=start, end=start).first()
    if series:
        counts = np.concatenate([unpacked([series.seconds]), counts])
    series = series or Series(source_id=source, start=start)
    series.length, series.end, series.seconds = len(counts), series.start + len(counts), packed(counts)  # type: ignore[operator]
    series.save()
    rollups.renew(rollups.hours_of([series]))


def forget(claim: Claim, source: int, days: int, **_: Any) -> None:
    limit = (timezone.now() - timedelta(days=days)).timestamp()
    expired = Series.objects.filter(source=source, recording=None, start__lt=limit, end__lte=limit)
    for series in claim.through(expired.defer("seconds")):
        with claim.writing():
            series.delete()
            rollups.renew(rollups.hours_of([series]))
