from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema
from PIL import Image
from rest_framework import generics
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts import audit
from webapp.accounts.access import visible
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import ADDING, EDITING, VIEWING, Act, AuditedView, Entries
from webapp.accounts.models import Action
from webapp.core.api.downloads import binary
from webapp.core.api.errors import conflict
from webapp.core.api.fields import body, query
from webapp.footage import thumbnails
from webapp.footage.recordings.models import Recording
from webapp.incidents import gathering, serializers, story, suggestions
from webapp.incidents.access import incident_for, incidents_of, require_right_to_remove, with_story
from webapp.incidents.models import Incident, Part
from webapp.incidents.serializers import IncidentSerializer
from webapp.review import comments
from webapp.review.clips.rendering import renderer_at, still_for_a_page
from webapp.review.clips.serializers import ClipSerializer, fitted

SHOT_WIDTH = 720


def reply_with(request: Request, incident: Incident, status: int = 200) -> Response:
    return Response(IncidentSerializer(with_story(incident, request.user)).data, status)


def part_of(incident: Incident, pk: int) -> Part:
    if part := next((part for part in incident.story if part.pk == pk), None):
        return part
    raise Http404


def footage_of(part: Part) -> Recording:
    if not part.recording:
        raise conflict("There is no footage of this mark.")
    return part.recording


def listing(flags: Iterable[Any], marks: Iterable[Any]) -> str:
    return ", ".join([*(f"flag {flag.pk}" for flag in flags if flag), *(f"mark {mark.pk}" for mark in marks if mark)])


class IncidentList(AuditedView, generics.ListAPIView):
    """Incidents, the newest first."""

    serializer_class = serializers.IncidentSummarySerializer
    filterset_fields = ["state"]
    audited = ADDING

    def get_queryset(self) -> QuerySet[Incident]:
        parts = Part.objects.select_related("source", "recording", "flag", "mark")
        parts = visible(self.request.user, parts.defer("recording__photo_times", "flag__evidence", "clip"))
        return incidents_of(self.request.user).prefetch_related(Prefetch("parts", parts, "story")).order_by("-id")

    @extend_schema(request=serializers.NewIncidentSerializer, responses={201: IncidentSerializer})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Open an incident. It keeps the footage of its flags and marks from being deleted."""
        form = body(request, serializers.NewIncidentSerializer)
        incident = Incident.objects.create(name=form.pop("name"), by=str(request.user))
        gathering.add(incident, str(request.user), **form)
        return reply_with(request, incident, 201)


class IncidentDetail(AuditedView):
    audited = EDITING

    @extend_schema(responses=IncidentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An incident, with the parts from your sources."""
        return Response(IncidentSerializer(incident_for(request, pk)).data)

    @extend_schema(request=serializers.IncidentChangeSerializer, responses=IncidentSerializer)
    @transaction.atomic
    def patch(self, request: Request, pk: int) -> Response:
        """Rename, close or reopen it. A closed incident still keeps its footage."""
        incident = incident_for(request, pk, locked=True)
        form = serializers.IncidentChangeSerializer(incident, request.data, partial=True)
        form.is_valid(raise_exception=True)
        gathering.announce_change(form.save())
        return Response(IncidentSerializer(incident).data)

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int) -> Response:
        """Delete it with its comments and packages. Its flags, marks and recordings stay."""
        incident = incident_for(request, pk, locked=True)
        require_right_to_remove(request.user, incident)
        if incident.parts.count() > len(incident.story):
            raise PermissionDenied("You need access to all of this incident's sources to delete it.")
        gathering.announce_change(incident)
        incident.delete()
        return Response(status=204)


class PartList(AuditedView):
    audited = {"POST": Act(Action.CHANGED)}

    @extend_schema(request=serializers.AdditionSerializer, responses=IncidentSerializer)
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Add flags and marks. Those that it has already are passed over."""
        incident, form = incident_for(request, pk, locked=True), body(request, serializers.AdditionSerializer)
        gathering.add(incident, str(request.user), **form)
        audit.record(Action.CHANGED, incident, f"added: {listing(**form)}")
        return reply_with(request, incident)


class PartDetail(AuditedView):
    audited = {"DELETE": Act(Action.CHANGED)}

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int, part: int) -> Response:
        """Take a part out. The incident's packages are deleted."""
        incident = incident_for(request, pk, locked=True)
        found = part_of(incident, part)
        require_right_to_remove(request.user, incident)
        gathering.announce_change(incident)
        found.delete()
        what = listing([found.flag], [found.mark]) or f"recording {found.recording_id}"
        audit.record(Action.CHANGED, incident, f"taken out: {what}")
        return Response(status=204)


class PartClip(AuditedView):
    audited = {"PUT": Act(Action.CHANGED, "clip")}

    @extend_schema(responses=ClipSerializer)
    def get(self, request: Request, pk: int, part: int) -> Response:
        """The span of a part's clip, and who is clear in it."""
        return Response(ClipSerializer(story.clip_for(part_of(incident_for(request, pk), part))).data)

    @extend_schema(request=ClipSerializer, responses=ClipSerializer)
    @transaction.atomic
    def put(self, request: Request, pk: int, part: int) -> Response:
        """Change them."""
        incident = incident_for(request, pk, locked=True)
        found = part_of(incident, part)
        found.clip = fitted(body(request, ClipSerializer), footage_of(found))
        found.save(update_fields=["clip"])
        gathering.announce_change(incident)
        return Response(found.clip)


class PartFrame(AuditedView):
    audited = VIEWING

    @extend_schema(parameters=[serializers.ShotQuery], responses=binary("image/jpeg"))
    def get(self, request: Request, pk: int, part: int) -> HttpResponse:
        """A frame of a part, redacted as its clip is."""
        found = part_of(incident_for(request, pk), part)
        options = query(request, serializers.ShotQuery)
        frame = still_for_a_page(renderer_at(footage_of(found), story.clip_for(found), widest=SHOT_WIDTH, **options))
        self.recording = footage_of(found)
        jpeg = thumbnails.jpeg(Image.fromarray(frame.rgb))
        return HttpResponse(jpeg, "image/jpeg", headers={"Cache-Control": "no-store"})

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        for subject in (subjects[0], Subject.of(self.recording)):
            yield act.action, subject, ""


class CommentList(AuditedView):
    audited = {"POST": Act(Action.CHANGED, "comment added", has_form=False)}

    @extend_schema(request=comments.CommentSerializer, responses={201: IncidentSerializer})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Add a comment. Everybody who sees the incident can read it."""
        incident = incident_for(request, pk, locked=True)
        comments.add(incident, by=str(request.user), **body(request, comments.CommentSerializer))
        gathering.announce_change(incident)
        return Response(IncidentSerializer(incident).data, 201)


class Suggestions(APIView):
    @extend_schema(responses=serializers.SuggestionsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Alerts and marks within five minutes of its parts, on any of your cameras."""
        found = suggestions.near(incident_for(request, pk), request.user)
        return Response(serializers.SuggestionsSerializer(found).data)
