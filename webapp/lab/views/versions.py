from pathlib import Path
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from emotions.classifiers.files import MOST_BYTES
from emotions.errors import InputError
from webapp.accounts.access import find, visible
from webapp.accounts.auditing import ADDING, Act, exporting
from webapp.accounts.models import Action
from webapp.analysis import assignments
from webapp.analysis.models import ModelVersion
from webapp.core.api.downloads import attachment, binary, stored_file
from webapp.core.api.errors import Refusal, conflict
from webapp.core.api.fields import body, query
from webapp.footage.sources.models import Source
from webapp.lab import removal, versions
from webapp.lab.models import Example
from webapp.lab.serializers import versions as forms
from webapp.lab.views.base import LabView, scope_of
from webapp.review.results.serializers import AnonymousQuery

MODEL_FILE = "application/octet-stream"
HISTORY_SHOWN = 20


def with_users(request: Request, found: list[ModelVersion]) -> list[ModelVersion]:
    sources = visible(request.user, Source.objects.all())
    uses = list(assignments.in_force().filter(source__in=sources, model__in=found).values_list("model", "source"))
    for version in found:
        vars(version)["used_by"] = sorted(source for model, source in uses if model == version.pk)
    return found


def reply_with(request: Request, version: ModelVersion, status: int = 200) -> Response:
    return Response(forms.ModelVersionSerializer(with_users(request, [version])[0]).data, status)


def version_for(request: Request, pk: int) -> ModelVersion:
    return find(request, ModelVersion.objects.saved(), pk)


class ModelList(LabView, generics.ListAPIView):
    """Saved models, newest first."""

    serializer_class = forms.ModelVersionSerializer
    audited = ADDING

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return visible(self.request.user, ModelVersion.objects.saved().order_by("-pk"))

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return with_users(self.request, list(super().paginate_queryset(queryset) or []))

    @extend_schema(request=forms.TrainedModelSerializer, responses={201: forms.ModelVersionSerializer})
    def post(self, request: Request) -> Response:
        """Save a model that a comparison trained."""
        form = body(request, forms.TrainedModelSerializer)
        draft = find(request, ModelVersion.objects.filter(version=None), form["draft"])
        return reply_with(request, versions.save_draft(draft, form["name"], str(request.user)), 201)


class ModelImport(LabView):
    parser_classes = [MultiPartParser]
    audited = ADDING

    @extend_schema(request=forms.ModelFileSerializer, responses={201: forms.ModelVersionSerializer})
    def post(self, request: Request) -> Response:
        """Import a model file, as exported here or made by `mien train`. Loading one runs no code from it."""
        form = body(request, forms.ModelFileSerializer)
        if form["file"].size > MOST_BYTES:
            raise Refusal(
                413,
                "too_large",
                f"This is too large for a Mien model file, which has at most {MOST_BYTES // 2**20} MB.",
            )
        path, source = Path(form["file"].temporary_file_path()), scope_of(request, form.get("source"))
        try:
            return reply_with(request, versions.import_file(path, form.get("name"), source, str(request.user)), 201)
        except InputError as error:
            raise InputError(str(error).replace(path.name, "This file")) from error


class ModelDetail(LabView):
    audited = {"DELETE": Act(Action.DELETED)}

    @extend_schema(responses=forms.ModelVersionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A saved model, with its card."""
        return reply_with(request, version_for(request, pk))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Retire a model that no source uses. Its file is deleted, and its card stays."""
        version = version_for(request, pk)
        if assignments.in_force().filter(model=version).exists():
            raise conflict(f"{version} is in use; assign another model to its sources first.")
        removal.retire(version)
        return Response(status=204)


class ModelFile(LabView):
    audited = exporting("model.mien")

    @extend_schema(parameters=[AnonymousQuery], responses=binary(MODEL_FILE))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The model as a file, for another installation or for `mien analyze --model`."""
        version = version_for(request, pk)
        if version.retired_at:
            raise conflict(f"{version} is retired, and its file is deleted.")
        if query(request, AnonymousQuery)["anonymous"] and version.holds_examples:
            raise conflict(
                "This model contains data of individual faces, so it cannot be exported in the anonymous view."
            )
        return stored_file(request, version.stored_as, MODEL_FILE, attachment(f"{version}.mien"))


def difference_for(request: Request, source: Source, model: int | None) -> dict[str, Any]:
    from webapp.lab.difference import difference

    proposed = None if model is None else version_for(request, model)
    return difference(source.pk, proposed, visible(request.user, Example.objects.all()))


class Difference(LabView):
    @extend_schema(parameters=[forms.ProposalSerializer], responses=forms.DifferenceSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A model beside the source's present one, on up to 1,000 held-out faces."""
        source = find(request, Source.objects.all(), pk)
        return Response(difference_for(request, source, **query(request, forms.ProposalSerializer)))


class SourceModel(LabView):
    audited = {"PUT": Act(Action.CHANGED, "sources model"), "DELETE": Act(Action.CHANGED, "sources model removed")}

    @extend_schema(responses=forms.SourceModelSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The model that new analyses of a source use."""
        history = list(assignments.history(find(request, Source.objects.all(), pk).pk)[:HISTORY_SHOWN])
        version = history[0].model if history else None
        present = {"model": version and version.pk, "title": str(version or "Default"), "history": history}
        return Response(forms.SourceModelSerializer(present).data)

    @extend_schema(request=forms.NewAssignmentSerializer, responses=forms.SourceModelSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Assign a model. One that is worse, or cannot be measured, is refused with the difference until confirmed."""
        source, form = find(request, Source.objects.all(), pk), body(request, forms.NewAssignmentSerializer)
        if not form["confirmed"] and (change := difference_for(request, source, form["model"]))["needs_confirming"]:
            raise Refusal(409, "needs_confirming", f"{change['sentence']} To assign it anyway, send `confirmed`.")
        assignments.assign(source.pk, form["model"] and version_for(request, form["model"]), str(request.user))
        return self.get(request, pk)

    @extend_schema(responses={200: forms.SourceModelSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Go back to the model that the source had before."""
        assignments.go_back(find(request, Source.objects.all(), pk).pk)
        return self.get(request, pk)
