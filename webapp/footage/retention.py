"""Deleting the recordings whose source's retention period is over."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from webapp.footage import library
from webapp.footage.recordings.models import Recording


class Exemption(NamedTuple):
    """A recording outlasts its period while a row of the model leads to it by the path, and meets the condition."""

    model: type[Model]
    path: str
    condition: Q


exemptions: list[Exemption] = []  # higher layers add to these


def unexempt() -> Q:
    exempting = (
        model._default_manager.filter(condition, **{path: OuterRef("pk")}) for model, path, condition in exemptions
    )
    return Q(*(~Exists(rows) for rows in exempting))


def is_exempt(recording: Recording) -> bool:
    return not Recording.objects.filter(unexempt(), pk=recording.pk).exists()


def expiring() -> QuerySet[Recording]:
    """The recordings that neither a keeper nor an exemption keeps."""
    return Recording.objects.filter(unexempt(), library.unkept())


def due(source: int, days: int) -> QuerySet[Recording]:
    return expiring().filter(source=source, filed_at__lt=timezone.now() - timedelta(days=days))


def deletion_time(recording: Recording) -> datetime | None:
    days = expiring().filter(pk=recording.pk).values_list("source__policy__retention_days", flat=True).first()
    return recording.filed_at + timedelta(days=days) if days else None


@transaction.atomic
def delete_if_due(recording: Recording) -> None:
    """Asked again under lock, since a hold, a verdict or a longer period may have come meanwhile."""
    if library.lock(recording):
        for model, path, _ in exemptions:
            list(model._default_manager.filter(**{path: recording}).select_for_update(of=["self"]).values_list("pk"))
        recording.refresh_from_db()
        if (moment := deletion_time(recording)) and moment < timezone.now():
            library.delete(recording, "its retention period was over")
