"""Counts and alerts by the hours and days of the site's clock."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from emotions import spreadsheets
from emotions.expressions import NEGATIVE
from webapp.analysis.models import FlagStatus
from webapp.footage.sources.models import Source
from webapp.review.site import alerts, rollups
from webapp.review.site.counts import COLUMNS
from webapp.review.site.finding import moment_at
from webapp.review.site.models import QUARTER

NAMES = (*COLUMNS, *FlagStatus.values)
PERIODS: dict[str, Callable[[datetime], str]] = {
    "hour_of_day": lambda moment: f"{moment:%H}:00",
    "day": lambda moment: moment.date().isoformat(),
    "hour": lambda moment: moment.replace(minute=0).isoformat(),  # its offset tells a repeated hour from the first
}


def share(part: float, whole: float) -> float | None:
    return round(min(part / whole, 1), 4) if whole else None


def figures(sums: np.ndarray) -> dict[str, Any]:
    total = dict(zip(NAMES, sums.tolist(), strict=True))
    confirmed, dismissed = int(total["confirmed"]), int(total["dismissed"])
    return {
        "footage_seconds": round(total["footage"], 1),
        "coverage_faces": share(total["with_face"], total["footage"]),
        "coverage_group": share(total["with_group"], total["footage"]),
        "mean_faces": round(total["faces"] / total["footage"], 2) if total["footage"] else None,
        "negative_share": share(sum(total[name] for name in NEGATIVE), total["faces"]),
        "alerts": int(total["open"]) + confirmed + dismissed,
        "confirmed": confirmed,
        "dismissed": dismissed,
        "confirmed_share": share(confirmed, confirmed + dismissed),
    }


class Trends:
    def __init__(self, after: date, before: date, by: str) -> None:
        self.after, self.before = after, before
        midnights = (timezone.make_aware(datetime.combine(day, time())) for day in (after, before + timedelta(days=1)))
        self._start, self._end = (int(midnight.timestamp()) // QUARTER * QUARTER for midnight in midnights)
        periods = [PERIODS[by](moment_at(t)) for t in range(self._start, self._end, QUARTER)]
        self.periods = sorted(set(periods)) if by == "hour_of_day" else list(dict.fromkeys(periods))
        places = {period: place for place, period in enumerate(self.periods)}
        self._place_of_quarter = np.array([places[period] for period in periods], int)

    def sums(self, sources: Sequence[int]) -> Iterator[np.ndarray]:
        """For each source, a row for each period, with a column for each of NAMES."""
        span = self._start, self._end, QUARTER
        raised = alerts.by_step(sources, *span)
        for source in sources:
            sums = np.zeros((len(self.periods), len(NAMES)))
            np.add.at(sums[:, : len(COLUMNS)], self._place_of_quarter, rollups.by_step(source, *span))
            np.add.at(sums[:, len(COLUMNS) :], self._place_of_quarter, raised.get(source, 0))
            yield sums

    def table(self, sources: Sequence[int]) -> dict[str, Any]:
        rows, whole = [], np.zeros((len(self.periods), len(NAMES)))
        for source, sums in zip(sources, self.sums(sources), strict=True):
            whole += sums
            rows.append({"source": source, **row_of(sums)})
        return {
            "after": self.after,
            "before": self.before,
            "periods": self.periods,
            "rows": rows,
            "site": row_of(whole),
        }

    def csv(self, sources: Sequence[Source]) -> Iterator[bytes]:
        """Periods with neither footage nor alerts are left out."""
        yield spreadsheets.heading(["source", "source_name", "period", *figures(np.zeros(len(NAMES)))])
        for source, rows in zip(sources, self.sums([source.pk for source in sources]), strict=True):
            yield spreadsheets.lines(
                [source.pk, source.name, self.periods[place], *figures(rows[place]).values()]
                for place in np.flatnonzero(rows.any(axis=1)).tolist()
            )


def row_of(sums: np.ndarray) -> dict[str, Any]:
    return {"cells": list(map(figures, sums)), "total": figures(sums.sum(axis=0))}
