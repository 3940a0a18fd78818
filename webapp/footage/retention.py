"""Deleting the recordings whose source's retention period is over."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from webapp.footage import library
from webapp.footage.recordings.models import Recording

# Higher floors add to these: a recording outlasts its period while it has a row of the model that meets the condition.
exemptions: dict[type[Model], Q] = {}


def expiring() -> QuerySet[Recording]:
    """The recordings that neither a hold nor an exemption keeps."""
    exempting = (model._default_manager.filter(condition) for model, condition in exemptions.items())
    return Recording.objects.filter(
        *(~Exists(rows.filter(recording=OuterRef("pk"))) for rows in exempting), hold__isnull=True
    )


def due(source: int, days: int) -> QuerySet[Recording]:
    return expiring().filter(source=source, filed_at__lt=timezone.now() - timedelta(days=days))


def deletion_time(recording: Recording) -> datetime | None:
    days = expiring().filter(pk=recording.pk).values_list("source__policy__retention_days", flat=True).first()
    return recording.filed_at + timedelta(days=days) if days else None


@transaction.atomic
def delete_if_due(recording: Recording) -> None:
    """Asked again under lock, since a hold, a verdict or a longer period may have come meanwhile."""
    if library.lock(recording):
        for model in exemptions:
            list(model._default_manager.filter(recording=recording).select_for_update().values_list("pk"))
        recording.refresh_from_db()
        if (moment := deletion_time(recording)) and moment < timezone.now():
            library.delete(recording, "its retention period was over")
