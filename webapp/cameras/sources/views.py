from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_filters.rest_framework import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.access import find, visible
from webapp.accounts.auditing import ADDING, EDITING, AuditedView
from webapp.accounts.models import Role
from webapp.analysis import previewing, scheduling
from webapp.cameras import cameras, folders
from webapp.cameras.sources.coverage import SourceCoverageSerializer, outlook
from webapp.cameras.sources.serializers import EffectSerializer, SourceSerializer
from webapp.core.api.errors import conflict
from webapp.footage import announce
from webapp.footage.sources.groups import GroupFilter
from webapp.footage.sources.models import Source
from webapp.footage.uploads import receiving
from webapp.footage.uploads.models import Upload


class SourceFilter(FilterSet):
    group = GroupFilter("group")
    external_id = CharFilter()


class Sources(AuditedView, generics.GenericAPIView):
    serializer_class = SourceSerializer
    roles = {"POST": Role.ADMIN, "DELETE": Role.ADMIN, "PATCH": Role.ANALYST}

    def get_queryset(self) -> QuerySet[Source]:
        sources = Source.objects.select_related("camera", "folder")
        return visible(self.request.user, sources.order_by("pk"))


class SourceList(Sources, generics.ListCreateAPIView):
    """Cameras and places."""

    filterset_class = SourceFilter
    audited = ADDING

    @transaction.atomic
    def perform_create(self, serializer: Any) -> None:
        source = serializer.save()
        announce.source_changed(source.pk)
        serializer.instance = self.get_queryset().get(pk=source.pk)


class SourceDetail(Sources, generics.RetrieveUpdateDestroyAPIView):
    """A source. New settings are applied to its stored readings, with no second pass over the video."""

    http_method_names = ["get", "patch", "delete"]
    audited = EDITING

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        source = serializer.instance = Source.objects.select_for_update().get(pk=serializer.instance.pk)
        before = source.flag_settings()
        if serializer.save().flag_settings() != before:
            scheduling.flag_again(source.recordings.all())
        announce.source_changed(source.pk)
        serializer.instance = self.get_queryset().get(pk=source.pk)

    @transaction.atomic
    def perform_destroy(self, source: Source) -> None:
        if source.recordings.exists():
            raise conflict("This source still has recordings; move or delete them first.")
        if Source.objects.count() == 1:
            raise conflict("The last source cannot be deleted.")
        announce.source_changed(source.pk)
        for upload in Upload.objects.filter(source=source):
            receiving.discard(upload)
        cameras.set_address(source, "")
        folders.set_path(source, "")
        source.delete()


class SettingsPreview(AuditedView):
    roles = {"POST": Role.ANALYST}
    audited = {"POST": None}

    @extend_schema(request=SourceSerializer(partial=True), responses=EffectSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """What these settings or zones would do to the source's open alerts. Nothing is changed."""
        source = find(request, Source.objects.all(), pk)
        form = SourceSerializer(source, request.data, partial=True)
        form.is_valid(raise_exception=True)
        vars(source).update(form.validated_data)
        return Response(previewing.effect_of(source.flag_settings(), source))


class SourceCoverage(APIView):
    @extend_schema(responses=SourceCoverageSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Whether this source's camera can raise a group alert at all, and what would help."""
        return Response(SourceCoverageSerializer(outlook(find(request, Source.objects.all(), pk))).data)
