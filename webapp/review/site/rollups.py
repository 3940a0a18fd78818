"""Summing series into hours, and reading any span from whichever is coarsest."""

from collections.abc import Iterable

import numpy as np

from webapp.review.site.counts import COLUMNS, packed, summed, unpacked
from webapp.review.site.models import HOUR, MINUTE, QUARTER, Rollup, Series


def by_second(source: int, start: int, end: int) -> np.ndarray:
    """Where series overlap, as a live camera and the recording that it kept do, the highest count stands."""
    counts = np.zeros((end - start, len(COLUMNS)))
    for first, stored in Series.objects.filter(source=source).overlapping(start, end).values_list("start", "seconds"):
        seconds = unpacked([stored])[max(start - first, 0) : end - first]
        place = counts[max(first - start, 0) :][: len(seconds)]
        np.maximum(place, seconds, out=place)
    return counts


def by_step(source: int, start: int, end: int, step: int) -> np.ndarray:
    """One row for each `step` seconds. `start` and `end` are multiples of it."""
    if step % MINUTE:
        return summed(by_second(source, start, end), step)
    column, unit = ("minutes", MINUTE) if step % QUARTER else ("quarters", QUARTER)
    first, hours = start // HOUR, -(-end // HOUR) - start // HOUR
    counts = np.zeros((hours, HOUR // unit, len(COLUMNS)))
    if rows := list(
        Rollup.objects.filter(source=source, start__range=(first * HOUR, end - 1)).values_list("start", column)
    ):
        starts, stored = zip(*rows, strict=True)
        counts[np.array(starts) // HOUR - first] = unpacked(stored, unit == MINUTE).reshape(-1, *counts.shape[1:])
    return summed(counts.reshape(-1, len(COLUMNS))[start % HOUR // unit :][: (end - start) // unit], step // unit)


def hours_of(series: Iterable[Series]) -> set[tuple[int, int]]:
    """The source and the start of each hour that they reach into."""
    return {
        (each.source_id, hour)
        for each in series
        if each.start is not None
        for hour in range(each.start // HOUR * HOUR, each.start + each.length, HOUR)
    }


def renew(hours: set[tuple[int, int]]) -> None:
    """In the transaction that changed their series."""
    for source, start in sorted(hours):
        # Writing the row first locks it, so that of two writers the second sees the series of both.
        Rollup.objects.bulk_create(
            [Rollup(source_id=source, start=start)],
            update_conflicts=True,
            unique_fields=["source", "start"],
            update_fields=["quarters"],
        )
        row, seconds = Rollup.objects.filter(source=source, start=start), by_second(source, start, start + HOUR)
        if seconds.any():
            row.update(quarters=packed(summed(seconds, QUARTER), False), minutes=packed(summed(seconds, MINUTE)))
        else:
            row.delete()
