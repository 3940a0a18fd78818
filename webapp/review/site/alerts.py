"""The site's alerts by the clock, and which of them belong together."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Floor

from webapp.analysis.models import Flag, FlagStatus
from webapp.review.site.models import PlacedAlert

TOGETHER_SECONDS = 30
LONGEST_CLUSTER = 120  # seconds; else a busy site's alerts would all be one
MOST_LISTED = 200


def between(sources: Sequence[int], start: float, end: float) -> QuerySet[PlacedAlert]:
    return PlacedAlert.objects.filter(source__in=sources, at__gte=start, at__lt=end)


def by_step(sources: Sequence[int], start: int, end: int, step: int) -> dict[int, np.ndarray]:
    """For each source that has any, a row for each step, with a column for each FlagStatus."""
    if not sources:
        return {}
    steps = between(sources, start, end).values_list("source", Floor((F("at") - start) / step))
    by_status = {status: Count("at", filter=Q(status=status)) for status in FlagStatus.values}
    with connection.cursor() as cursor:  # Django would convert each cell in Python, which takes as long as the query
        cursor.execute(*steps.annotate(**by_status).order_by().query.sql_with_params())
        rows = np.array(cursor.fetchall(), int).reshape(-1, 2 + len(by_status))
    found, places = np.unique(rows[:, 0], return_inverse=True)
    counts = np.zeros((len(found), (end - start) // step, len(by_status)), np.int32)
    counts[places, rows[:, 1]] = rows[:, 2:]
    return dict(zip(found.tolist(), counts, strict=True))


def clustered(times: Sequence[float]) -> list[range]:
    """The places of the times, which rise, that follow closely on each other."""
    firsts: list[int] = []
    for place, t in enumerate(times):
        if not firsts or t - times[place - 1] > TOGETHER_SECONDS or t - times[firsts[-1]] > LONGEST_CLUSTER:
            firsts.append(place)
    return list(starmap(range, pairwise([*firsts, len(times)])))


def listed(sources: Sequence[int], start: float, end: float) -> dict[str, Any]:
    placed = between(sources, start, end)
    latest = list(placed.order_by("-at").values_list("flag", flat=True)[:MOST_LISTED])
    rows = Flag.objects.filter(pk__in=latest).defer("evidence")
    flags: list[Any] = list(rows.annotate(at=F("placed__at"), source=F("placed__source")).order_by("at", "pk"))
    clusters = [flags[places.start : places.stop] for places in clustered([flag.at for flag in flags])]
    return {"count": placed.count(), "clusters": [{"alerts": alerts} for alerts in reversed(clusters)]}
