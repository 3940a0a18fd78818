"""Reading the audit log."""

from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from django.db.models import Q, QuerySet
from django.http.response import HttpResponseBase
from django.utils import timezone
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request

from emotions import spreadsheets
from webapp.accounts.access import ADMIN_ONLY
from webapp.accounts.auditing import AuditedView, exporting
from webapp.accounts.models import Action, Entry
from webapp.accounts.serializers import EntrySerializer
from webapp.core.api.downloads import binary, streamed
from webapp.core.api.fields import IdFilter
from webapp.core.api.spreadsheets import CSV, clock
from webapp.core.search import searchable

ROWS_AT_ONCE = 2000


class EntryFilter(filters.FilterSet):
    search = filters.CharFilter(method="by_words", max_length=255, help_text="Words that an entry must all contain.")
    action = filters.ChoiceFilter(choices=Action.choices)
    recording = IdFilter()
    recording.method = "by_recording"
    after = filters.DateFilter(method="by_day", help_text="On this day or later.")
    before = filters.DateFilter(method="by_day", help_text="On this day or earlier.")

    def by_words(self, rows: QuerySet, name: str, words: str) -> QuerySet:
        for word in searchable(words).split():
            actions = [action for action in Action.values if word in action]
            rows = rows.filter(Q(searchable_text__contains=word) | Q(action__in=actions))
        return rows

    def by_day(self, rows: QuerySet, name: str, day: date) -> QuerySet:
        """Compared as times, since no index serves a column's date. No entry is anywhere near these bounds."""
        day = min(max(day, date(1970, 1, 2)), date(9000, 1, 1))
        if name == "after":
            return rows.filter(at__gte=timezone.make_aware(datetime.combine(day, time.min)))
        return rows.filter(at__lte=timezone.make_aware(datetime.combine(day, time.max)))

    def by_recording(self, rows: QuerySet, name: str, recording: int) -> QuerySet:
        return rows.filter(kind="recording", subject_id=str(recording))


class AuditLog(AuditedView, generics.GenericAPIView):
    queryset = Entry.objects.order_by("-id")
    serializer_class = EntrySerializer
    filterset_class = EntryFilter
    roles = ADMIN_ONLY


class EntryList(AuditLog, generics.ListAPIView):
    """Who viewed, exported, judged, changed or deleted what, newest first. A finished entry never changes."""


class EntryTable(AuditLog):
    pagination_class = None
    audited = exporting("audit.csv")

    @extend_schema(responses=binary("text/csv"), filters=True)
    def get(self, request: Request) -> HttpResponseBase:
        """The same entries as a table."""
        return streamed(request, table_of(self.filter_queryset(self.get_queryset())), CSV, "audit log.csv")


def table_of(entries: QuerySet[Entry]) -> Iterator[bytes]:
    columns = EntrySerializer.Meta.fields
    yield spreadsheets.heading(columns)
    left: Any = entries
    while rows := list(left.values_list(*columns)[:ROWS_AT_ONCE]):
        yield spreadsheets.lines((pk, clock(at), *rest) for pk, at, *rest in rows)
        left = entries.filter(pk__lt=rows[-1][0])
