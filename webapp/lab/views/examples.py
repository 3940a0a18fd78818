import uuid
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts import audit
from webapp.accounts.access import find, visible
from webapp.accounts.auditing import VIEWING, Act, Entries
from webapp.accounts.models import Action
from webapp.core.api.downloads import binary
from webapp.core.api.errors import Refusal
from webapp.core.api.fields import body, query
from webapp.core.storage import link_into_storage
from webapp.footage.sources.choosing import first_source
from webapp.lab import archives, removal
from webapp.lab.examples import examples_of
from webapp.lab.models import Example, Work
from webapp.lab.pictures import picture_of
from webapp.lab.serializers import examples as forms
from webapp.lab.serializers.figures import ScopeSerializer
from webapp.lab.views.base import STARTED, LabView, analysed_recording, scope_of, start
from webapp.review.results.serializers import AnonymousQuery
from webapp.review.results.views import JPEG, NO_STORE, picture_reply


def selected(request: Request, source: int | None = None, show: str = "all") -> QuerySet[Example]:
    rows = visible(request.user, examples_of(source))
    match show:
        case "all":
            return rows
        case "unlabelled":
            return rows.filter(label=None)
        case "disputed":
            return rows.filter(label__isnull=False).exclude(label=F("guess"))
    return rows.filter(label=show)


@extend_schema(parameters=[forms.ExampleFilterSerializer])
class ExampleList(LabView, generics.ListAPIView):
    """Examples, those that the default model is least certain of first."""

    serializer_class = forms.ExampleSerializer
    queryset = Example.objects.none()

    def get_queryset(self) -> QuerySet[Example]:
        wanted = query(self.request, forms.ExampleFilterSerializer)
        return selected(self.request, **wanted).defer("face").order_by("certainty", "pk")


class ExampleCounts(LabView):
    @extend_schema(parameters=[ScopeSerializer], responses=forms.ExampleCountsSerializer)
    def get(self, request: Request) -> Response:
        """How many examples each label has."""
        scope = query(request, ScopeSerializer)
        labels = dict(selected(request, **scope).values_list("label").annotate(Count("pk")))
        disputed = selected(request, **scope, show="disputed").count()
        return Response({"unlabelled": labels.pop(None, 0), "labels": labels, "disputed": disputed})


class ExamplePicture(LabView):
    audited = VIEWING

    @extend_schema(parameters=[AnonymousQuery], responses=binary(JPEG))
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The aligned crop that models read, enlarged."""
        example = find(request, Example.objects.all(), pk)
        audit.record(Action.VIEWED, example.recording or example.source)  # a grid of them is one viewing
        return picture_reply(picture_of(example, **query(request, AnonymousQuery)), NO_STORE)


class Labelling(LabView):
    audited = {"POST": Act(Action.RAN, "lab examples label")}

    @extend_schema(request=forms.LabellingSerializer, responses=forms.LabelledSerializer)
    def post(self, request: Request) -> Response:
        """Give examples a label."""
        form = body(request, forms.LabellingSerializer)
        return Response({"examples": selected(request).filter(pk__in=form["ids"]).update(label=form["label"])})


class ExampleDeletion(LabView):
    audited = {"POST": Act(Action.DELETED, "lab examples delete")}

    @extend_schema(request=forms.ExampleDeletionSerializer, responses=forms.ExampleLossSerializer)
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Delete examples, and retire the models that hold any of them."""
        form = body(request, forms.ExampleDeletionSerializer)
        rows = selected(request, form.get("source"), form["show"])
        rows = rows if form["ids"] is None else rows.filter(pk__in=form["ids"])
        loss = removal.loss_of(rows)
        self.is_dry_run = form["dry_run"]
        if not self.is_dry_run:
            removal.delete_examples(rows)
        return Response(asdict(loss))

    def entries(self, act: Act, subjects: list[audit.Subject], response: Any) -> Entries:
        if not self.is_dry_run:
            yield from super().entries(act, subjects, response)


class Imports(LabView):
    parser_classes = [MultiPartParser]
    audited = {"POST": Act(Action.RAN, "lab imports")}

    @extend_schema(request=forms.ImportSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Import photos or cut-out faces. A zip that unpacks past 2 GB, or outside its folder, is refused."""
        form = body(request, forms.ImportSerializer)
        source = scope_of(request, form.get("source") or first_source(request.user).pk)
        if form["file"].size > archives.MOST_BYTES:
            raise Refusal(413, "too_large", f"The zip is over the limit of {archives.MOST_BYTES // 10**9} GB.")
        path, folder = Path(form["file"].temporary_file_path()), f"lab/{uuid.uuid4()}"
        with archives.opened(path) as archive:
            archives.entries_of(archive)
        stored = {"folder": folder, "stored_as": link_into_storage(path, f"{folder}/faces.zip")}
        return start(request, Work.IMPORT, stored, source_id=source)


class Spans(LabView):
    audited = {"POST": Act(Action.RAN, "lab spans")}

    @extend_schema(request=forms.SpanSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Collect up to 300 readable faces from a recording: a span of one track, or a sample of all."""
        form: dict[str, Any] = body(request, forms.SpanSerializer)
        recording = analysed_recording(request, form.pop("recording"))
        return start(request, Work.COLLECTION, form, source_id=recording.source_id, recording=recording)


class Corrections(LabView):
    audited = {"POST": Act(Action.RAN, "lab corrections")}

    @extend_schema(request=ScopeSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Collect the faces whose labels reviewers have corrected since the last time."""
        return start(
            request, Work.COLLECTION, {}, source_id=scope_of(request, body(request, ScopeSerializer).get("source"))
        )
