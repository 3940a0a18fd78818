"""The tus 1.0 protocol, with its creation and termination extensions."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.conf import settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import find
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import Act, AuditedView, Entries
from webapp.accounts.models import Action
from webapp.core.api.errors import Refusal
from webapp.footage.filing.rules import Filing
from webapp.footage.sources.choosing import first_source
from webapp.footage.uploads import receiving
from webapp.footage.uploads.models import Upload
from webapp.footage.uploads.serializers import MetadataSerializer, UploadSerializer, parse_metadata, parse_size

VERSION = "1.0.0"
PIECE = "application/offset+octet-stream"
METADATA = "`filename` with its folders, `source` or `default_source`, `started_at`, `external_id` and `sequence`."


def header(name: str, kind: type, description: str = "", required: bool = True) -> OpenApiParameter:
    return OpenApiParameter(name, kind, OpenApiParameter.HEADER, required, description)


RESUMABLE = OpenApiParameter("Tus-Resumable", str, OpenApiParameter.HEADER, required=True, enum=[VERSION])


def progress_of(upload: Upload) -> dict[str, str]:
    return {"Upload-Offset": str(upload.offset), "Upload-Length": str(upload.length), "Cache-Control": "no-store"}


class TusView(AuditedView):
    audited = dict.fromkeys(("POST", "PATCH", "DELETE"), Act(Action.ADDED))

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, "Tus-Resumable": VERSION, "Tus-Version": VERSION}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in ("GET", "OPTIONS") and request.headers.get("Tus-Resumable") != VERSION:
            raise Refusal(412, "tus_version", f"Send the header Tus-Resumable: {VERSION}.")

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        """Only the piece that makes a recording is news."""
        return ((act.action, subject, "") for subject in subjects if subject.kind == "recording" and not subject.part)

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        offer = {"Tus-Extension": "creation,termination", "Tus-Max-Size": str(settings.MAX_UPLOAD_BYTES)}
        return Response(status=204, headers=offer)


class UploadList(TusView):
    @extend_schema(
        parameters=[
            RESUMABLE,
            header("Upload-Length", int),
            header("Upload-Metadata", str, METADATA, required=False),
        ],
        request=None,
        responses={201: UploadSerializer},
    )
    def post(self, request: Request) -> Response:
        """Begin a resumable upload. Its last byte makes the recording."""
        length = parse_size("Upload-Length", request.headers.get("Upload-Length"))
        metadata = request.headers.get("Upload-Metadata", "")
        form = MetadataSerializer(data=parse_metadata(metadata), context={"request": request})
        form.is_valid(raise_exception=True)
        wanted = form.validated_data
        filing = Filing.of(request.user, wanted.get("source"), wanted.get("started_at"))
        source = wanted.get("source") or wanted.get("default_source") or first_source(request.user)
        upload = receiving.begin(
            request.user,
            length,
            source=filing.source_of(wanted["filename"], source),
            filing=asdict(filing),
            name=wanted["filename"],
            for_sequence=wanted["sequence"],
            external_id=wanted["external_id"],
            metadata=metadata,
        )
        location = {"Location": f"{request.path}{upload.pk}/"}
        return Response(UploadSerializer(upload).data, 201, headers={**location, **progress_of(upload)})


class UploadDetail(TusView):
    def upload(self, pk: UUID) -> Upload:
        return find(self.request, receiving.uploads_of(self.request.user), pk)

    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """How far an upload has come (also by `HEAD`), and the recording that it became."""
        upload = self.upload(pk)
        metadata = {"Upload-Metadata": upload.metadata} if upload.metadata else {}
        return Response(UploadSerializer(upload).data, headers=progress_of(upload) | metadata)

    @extend_schema(
        parameters=[RESUMABLE, header("Upload-Offset", int)],
        request={PIECE: OpenApiTypes.BINARY},
        responses={204: None},
    )
    def patch(self, request: Request, pk: UUID) -> Response:
        """Send the next piece."""
        if request.content_type != PIECE:
            raise Refusal(415, "unsupported_media_type", f"Send the bytes as {PIECE}.")
        offset = parse_size("Upload-Offset", request.headers.get("Upload-Offset"))
        upload = receiving.append(self.upload(pk), offset, request._request, str(request.user))
        return Response(status=204, headers=progress_of(upload))

    @extend_schema(parameters=[RESUMABLE], responses={204: None})
    def delete(self, request: Request, pk: UUID) -> Response:
        """Give up an upload."""
        receiving.discard(self.upload(pk))
        return Response(status=204)
