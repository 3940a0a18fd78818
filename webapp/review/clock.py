"""Spans on the cameras' clock, as `after` and `before` give them."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import DurationField, ExpressionWrapper, F, Max, Q, QuerySet, Value
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django_filters import Filter
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from webapp.footage.recordings.models import Recording

# No footage lies beyond these, and sums with the calendar's very ends overflow.
EARLIEST, LATEST = datetime(1800, 1, 1, tzinfo=UTC), datetime(2300, 1, 1, tzinfo=UTC)
FORMS = "A date, or a date and time; with no offset, in the server's time zone."


class Bound(forms.DateField):
    """One end of a span. It takes in the whole of a day, and both passes of an hour that the clock repeats."""

    default_error_messages = {"invalid": "Datetime has wrong format."}

    def __init__(self, *, is_end: bool, **options: Any) -> None:
        super().__init__(**options)
        self.is_end = is_end

    def to_python(self, text: Any) -> datetime | None:
        moment = None
        try:
            if not (day := super().to_python(text)):
                return None
            moment = datetime.combine(day, time.max if self.is_end else time.min)
        except forms.ValidationError:
            with suppress(ValueError):
                moment = parse_datetime(text.strip()) if ":" in text else None
            if not moment:
                raise
        if timezone.is_naive(moment):
            moment = timezone.make_aware(moment.replace(fold=int(self.is_end)))
        return min(max(moment, EARLIEST), LATEST).astimezone(UTC)


@extend_schema_field(str)
class BoundFilter(Filter):
    field_class = Bound


class BoundField(serializers.CharField):
    def __init__(self, *, is_end: bool, **options: Any) -> None:
        super().__init__(help_text=FORMS, **options)
        self.bound = Bound(is_end=is_end)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return self.bound.clean(super().run_validation(data))


def ending_after(recordings: QuerySet[Recording], moment: datetime) -> QuerySet[Recording]:
    """Those with footage at this moment or later. Knowing the longest spares nearly all rows the arithmetic."""
    longest = timedelta(seconds=Recording.objects.aggregate(seconds=Max("duration"))["seconds"] or 0)
    timed = recordings.alias(
        length=ExpressionWrapper(F("duration") * timedelta(seconds=1), DurationField()),
        head_start=ExpressionWrapper(Value(moment) - F("started_at"), DurationField()),
    )
    return timed.filter(started_at__gte=moment - longest).filter(
        Q(started_at__gte=moment) | Q(length__gt=F("head_start"))
    )
