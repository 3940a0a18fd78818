from django.http import Http404, HttpResponse, HttpResponseNotModified
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from PIL.Image import Image
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.access import find
from webapp.accounts.auditing import VIEWING, AuditedView
from webapp.core.api.downloads import binary, stored_file
from webapp.core.api.fields import query
from webapp.footage import thumbnails
from webapp.footage.recordings.lookups import recording_for
from webapp.footage.recordings.models import Playback
from webapp.review.results import explanations, flag_pictures, pictures, serializers, timelines, windows
from webapp.review.views import flag_for

JPEG = "image/jpeg"
# Footage must not outlast its deletion, or the right to see it. So a browser keeps none, or asks before each use.
NO_STORE = {"Cache-Control": "no-store"}
ASK_FIRST = {"Cache-Control": "private, no-cache"}


def picture_reply(picture: Image, headers: dict[str, str] = NO_STORE) -> HttpResponse:
    return HttpResponse(thumbnails.jpeg(picture), JPEG, headers=headers)


class VocabularyView(APIView):
    @extend_schema(responses=serializers.VocabularySerializer)
    def get(self, request: Request) -> Response:
        """The names, colours and lines with which readings are drawn."""
        return Response(explanations.vocabulary())


class TimelineView(AuditedView):
    audited = VIEWING

    @extend_schema(parameters=[serializers.TimelineQuery], responses=serializers.TimelineSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The crowd, the tracks and the flags in a window of time, in buckets from single samples to minutes."""
        return Response(timelines.timeline(recording_for(request, pk), **query(request, serializers.TimelineQuery)))


class ReadingsView(AuditedView):
    audited = VIEWING

    @extend_schema(parameters=[serializers.ReadingsQuery], responses=serializers.ReadingsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Every face in a window of up to a minute, for drawing over the video."""
        return Response(windows.window(recording_for(request, pk), **query(request, serializers.ReadingsQuery)))


class ReadingView(AuditedView):
    audited = VIEWING

    @extend_schema(parameters=[serializers.ReadingQuery], responses=serializers.ReadingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A track's reading nearest to a time, with the evidence for it."""
        return Response(explanations.explain(recording_for(request, pk), **query(request, serializers.ReadingQuery)))


class VideoView(AuditedView):
    audited = VIEWING

    @extend_schema(responses=binary("video/mp4"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The original if browsers can play it, and else a copy. Answers `Range` requests."""
        recording = recording_for(request, pk)
        if recording.playback != Playback.READY:
            raise Http404
        video = recording.playback_copy or recording.originals.get().stored_as
        return stored_file(request, video, "video/mp4", NO_STORE)


class ThumbnailView(AuditedView):
    audited = {"GET": None}

    @extend_schema(parameters=[serializers.AnonymousQuery], responses=binary(JPEG))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """A small picture of the first frame, or of a live alert's."""
        recording = recording_for(request, pk)
        if not recording.thumbnail:
            raise Http404
        if query(request, serializers.AnonymousQuery)["anonymous"]:
            return picture_reply(pictures.frame(recording, 0, anonymous=True, width=thumbnails.THUMBNAIL_WIDTH))
        return stored_file(request, recording.thumbnail, JPEG, NO_STORE)


class FrameView(AuditedView):
    audited = VIEWING

    @extend_schema(parameters=[serializers.FrameQuery], responses=binary(JPEG))
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The frame at a time, or a part of it."""
        recording, options = recording_for(request, pk), query(request, serializers.FrameQuery)
        if "flag" in options:
            options["flag_box"] = find(request, recording.flags.all(), options.pop("flag")).box
        if options["annotated"] or options["anonymous"] or "flag_box" in options:
            return picture_reply(pictures.frame(recording, **options))
        # A plain frame costs a seek in the video, and changes only with the footage or an analysis that turns it.
        edition = f"{recording.folder_name}-{recording.sha256}-{recording.playback}-{recording.analysis_id}"
        headers = {**ASK_FIRST, "ETag": f'"{edition}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return HttpResponseNotModified(headers=headers)
        return picture_reply(pictures.frame(recording, **options), headers)


class FlagPictureView(AuditedView):
    moment = ""
    audited = VIEWING

    @extend_schema(parameters=[serializers.FlagPictureQuery], responses=binary(JPEG))
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The flagged group, or one of its members, before or after the change."""
        options = query(request, serializers.FlagPictureQuery)
        return picture_reply(flag_pictures.picture_of(flag_for(request, pk), self.moment, **options))
