"""One photo in, its results out, and nothing stored."""

import threading
from pathlib import Path

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from emotions.analysis import analyse
from emotions.document import TrackSpool
from emotions.errors import InputError
from emotions.media.files import open_media
from webapp.accounts.auditing import Act, AuditedView
from webapp.accounts.models import Action
from webapp.analysis.classifier import model_of_source
from webapp.analysis.documents import DocumentSerializer
from webapp.core.api.fields import OneFile, body
from webapp.footage.sources.choosing import SourceField, first_source
from webapp.footage.sources.models import Source

# The work is done in the web process, which must stay free for the pages.
turns = threading.BoundedSemaphore(2)


def document_of(path: Path, name: str, source: Source) -> bytes:
    with turns, TrackSpool() as spool:
        media, model = open_media(path), model_of_source(source.pk)
        if media.info.kind != "photo":
            raise InputError("This is a video, but this endpoint takes only photos. Send it to recordings/.")
        found = analyse(media, model, lambda readings, until: spool.add(readings), source.flag_settings())
        return b"".join(found.document(name, spool, model))


class PhotoSerializer(serializers.Serializer):
    file = OneFile()
    source = SourceField(required=False, help_text="Whose model and settings to use.")  # type: ignore[assignment]


class PhotoView(AuditedView):
    parser_classes = [MultiPartParser]
    audited = {"POST": Act(Action.RAN, "analyze", has_form=False)}

    @extend_schema(request=PhotoSerializer, responses=DocumentSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Analyse a photo, and answer with its faces and flags. Nothing is stored, and no alert is sent."""
        form = body(request, PhotoSerializer)
        file, source = form["file"], form.get("source") or first_source(request.user)
        return HttpResponse(document_of(Path(file.temporary_file_path()), file.name, source), "application/json")
