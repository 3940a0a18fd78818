"""Between a recording's seconds and its source's clock."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import DateTimeField, DurationField, ExpressionWrapper, F, IntegerField, Q, QuerySet, Value
from django.db.models.functions import Cast

from webapp.footage.recordings.models import Recording
from webapp.review.clips.clip import length_of
from webapp.review.clock import ending_after
from webapp.review.marks.models import Mark


def clock_after(started_at: str, seconds: str) -> ExpressionWrapper:
    """The time that lies one column's seconds after another's."""
    milliseconds = Cast(F(seconds) * 1000, IntegerField())  # SQLite adds only whole numbers to a time
    elapsed = ExpressionWrapper(Value(timedelta(milliseconds=1)) * milliseconds, DurationField())
    return ExpressionWrapper(F(started_at) + elapsed, DateTimeField())


def recordings_during(start: datetime, end: datetime) -> QuerySet[Recording]:
    return ending_after(Recording.objects.filter(started_at__lte=end), start)


def recordings_under(mark: Mark) -> list[Recording]:
    if mark.recording:
        return [mark.recording]
    assert mark.clock_start and mark.clock_end
    found = recordings_during(mark.clock_start, mark.clock_end).filter(source=mark.source_id, kind__isnull=False)
    return list(found.select_related("analysis").order_by("started_at", "pk"))


def marks_on(recording: Recording) -> QuerySet[Mark]:
    """Its own, and those on its source's clock that it has footage of."""
    wanted = Q(recording=recording)
    if recording.started_at:
        ended_at = recording.clock_at(length_of(recording))
        wanted |= Q(source=recording.source_id, clock_start__lte=ended_at, clock_end__gte=recording.started_at)
    return Mark.objects.filter(wanted).select_related("recording", "source")


def span_in(mark: Mark, recording: Recording) -> tuple[float, float]:
    if mark.recording_id:
        return mark.start or 0, mark.end or 0
    assert mark.clock_start and mark.clock_end and recording.started_at
    start, end = ((moment - recording.started_at).total_seconds() for moment in (mark.clock_start, mark.clock_end))
    return max(start, 0), min(end, length_of(recording))


def follow_recording(recording: Recording, **_: Any) -> None:
    Mark.objects.filter(recording=recording).update(source=recording.source)
