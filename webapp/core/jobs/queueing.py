"""Adding jobs, and putting back those whose worker has gone."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from webapp.core.jobs import celery
from webapp.core.jobs.models import Job, Lane

SILENCE = timedelta(seconds=20)
MOST_WAKE_UPS = 16


def enqueue(jobs: Sequence[Job]) -> None:
    """The jobs start once the caller's transaction is committed."""
    Job.objects.bulk_create(jobs)
    transaction.on_commit(lambda: wake(Counter(str(job.lane) for job in jobs)), robust=True)


def wake(waiting: Counter[str]) -> None:
    if waiting[Lane.QUICK] and Job.objects.filter(lane=Lane.QUICK)[1:].exists():
        waiting[Lane.LONG.value] += waiting[Lane.QUICK]
    for lane, count in waiting.items():
        for _ in range(min(count, MOST_WAKE_UPS)):
            if not celery.wake(lane):
                return


def release_from(worker: str, *, at_fault: bool) -> None:
    """Put back the jobs of a worker that has ended. Being stopped costs a job none of its attempts."""
    held = Job.objects.filter(worker=worker, claim__isnull=False)
    held.update(claim=None, heartbeat=None, attempts=F("attempts") - (0 if at_fault else 1))


def release_all() -> None:
    """Only while no worker runs anywhere. It spares the jobs the wait for their heartbeat to be missed."""
    Job.objects.exclude(claim=None).update(claim=None, heartbeat=None)


def sweep() -> None:
    """Put back the jobs whose heartbeat has stopped, and wake workers again in case a message was lost."""
    silent = Job.objects.filter(heartbeat__lt=timezone.now() - SILENCE)
    if silent.exists():
        silent.update(claim=None, heartbeat=None)
    wake(Counter(lane for lane in Lane.values if Job.objects.filter(lane=lane, claim=None).exists()))
