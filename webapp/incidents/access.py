"""People see an incident if it has a part from one of their sources, and then only those parts."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from webapp.accounts import audit
from webapp.accounts.access import has_every_source, has_role, visible
from webapp.accounts.models import Role
from webapp.analysis.models import Flag
from webapp.incidents.models import Incident, Part
from webapp.incidents.story import in_order
from webapp.review.serializers import with_reviews


def described_parts() -> QuerySet[Part]:
    parts = Part.objects.select_related("source__policy", "recording__analysis", "recording__source")
    flags = with_reviews(Flag.objects.select_related("recording__source"))
    return parts.prefetch_related(Prefetch("flag", flags), "mark__source", "mark__recording")


def incidents_of(actor: Any) -> QuerySet[Incident]:
    """One with no parts is its author's, and that of those who have every source."""
    if has_every_source(actor):
        return Incident.objects.all()
    parts = Part.objects.filter(incident=OuterRef("pk"))
    return Incident.objects.filter(Exists(visible(actor, parts)) | (Q(by=str(actor)) & ~Exists(parts)))


def with_story(incident: Incident, actor: Any) -> Incident:
    incident.story = in_order(visible(actor, described_parts().filter(incident=incident)))
    return incident


def incident_for(request: Request, pk: int, *, locked: bool = False) -> Incident:
    incidents = incidents_of(request.user)
    incident = get_object_or_404(incidents.select_for_update() if locked else incidents, pk=pk)
    audit.concerns(incident)
    return with_story(incident, request.user)


def require_right_to_remove(actor: Any, incident: Incident) -> None:
    if incident.exported_at and not has_role(actor, Role.ADMIN):
        raise PermissionDenied(
            "This incident has been exported, so only an administrator can delete it or take footage out."
        )
