"""Adding jobs, and telling the broker of them. Only a lane's next job needs a message: each passes the turn on."""

import logging
from collections.abc import Iterable
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from webapp.core.jobs import claims
from webapp.core.jobs.celery import app
from webapp.core.jobs.models import QUEUES, Job

log = logging.getLogger(__name__)


def enqueue(jobs: Iterable[Job]) -> None:
    """The jobs start once the caller's transaction is committed."""
    created = sorted(Job.objects.bulk_create(jobs), key=lambda job: (job.rank, job.pk), reverse=True)
    for first in {job.lane: job for job in created}.values():
        transaction.on_commit(partial(dispatch, first), robust=True)


def due(lane: str) -> QuerySet[Job]:
    """In the order of their turns."""
    waiting = Job.objects.filter(Q(due_at=None) | Q(due_at__lte=timezone.now()), lane=lane, claim=None)
    return waiting.order_by("rank", "id")


def dispatch(job: Job | None) -> bool:
    """A message that is lost or sent twice does no harm."""
    if job is None:
        return False
    try:
        app.send_task(job.task, [job.pk], queue=job.lane, eta=job.due_at)
    except OperationalError as error:
        log.warning("The broker took no message, and the sweeper will try again: %s", error)
        return False
    return True


def release_all() -> None:
    """Only while no worker runs anywhere. It spares the work the wait for its heartbeat to be missed."""
    claims.release()


def sweep() -> None:
    """Free the work whose heartbeat has stopped, and repeat each lane's next message in case it was lost."""
    claims.release_silent()
    for job in filter(None, (due(lane).first() for lane in QUEUES)):
        if not dispatch(job):
            return
