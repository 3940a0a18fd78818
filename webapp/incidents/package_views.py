from typing import Any

from django.db import transaction
from django.http.response import HttpResponseBase
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.audit import Subject
from webapp.accounts.auditing import Act, AuditedView, Entries, exporting
from webapp.core.api.downloads import binary
from webapp.core.api.fields import query
from webapp.incidents import editions, gathering, story
from webapp.incidents.access import incident_for
from webapp.incidents.models import Incident, Package
from webapp.incidents.packing import plain_name
from webapp.incidents.serializers import PackageQuery
from webapp.review.clips.exporting import file_or_progress
from webapp.review.clips.serializers import ProgressSerializer


def package_for(request: Request, pk: int) -> tuple[Incident, Package]:
    incident = incident_for(request, pk)
    package = editions.package_for(incident, request.user, **query(request, PackageQuery))
    package.require_no_failure()
    return incident, package


class PackageProgress(APIView):
    @extend_schema(parameters=[PackageQuery], responses=ProgressSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Start the package if need be, and say how far it has got, without fetching it."""
        return Response(ProgressSerializer(package_for(request, pk)[1]).data)


class PackageFile(AuditedView):
    audited = exporting("export.zip")

    @extend_schema(
        parameters=[PackageQuery],
        responses={**binary("application/zip"), (202, "application/json"): ProgressSerializer},
    )
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The report, the redacted clips and `SHA256SUMS`. The first request starts it: 202 until it is ready."""
        self.incident, self.package = package_for(request, pk)
        reply = file_or_progress(request, self.package, "application/zip", f"{plain_name(self.incident.name)}.zip")
        if self.package.ready and request.method == "GET" and not self.incident.exported_at:
            with transaction.atomic():
                Incident.objects.filter(pk=pk, exported_at=None).update(exported_at=timezone.now())
                gathering.announce_change(self.incident)
        return reply

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        if self.package.ready:
            shown = (
                "with originals" if self.package.originals else "anonymous" if self.package.anonymous else "redacted"
            )
            yield act.action, subjects[0], f"{act.detail}, {shown}"
            for recording in story.recordings_of(self.incident.story):
                yield act.action, Subject.of(recording), f"{act.detail} of incident {self.incident.pk}, {shown}"
