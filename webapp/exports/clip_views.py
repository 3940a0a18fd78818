import base64
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from PIL import Image
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from emotions.results.redaction import person_in
from webapp.accounts.access import find
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import Act, AuditedView, Entries, exporting
from webapp.accounts.models import Action, Role
from webapp.core.api.downloads import attachment, binary
from webapp.core.api.fields import body, query
from webapp.core.storage import scratch_file
from webapp.exports import serializers, tasks
from webapp.exports.models import ClipExport
from webapp.exports.views import named_after
from webapp.footage import library, thumbnails
from webapp.footage.recordings.lookups import recording_for
from webapp.footage.recordings.models import MediaKind
from webapp.review.clips.clip import Clip, clip_of, photos_in
from webapp.review.clips.exporting import file_or_progress
from webapp.review.clips.rendering import Renderer, renderer_at, still_for_a_page
from webapp.review.clips.serializers import ClipSerializer, ProgressSerializer, fitted
from webapp.review.results import decoding
from webapp.review.views import flag_for

AT_ONCE_SECONDS, PREVIEW_WIDTH = 30, 1280


class FlagClipFile(AuditedView):
    audited = exporting("clip.mp4", has_anonymous_view=True)

    @extend_schema(parameters=[serializers.FlagClipQuery], responses=binary("video/mp4"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """A silent clip of a flag's first 30 seconds, in which only its members' faces are clear."""
        flag, options = flag_for(request, pk), query(request, serializers.FlagClipQuery)
        recording, clip, self.is_redacted = flag.recording, clip_of(flag), options["redacted"]
        if recording.kind == MediaKind.VIDEO:
            end = min(clip.end, clip.start + AT_ONCE_SECONDS)
        else:
            end = photos_in(recording, clip.start, clip.end)[:AT_ONCE_SECONDS][-1]
        if not options["anonymous"]:
            decoding.within_reach(recording, [clip.start])
        with scratch_file("clip.mp4") as path:
            Renderer(recording, replace(clip, end=end, labels=options.pop("labels")), **options).write(path)
            headers = attachment(named_after(recording, f" flag {flag.pk}.mp4"))
            return HttpResponse(path.read_bytes(), "video/mp4", headers=headers)

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        told = act if self.is_redacted else replace(act, detail=f"{act.detail}, not redacted")
        return super().entries(told, subjects, response)


class FlagClip(APIView):
    @extend_schema(responses=ClipSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A flag's whole span and its members, to change and send to `recordings/{id}/clips/`."""
        return Response(ClipSerializer(clip_of(flag_for(request, pk))).data)


class Preview(AuditedView):
    roles = {"POST": Role.VIEWER}
    audited = {"POST": Act(Action.VIEWED, has_form=False)}

    @extend_schema(request=serializers.ClipMomentSerializer, responses=serializers.ClipPreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """One frame as a clip would show it, and the faces that can be chosen there. Changes nothing."""
        recording, form = recording_for(request, pk), body(request, serializers.ClipMomentSerializer)
        t, anonymous = form.pop("t"), form.pop("anonymous")
        renderer = renderer_at(recording, Clip(**form), t, anonymous=anonymous, widest=PREVIEW_WIDTH)
        frame = still_for_a_page(renderer)
        clear, jpeg = renderer.redactor.windows(frame.t), thumbnails.jpeg(Image.fromarray(frame.rgb))
        faces = [
            {
                "box": face["box"].tolist(),
                "person": person_in(face["t"], face["box"]),
                "chosen_by": places,
                "clear": face["track"] in clear,
            }
            for face, places in renderer.redactor.faces_at(frame.t)
        ]
        preview = {"t": frame.t, "picture": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}", "faces": faces}
        return Response(serializers.ClipPreviewSerializer(preview).data)


class ClipList(AuditedView):
    roles = {"POST": Role.VIEWER}
    audited = {"POST": None}  # nothing leaves until it is fetched

    @extend_schema(request=serializers.NewClipSerializer, responses={201: serializers.ClipExportSerializer})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Start a redacted clip of any span. It is kept for a day."""
        recording = recording_for(request, pk)
        clip = fitted(body(request, serializers.NewClipSerializer), recording)
        if not library.lock(recording):
            raise Http404
        export = ClipExport.objects.create(recording=recording, anonymous=clip.pop("anonymous"), clip=clip)
        export.start(tasks.make_clip.job(export=export.pk))
        return Response(serializers.ClipExportSerializer(export).data, 201)


def export_for(request: Request, pk: int) -> ClipExport:
    export = find(request, ClipExport.objects.select_related("recording"), pk)
    export.require_no_failure()
    if export.is_lost:
        raise Http404
    return export


class ClipDetail(APIView):
    @extend_schema(responses=serializers.ClipExportSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """How far a clip has got."""
        return Response(serializers.ClipExportSerializer(export_for(request, pk)).data)


class ClipFile(AuditedView):
    audited = exporting("clip.mp4")

    @extend_schema(responses={**binary("video/mp4"), (202, "application/json"): ProgressSerializer})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The clip, or 202 until it is ready."""
        self.export = export = export_for(request, pk)
        name = named_after(export.recording, " {start:.0f}-{end:.0f} s.mp4".format(**export.clip))
        return file_or_progress(request, export, "video/mp4", name)

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        if self.export.ready:
            clip = Clip(**self.export.clip)
            clear = f"people clear: {len(clip.people)}, regions clear: {len(clip.regions)}"
            shown = "anonymous" if self.export.anonymous else clear
            yield act.action, subjects[0], f"{act.detail}, {clip.start:g} to {clip.end:g} s, {shown}"
