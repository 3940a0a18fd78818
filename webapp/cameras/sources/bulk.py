"""Adding many cameras: a preview of a recorder or of a table, and then all of the chosen ones or none."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import ADMIN_ONLY
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import ADDING, Act, AuditedView, Entries
from webapp.cameras import addresses, cameras
from webapp.cameras.models import Camera
from webapp.cameras.serializers import AddressField, with_stored_password
from webapp.cameras.sources import proposals
from webapp.cameras.sources.proposals import MOST_CAMERAS, Proposal
from webapp.cameras.sources.serializers import SourceSerializer
from webapp.core.api.errors import conflict
from webapp.core.api.fields import OneFile, body
from webapp.footage import announce
from webapp.footage.sources import groups
from webapp.footage.sources.models import Source
from webapp.footage.sources.naming import as_read, taken_names


def optional_text(longest: int, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=longest, default="", allow_blank=True, **options)


class RecorderSerializer(serializers.Serializer):
    make = serializers.ChoiceField(list(proposals.PATHS))
    address = serializers.CharField(max_length=300, help_text="Its host, and its RTSP port if that is not 554.")
    user = optional_text(100)
    password = optional_text(100, trim_whitespace=False)
    channels = serializers.CharField(max_length=200, help_text="Such as `1-16, 20`.")
    stream = serializers.ChoiceField(["main", "sub"], default="main")
    name = serializers.CharField(max_length=190, default="Camera", help_text="Each channel's number follows it.")
    group = optional_text(100)


class CameraTableSerializer(serializers.Serializer):
    file = OneFile()


class NewCameraSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=200)
    group = optional_text(100)
    stream_url = AddressField()


class ProposalSerializer(serializers.Serializer):
    name = serializers.CharField()
    group = serializers.CharField()
    stream_url = serializers.CharField(help_text="With the password that was sent, for testing and adding it.")
    shown_url = serializers.CharField(help_text="With *** in place of the password.")
    clash = serializers.CharField(allow_null=True, help_text="Why it cannot be added beside the present sources.")


class NewCamerasSerializer(serializers.Serializer):
    cameras = NewCameraSerializer(many=True, min_length=1, max_length=MOST_CAMERAS)  # type: ignore[call-arg]


def clashes(proposed: Sequence[Proposal]) -> list[str | None]:
    """For each, with the present sources and with those before it. Call it in a transaction."""
    names = taken_names()
    watched = dict(Camera.objects.values_list("url", "source__name"))
    found: list[str | None] = []
    for name, _, url in proposed:
        if url in watched:
            found.append(f"This address is watched already, as “{watched[url]}”.")
        elif as_read(name) in names:
            found.append(f"Another source is named “{name}” already.")
        else:
            found.append(None)
            names.append(as_read(name))
            watched[url] = name
    return found


@transaction.atomic
def preview_of(proposed: Sequence[Proposal]) -> Response:
    rows = [
        {**camera._asdict(), "shown_url": addresses.masked(camera.stream_url), "clash": clash}
        for camera, clash in zip(proposed, clashes(proposed), strict=True)
    ]
    return Response(rows, headers={"Cache-Control": "no-store"})


class RecorderPreview(AuditedView):
    roles = ADMIN_ONLY
    audited = {"POST": None}

    @extend_schema(request=RecorderSerializer, responses=ProposalSerializer(many=True))
    def post(self, request: Request) -> Response:
        """The cameras of a recorder's channels. Nothing is stored, and the recorder is not called."""
        return preview_of(proposals.of_recorder(**body(request, RecorderSerializer)))


class TablePreview(AuditedView):
    roles = ADMIN_ONLY
    audited = {"POST": None}
    parser_classes = [MultiPartParser]

    @extend_schema(request=CameraTableSerializer, responses=ProposalSerializer(many=True))
    def post(self, request: Request) -> Response:
        """The cameras of a CSV with the columns name, address and perhaps group, user and password."""
        file = body(request, CameraTableSerializer)["file"]
        return preview_of(proposals.of_table(file.read(), file.name))


class AddMany(AuditedView):
    roles = ADMIN_ONLY
    audited = ADDING

    @extend_schema(request=NewCamerasSerializer, responses={201: SourceSerializer(many=True)})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Add a source for each of these cameras, or else none."""
        proposed = [Proposal(**camera) for camera in body(request, NewCamerasSerializer)["cameras"]]
        if clash := next(filter(None, clashes(proposed)), None):
            raise conflict(clash)
        self.added = [add(camera) for camera in proposed]
        return Response(SourceSerializer(self.added, many=True, context={"request": request}).data, 201)

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        for source in self.added:
            yield act.action, Subject.of(source), "name, stream url"


def add(camera: Proposal) -> Source:
    source = Source.objects.create(name=camera.name, group=groups.as_known(camera.group))
    cameras.set_address(source, with_stored_password(camera.stream_url, None))
    announce.source_changed(source.pk)
    return source
