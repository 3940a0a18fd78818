"""Deleting the recordings whose source's retention period is over."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.core.jobs.running import Claim
from webapp.footage import library
from webapp.footage.privacy.models import Erasure, Policy
from webapp.footage.recordings.models import Recording

SUBJECT = "retention"

log = logging.getLogger(__name__)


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


def schedule() -> None:
    """A backlog can take long to delete, so a worker does it."""
    has_work = Policy.objects.exclude(retention_days=None).exists() or Erasure.objects.exists()
    if has_work and not Job.objects.filter(subject=SUBJECT).exists():
        handlers = {"handler": f"{__name__}.enforce", "on_failure": f"{__name__}.report"}
        enqueue([Job(**handlers, arguments={}, subject=SUBJECT, lane=Lane.COPY)])


def enforce(claim: Claim) -> None:
    for source, days in Policy.objects.exclude(retention_days=None).values_list("source", "retention_days"):
        for recording in claim.through(due(source, days).order_by("pk")):
            delete_if_due(recording)
    for erasure in claim.through(Erasure.objects.all()):
        erasure.carry_out()


@transaction.atomic
def delete_if_due(recording: Recording) -> None:
    """Asked again under lock, since a hold, a verdict or a longer period may have come meanwhile."""
    if library.lock(recording):
        for model in exemptions:
            list(model._default_manager.filter(recording=recording).select_for_update().values_list("pk"))
        recording.refresh_from_db()
        if (moment := deletion_time(recording)) and moment < timezone.now():
            library.delete(recording, "its retention period was over")


def report(cause: Exception) -> None:
    log.error("Old recordings could not be deleted; this is tried again within the hour.")
