"""The alerts and marks that lie close in time to an incident's."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from webapp.accounts.access import visible
from webapp.analysis.models import Flag, FlagStatus
from webapp.incidents.models import Incident, Part
from webapp.review.clips.clip import LONGEST_SECONDS
from webapp.review.marks.models import Mark
from webapp.review.marks.spans import clock_after, recordings_during
from webapp.review.serializers import described_flags

NEAR = timedelta(minutes=5)
MOST_SUGGESTED, MOST_SPANS = 12, 20


def spans_around(story: list[Part]) -> list[tuple[datetime, datetime]]:
    spans: list[tuple[datetime, datetime]] = []
    for part in story:
        if part.started_at and part.ended_at:
            start, end = part.started_at - NEAR, part.ended_at + NEAR
            if spans and start <= spans[-1][1]:
                start, end = spans[-1][0], max(end, spans.pop()[1])
            spans.append((start, end))
    return spans[:MOST_SPANS]


def seconds_from(story: list[Part], row: Flag | Mark) -> float:
    def apart(part: Part) -> float:
        if part.started_at and row.started_at:
            return abs(part.started_at.timestamp() - row.started_at.timestamp())
        return abs(part.start - (row.start or 0)) if part.recording_id == row.recording_id else float("inf")

    return min(map(apart, story))


def near(incident: Incident, actor: Any) -> dict[str, list]:
    """The nearest first. Where the clock is not known, only the same recording can be searched."""
    story, in_footage, on_clock = incident.story, Q(pk__in=[]), Q(pk__in=[])
    for start, end in spans_around(story):
        # In this order, so that only their rows have their clock worked out.
        in_footage |= Q(recording__in=recordings_during(start, end).values("pk")) & Q(clock__range=(start, end))
        on_clock |= Q(clock_start__range=(start - timedelta(seconds=LONGEST_SECONDS), end), clock_end__gte=start)
    for part in [part for part in story if not part.started_at][:MOST_SPANS]:
        margin = NEAR.total_seconds()
        in_footage |= Q(recording=part.recording_id, start__range=(part.start - margin, part.end + margin))

    clock = clock_after("recording__started_at", "start")
    flags = described_flags().filter(alert=True).exclude(status=FlagStatus.DISMISSED).alias(clock=clock)
    marks = Mark.objects.select_related("recording", "source").alias(clock=clock)
    found: dict[str, QuerySet] = {
        "flags": flags.filter(in_footage).exclude(pk__in=[part.flag_id for part in story if part.flag_id]),
        "marks": marks.filter(in_footage | on_clock).exclude(pk__in=[part.mark_id for part in story if part.mark_id]),
    }
    return {
        kind: sorted(visible(actor, rows)[:500], key=lambda row: seconds_from(story, row))[:MOST_SUGGESTED]
        for kind, rows in found.items()
    }
