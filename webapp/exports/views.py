import re
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from webapp.accounts.audit import Subject
from webapp.accounts.auditing import Act, AuditedView, Entries, exporting
from webapp.analysis.documents import DocumentSerializer
from webapp.core.api.downloads import attachment, binary, stored_file, streamed
from webapp.core.api.errors import conflict
from webapp.core.api.fields import query
from webapp.core.api.spreadsheets import CSV
from webapp.exports import documents, reports, serializers, sheets, tables
from webapp.footage.recordings.lookups import recording_for, require_right_to_original
from webapp.footage.recordings.models import Recording, Status


def finished_recording(request: Request, pk: int) -> Recording:
    """An export of part of an analysis would pass for the whole, so there is none."""
    recording = recording_for(request, pk)
    if recording.current.status != Status.DONE:
        raise conflict(recording.current.error or "The analysis of this recording has not finished.")
    return recording


def named_after(recording: Recording, ending: str) -> str:
    return re.sub(r"(?<=.)\.\w{1,5}$", "", recording.name) + ending


def site_of(request: Request) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


class DocumentView(AuditedView):
    audited = exporting("export.json")

    @extend_schema(responses=DocumentSerializer)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The document that `mien analyze --json` writes, with verdicts, comments and corrections."""
        recording = finished_recording(request, pk)
        return streamed(request, documents.document(recording), "application/json", named_after(recording, ".json"))


class ReadingsTableView(AuditedView):
    audited = exporting("readings.csv")

    @extend_schema(responses=binary("text/csv"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """One row for each face at each moment."""
        recording = finished_recording(request, pk)
        return streamed(request, tables.readings_table(recording), CSV, named_after(recording, " readings.csv"))


class FlagsTableView(AuditedView):
    audited = exporting("flags.csv")

    @extend_schema(responses=binary("text/csv"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """One row for each flag, with its verdicts and comments."""
        recording = finished_recording(request, pk)
        table = tables.flags_table(recording, site_of(request))
        return HttpResponse(table, CSV, headers=attachment(named_after(recording, " flags.csv")))


class StoryboardExport(AuditedView):
    def options_of(self, request: Request) -> dict[str, bool]:
        options = query(request, serializers.StoryboardQuery)
        self.is_redacted = options["redacted"] and not options["anonymous"]
        return options

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        told = replace(act, detail=f"{act.detail}, redacted") if self.is_redacted else act
        return super().entries(told, subjects, response)


class ReportView(StoryboardExport):
    audited = exporting("report.pdf", has_anonymous_view=True)

    @extend_schema(parameters=[serializers.StoryboardQuery], responses=binary("application/pdf"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The storyboard and the alerts as a report."""
        recording = finished_recording(request, pk)
        report = reports.report(recording, **self.options_of(request))
        return HttpResponse(report, "application/pdf", headers=attachment(named_after(recording, " report.pdf")))


class SheetView(StoryboardExport):
    audited = exporting("storyboard.png", has_anonymous_view=True)

    @extend_schema(parameters=[serializers.StoryboardQuery], responses=binary("image/png"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The storyboard as one picture."""
        recording = finished_recording(request, pk)
        sheet = sheets.sheet(recording, **self.options_of(request))
        return HttpResponse(sheet, "image/png", headers=attachment(named_after(recording, " storyboard.png")))


class OriginalView(AuditedView):
    audited = exporting("original")

    @extend_schema(responses=binary("application/octet-stream"))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The file as it was uploaded."""
        recording = recording_for(request, pk)
        require_right_to_original(request.user, recording)
        if not (originals := recording.originals.all()[:2]):
            raise conflict("This camera's video is still being kept.")
        original, *others = originals
        if others:
            raise conflict("A sequence has no single original file.")
        return stored_file(request, original.stored_as, "application/octet-stream", attachment(original.name))
