"""Which model a source uses."""

from django.db import transaction
from django.db.models import Max, QuerySet

from webapp.analysis.models import Assignment, ModelVersion
from webapp.core.api.errors import conflict
from webapp.footage import announce


def history(source: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(source=source).select_related("model").order_by("-pk")


def assigned_to(source: int) -> ModelVersion | None:
    latest = history(source).first()
    return latest.model if latest else None


def in_force() -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk__in=Assignment.objects.values("source").annotate(last=Max("pk")).values("last"))


@transaction.atomic
def assign(source: int, version: ModelVersion | None, by: str) -> None:
    # The lock makes a retirement wait, and then see this assignment.
    if version and not ModelVersion.objects.in_service().select_for_update().filter(pk=version.pk):
        raise conflict(f"{version} is retired; choose another model.")
    if version != assigned_to(source):
        Assignment.objects.create(source_id=source, model=version, by=by)
        announce.source_changed(source)


@transaction.atomic
def go_back(source: int) -> None:
    if not (latest := history(source).first()):
        raise conflict("This source has no earlier model to go back to.")
    latest.delete()
    announce.source_changed(source)
