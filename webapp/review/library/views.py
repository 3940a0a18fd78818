import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import visible
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import ADDING, EDITING, Act, AuditedView, Entries
from webapp.accounts.models import Action
from webapp.analysis import scheduling
from webapp.core.api.errors import conflict
from webapp.core.api.fields import body
from webapp.footage import announce, library
from webapp.footage.filing.rules import Filing
from webapp.footage.idempotency import replays
from webapp.footage.recordings.lookups import recording_for
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.choosing import first_source
from webapp.footage.uploads import receiving
from webapp.review.library.filters import RecordingFilter
from webapp.review.library.serializers import (
    BulkActionSerializer,
    BulkResultSerializer,
    FileUploadSerializer,
    RecordingSerializer,
    SequenceSerializer,
    described_recordings,
)

UNPACKING_SECONDS, POLL_SECONDS = 20, 0.1


def reply_with(recording: Recording, status: int = 200) -> Response:
    return Response(RecordingSerializer(described_recordings().get(pk=recording.pk)).data, status)


def wait_for_others(recording: Recording) -> None:
    """A worker unpacks, since a bad file must not take a web server down. The reply says if it is still at it."""
    row = Recording.objects.select_related("analysis", "next_analysis").filter(pk=recording.pk)
    due = time.monotonic() + UNPACKING_SECONDS
    while time.monotonic() < due and (now := row.first()) and now.is_being_unpacked:
        time.sleep(POLL_SECONDS)


def create_once(request: Request, asked: dict[str, Any], make: Callable[[], Recording]) -> Response:
    recording, replayed = replays.once(request, asked, make)
    wait_for_others(recording)
    reply = reply_with(recording_for(request, recording.pk), 201)
    if replayed:
        reply["Idempotent-Replayed"] = "true"
    return reply


class Recordings(AuditedView, generics.GenericAPIView):
    serializer_class = RecordingSerializer

    def get_queryset(self) -> QuerySet[Recording]:
        return visible(self.request.user, described_recordings().order_by("-id"))


class RecordingList(Recordings, generics.ListAPIView):
    """The library, newest first."""

    filterset_class = RecordingFilter
    parser_classes = [MultiPartParser]
    audited = ADDING

    @extend_schema(parameters=[replays.PARAMETER], request=FileUploadSerializer, responses={201: RecordingSerializer})
    def post(self, request: Request) -> Response:
        """Upload a video, a photo or a ZIP, and start its analysis. A file that cannot be read ends as `failed`."""
        form = body(request, FileUploadSerializer)
        file = form.pop("file")
        arrival = library.Arrival.of(Path(file.temporary_file_path()), file.name)
        asked = {**form, "file": arrival.sha256}
        filing = Filing.of(request.user, form.get("source"), form.get("started_at"))
        source, by = form.get("source") or first_source(request.user), str(request.user)
        names = {name: form[name] for name in ("name", "external_id") if name in form}
        return create_once(request, asked, lambda: library.take_in(arrival, source, by, filing, **names))


class RecordingDetail(Recordings, generics.RetrieveUpdateDestroyAPIView):
    """A recording. Deleting it removes its files, results, verdicts, comments and corrections."""

    http_method_names = ["get", "patch", "delete"]
    audited = EDITING

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        recording, changes = serializer.instance, dict(serializer.validated_data)
        library.move(recording, changes.pop("source", recording.source))
        if changes.get("started_at", recording.started_at) != recording.started_at:
            changes["start_is_read"] = False
        for name, value in changes.items():
            setattr(recording, name, value)
        # A worker may be writing the other columns.
        recording.save(update_fields=[*changes, "searchable_name"])
        if "started_at" in changes:
            scheduling.follow_move(recording)
        announce.recording_changed(recording)
        serializer.instance = self.get_queryset().get(pk=recording.pk)

    def perform_destroy(self, recording: Recording) -> None:
        if not library.delete(recording):
            raise conflict(library.why_kept(recording) or "This recording has been deleted already.")


class SequenceView(AuditedView):
    audited = ADDING

    @extend_schema(parameters=[replays.PARAMETER], request=SequenceSerializer, responses={201: RecordingSerializer})
    def post(self, request: Request) -> Response:
        """Make one recording of uploaded photos, ordered by the time that they were taken."""
        form = body(request, SequenceSerializer)
        return create_once(request, form, lambda: receiving.make_sequence(request.user, **form))


class CancelView(AuditedView):
    audited = {"POST": Act(Action.CHANGED, "cancel", has_form=False)}

    @extend_schema(request=None, responses=RecordingSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Stop the analysis. Earlier results stay, or else those so far."""
        recording = recording_for(request, pk)
        if not scheduling.cancel(recording):
            raise conflict("This analysis has ended already.")
        return reply_with(recording)


class RetryView(AuditedView):
    audited = {"POST": Act(Action.CHANGED, "retry", has_form=False)}

    @extend_schema(request=None, responses=RecordingSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Analyse it again. Its results stay until the new ones are complete; verdicts and edits are kept."""
        recording = recording_for(request, pk)
        if not scheduling.restart(recording):
            raise conflict("This recording is being analysed already.")
        return reply_with(recording)


class BulkView(AuditedView):
    audited = {"POST": Act(Action.CHANGED)}

    @extend_schema(request=BulkActionSerializer, responses=BulkResultSerializer)
    def post(self, request: Request) -> Response:
        """Act on many recordings. Those to which the action does not apply are passed over."""
        form = body(request, BulkActionSerializer)
        act = {
            "cancel": scheduling.cancel,
            "retry": scheduling.restart,
            "delete": library.delete,
            "move": lambda recording: library.move(recording, form["source"]),
        }[form["action"]]
        chosen = visible(request.user, Recording.objects.filter(pk__in=form["ids"]).order_by("pk"))
        changed = [pk for pk, recording in chosen.in_bulk().items() if act(recording)]
        held = chosen.exclude(library.unkept()).values_list("pk", flat=True) if form["action"] == "delete" else []
        return Response({"changed": changed, "held": list(held)})

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        sent: Any = self.request.data
        for recording in Recording.objects.filter(pk__in=response.data["changed"]).order_by("pk"):
            detail = f"moved to “{recording.source}”" if sent["action"] == "move" else sent["action"]
            yield act.action, Subject.of(recording), detail
