"""What the site's timeline is drawn and played from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import Max, Min, Prefetch
from django.utils import timezone

from webapp.analysis.models import Flag, FlagStatus
from webapp.footage.recordings.models import Recording
from webapp.review.site import alerts, rollups
from webapp.review.site.counts import COLUMNS, FOOTAGE, MOODS
from webapp.review.site.finding import cameras_at, moment_at
from webapp.review.site.models import HOUR, Rollup, Series

WEEK = 7 * 24 * HOUR
MOST_RECORDINGS = 2000
LEAD_IN = 3  # seconds before an alert


def last_end(sources: Sequence[int]) -> int | None:
    """A camera with a wrong clock may have filmed the future, which counts only if there is nothing else."""
    hours = Rollup.objects.filter(source__in=sources).order_by("-start").values_list("start", flat=True)
    if (hour := hours.filter(start__lte=timezone.now().timestamp() + 24 * HOUR).first() or hours.first()) is None:
        return None
    end: int = Series.objects.filter(source__in=sources).overlapping(hour, hour + HOUR).aggregate(end=Max("end"))["end"]
    return end


def overview(sources: Sequence[int]) -> dict[str, Any]:
    undated = Series.objects.filter(source__in=sources, start=None).values("recording").distinct().count()
    if (end := last_end(sources)) is None:
        return {"undated": undated, "latest": None}
    week = Series.objects.filter(source__in=sources).overlapping(end - WEEK, end)
    start = max(week.aggregate(start=Min("start"))["start"], end - WEEK)
    alert = alerts.between(sources, start, end).order_by("-at").values_list("at", flat=True).first()
    at = alert - LEAD_IN if alert else week.overlapping(end - 1, end).aggregate(start=Max("start"))["start"]
    latest = {"start": moment_at(start), "end": moment_at(end), **cameras_at(sources, max(at, start))}
    return {"undated": undated, "latest": latest}


def alert_marks(counts: np.ndarray) -> list[dict[str, int]]:
    marked, names = np.flatnonzero(counts.any(axis=1)), ("bucket", *FlagStatus.values)
    return [dict(zip(names, row, strict=True)) for row in np.column_stack([marked, counts[marked]]).tolist()]


def buckets(sources: Sequence[int], start: float, end: float, step: int) -> dict[str, Any]:
    start, end = int(start // step) * step, -int(-end // step) * step
    raised, rows = alerts.by_step(sources, start, end, step), []
    filmed = set(
        Rollup.objects.filter(start__gt=start - HOUR, start__lt=end).values_list("source", flat=True).distinct()
    )
    for source in (source for source in sources if source in filmed or source in raised):
        counts = rollups.by_step(source, start, end, step)
        if not (counts[:, FOOTAGE].any() or source in raised):
            continue
        # Rounded up, since a few seconds of fear in an hour must not vanish.
        columns = dict(zip(COLUMNS, (np.ceil((counts / step).round(7) * 1000) / 1000).T.tolist(), strict=True))
        moods = {name: shown for name in MOODS if any(shown := columns.pop(name))}
        marks = alert_marks(raised[source]) if source in raised else []
        rows.append({"source": source, **columns, "expressions": moods, "alerts": marks})
    return {"start": moment_at(start), "step": step, "rows": rows}


def playlist(sources: Sequence[int], start: float, end: float) -> dict[str, Any]:
    filmed = Series.objects.filter(source__in=sources, recording__isnull=False)
    shown = Flag.objects.shown().filter(alert=True).defer("evidence")
    recordings = Recording.objects.filter(pk__in=filmed.overlapping(start, end).values("recording"))
    recordings = recordings.select_related("analysis").prefetch_related(Prefetch("flags", shown, "alerts"))
    later = (
        filmed.filter(source=source, start__gte=end).order_by("start").values_list("start").first()
        for source in sources
    )
    resumes = min(filter(None, later), default=None)
    return {
        "recordings": recordings.order_by("started_at", "pk")[:MOST_RECORDINGS],
        "next": resumes and moment_at(resumes[0]),
    }
