"""From what a person types to a moment with footage."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db.models import Min
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from webapp.analysis.models import FlagStatus
from webapp.footage.recordings.models import PLAUSIBLE_YEARS
from webapp.review.site import alerts
from webapp.review.site.models import HOUR, MINUTE, Rollup, Series

TYPED = re.compile(
    r"(?:(?P<day>.*?)(?:,? at |[ ,t]+))??"
    r"(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?)? ?(?P<half>[ap]m)?"
)
DAY_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
DAYS_AGO = {"today": 0, "yesterday": 1}
HOW = "Type a time such as 21:40, or a day and a time such as 2026-03-01 21:40, 1 March 21:40 or yesterday 21:40."


def day_in(text: str, near: date) -> date | None:
    """Without a year, it is the nearest such day."""
    if text in DAYS_AGO:
        return timezone.localdate() - timedelta(days=DAYS_AGO[text])
    found = []
    for year in ("", *(f" {near.year + step}" for step in (-1, 0, 1))):
        for form in DAY_FORMS:
            with suppress(ValueError):
                found.append(datetime.strptime(text.replace(",", "") + year, form).date())
    return min((day for day in found if day.year in PLAUSIBLE_YEARS), key=lambda day: abs(day - near), default=None)


def understood(text: str, near: date) -> tuple[date | None, time, int]:
    """The day if one is named, the time of day, and for how many seconds the words hold."""
    text = " ".join(text.lower().split())
    if day := day_in(text, near):
        return day, time(), 24 * HOUR
    if (typed := TYPED.fullmatch(text)) and (not typed["day"] or (day := day_in(typed["day"], near))):
        hour, minute, second = (int(typed[name] or 0) for name in ("hour", "minute", "second"))
        if typed["half"] and hour <= 12:
            hour = hour % 12 + 12 * (typed["half"] == "pm")
        with suppress(ValueError):
            return day, time(hour, minute, second), 1 if typed["second"] else MINUTE
    raise ValidationError({"time": HOW})


def readings_of_clock(day: date, clock: time) -> Iterator[float]:
    """A clock shows a time twice on the day that it is put back, and never on the day that it skips it."""
    wall = datetime.combine(day, clock, timezone.get_current_timezone())
    for t in {wall.replace(fold=fold).timestamp() for fold in (0, 1)}:
        if moment_at(t).time() == clock:
            yield t


def moment_at(t: float) -> datetime:
    return timezone.localtime(datetime.fromtimestamp(t, UTC))


def find(sources: Sequence[int], text: str, near: datetime) -> dict[str, Any]:
    today = timezone.localdate(near)
    named, clock, length = understood(text, today)
    if named:
        days = {named}
    else:
        hours = Rollup.objects.filter(source__in=sources).values_list("start", flat=True).distinct()
        days = {today, *(moment_at(hour + edge).date() for hour in hours for edge in (0, HOUR - 1))}
    ranked = sorted(
        (abs(day - today), abs(t - near.timestamp()), t) for day in days for t in readings_of_clock(day, clock)
    )
    if not ranked:
        raise ValidationError({"time": f"The clocks skipped {clock:%H:%M} on that day."})
    for *_, t in ranked:
        during = Series.objects.filter(source__in=sources).overlapping(t, t + length)
        if (first := during.aggregate(first=Min("start"))["first"]) is not None:
            return {**cameras_at(sources, max(t, first)), "has_footage": True}
    return {**cameras_at(sources, ranked[0][-1]), "has_footage": False}


def cameras_at(sources: Sequence[int], t: float) -> dict[str, Any]:
    """Those with video in the minute from `t`, and first those with an alert."""
    filmed = Series.objects.filter(source__in=sources, recording__isnull=False).overlapping(t, t + MINUTE)
    raised = alerts.between(sources, t - alerts.TOGETHER_SECONDS, t + MINUTE).exclude(flag__status=FlagStatus.DISMISSED)
    alerting = set(raised.values_list("source", flat=True))
    present = set(filmed.values_list("source", flat=True))
    return {"at": moment_at(t), "sources": sorted(present, key=lambda source: (source not in alerting, source))}
