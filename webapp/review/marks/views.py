from django.db import transaction
from django.db.models import QuerySet, RestrictedError
from django.db.models.functions import Coalesce
from django.http import Http404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import has_role, visible
from webapp.accounts.auditing import ADDING, Act, AuditedView
from webapp.accounts.models import Action, Role
from webapp.core.api.errors import conflict
from webapp.core.api.fields import body, query
from webapp.footage import announce, library
from webapp.footage.recordings.lookups import recording_for
from webapp.review.marks.models import Mark
from webapp.review.marks.serializers import MarkQuery, MarkSerializer, NewMarkSerializer
from webapp.review.marks.spans import clock_after, marks_on

LOOKUPS = {"source": "source", "after": "last__gte", "before": "first__lte"}


class Marks(AuditedView, generics.GenericAPIView):
    serializer_class = MarkSerializer

    def get_queryset(self) -> QuerySet[Mark]:
        marks = Mark.objects.select_related("recording", "source").defer("recording__photo_times")
        return visible(self.request.user, marks.order_by("-id"))


@extend_schema_view(get=extend_schema(parameters=[MarkQuery]))
class MarkList(Marks, generics.ListAPIView):
    """Spans that people have marked, the newest first."""

    audited = ADDING

    def filter_queryset(self, marks: QuerySet) -> QuerySet:
        asked = query(self.request, MarkQuery)
        if "recording" in asked:
            marks &= marks_on(recording_for(self.request, asked.pop("recording")))
        marks = marks.alias(
            first=Coalesce("clock_start", clock_after("recording__started_at", "start")),
            last=Coalesce("clock_end", clock_after("recording__started_at", "end")),
        )
        return marks.filter(**{LOOKUPS[name]: value for name, value in asked.items()})

    @extend_schema(request=NewMarkSerializer, responses={201: MarkSerializer})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Mark a span of a recording, or of a source's clock."""
        form = body(request, NewMarkSerializer)
        if "recording" in form and not library.lock(form["recording"]):
            raise Http404
        mark = Mark.objects.create(**form, by=str(request.user))
        announce.source_changed(mark.source_id)
        return Response(MarkSerializer(mark).data, 201)


class MarkDetail(Marks, generics.RetrieveDestroyAPIView):
    """A mark. Its author or an administrator can delete it."""

    audited = {"DELETE": Act(Action.DELETED)}

    @transaction.atomic
    def perform_destroy(self, mark: Mark) -> None:
        if mark.by != str(self.request.user) and not has_role(self.request.user, Role.ADMIN):
            raise PermissionDenied(f"Only {mark.by} or an administrator can delete this mark.")
        try:
            mark.delete()
        except RestrictedError:
            raise conflict("This mark is part of an incident; take it out of that first.") from None
        announce.source_changed(mark.source_id)
