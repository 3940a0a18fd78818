"""The site's alerts by the clock, and which of them belong together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import F, Q, QuerySet

from webapp.analysis.models import Flag, FlagStatus
from webapp.review.site.models import PlacedAlert

TOGETHER_SECONDS = 30
LONGEST_CLUSTER = 120  # seconds; else a busy site's alerts would all be one
MOST_LISTED = 200


def between(sources: Sequence[int], start: float, end: float) -> QuerySet[PlacedAlert]:
    shown = Q(flag__current=True) | Q(flag__verdict__isnull=False) | Q(flag__commented=True)
    return PlacedAlert.objects.filter(shown, source__in=sources, at__gte=start, at__lt=end)


def by_step(sources: Sequence[int], start: int, end: int, step: int) -> dict[int, np.ndarray]:
    """For each source that has any, a row for each step, with a column for each FlagStatus."""
    counts: dict[int, np.ndarray] = {}
    columns = {status: column for column, status in enumerate(FlagStatus.values)}
    for source, at, status in between(sources, start, end).values_list("source", "at", "flag__status"):
        if source not in counts:
            counts[source] = np.zeros(((end - start) // step, len(columns)), int)
        counts[source][int((at - start) // step), columns[status]] += 1
    return counts


def clustered(times: Sequence[float]) -> list[range]:
    """The places of the times, which rise, that follow closely on each other."""
    firsts: list[int] = []
    for place, t in enumerate(times):
        if not firsts or t - times[place - 1] > TOGETHER_SECONDS or t - times[firsts[-1]] > LONGEST_CLUSTER:
            firsts.append(place)
    return list(map(range, firsts, [*firsts[1:], len(times)]))


def listed(sources: Sequence[int], start: float, end: float) -> dict[str, Any]:
    placed = between(sources, start, end)
    latest = list(placed.order_by("-at").values_list("flag", flat=True)[:MOST_LISTED])
    rows = Flag.objects.filter(pk__in=latest).defer("evidence")
    flags: list[Any] = list(rows.annotate(at=F("placed__at"), source=F("placed__source")).order_by("at", "pk"))
    clusters = [flags[places.start : places.stop] for places in clustered([flag.at for flag in flags])]
    return {"count": placed.count(), "clusters": [{"alerts": alerts} for alerts in reversed(clusters)]}
