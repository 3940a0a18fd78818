"""Running a job in its turn, and what follows when it fails."""

import logging
import shutil
import threading
import time
from collections import Counter
from contextlib import suppress

from django.conf import settings
from django.db import Error, connection
from django.db.models import Q, QuerySet

from emotions.errors import Fault, InputError
from webapp.core.jobs import claims
from webapp.core.jobs.celery import app
from webapp.core.jobs.claims import FREE, Claim, ClaimLost
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import dispatch, due
from webapp.core.outages import is_full_disk, is_outage

MAX_ATTEMPTS = 3
OUTAGE_PAUSE_SECONDS = 2
GAVE_UP = f"Mien's worker crashed or hung {MAX_ATTEMPTS} times during this work; the server's log has more."

log = logging.getLogger(__name__)
_claiming = threading.Lock()


def available(lane: str) -> QuerySet[Job]:
    """The lane's jobs that this worker can take beside those that it holds, in the order of their turns."""
    waiting, held = due(lane), [claim.work for claim in claims.held.copy()]
    for (task, group), count in Counter((job.task, job.group) for job in held).items():
        if count == app.tasks[task].at_once:
            waiting = waiting.exclude(task=task, group=group)
    if lane != Lane.COPY or not held:
        return waiting
    # Copies share a process. One's last attempt runs alone, so that a file which crashes it fails no other.
    if any(job.attempts == MAX_ATTEMPTS for job in held):
        return waiting.none()
    return waiting.exclude(attempts=MAX_ATTEMPTS - 1)


def take(job: Job) -> Claim | None:
    return claims.take(job, attempts=job.attempts + 1)


def run_in_turn(pk: int) -> None:
    """Run the job if it is its lane's next, and pass the turn on."""
    with _claiming:
        if not (job := Job.objects.filter(pk=pk, claim=None).first()):
            return
        if claim := take(job) if job == available(job.lane).first() else None:
            claims.held.add(claim)
    if claim:
        run(claim)
    dispatch(available(job.lane).first())


def run(claim: Claim) -> None:
    job = claim.work
    with claim.kept_alive():
        try:
            dispatch(available(job.lane).first())
            attempt(claim)
        except ClaimLost:
            pass
        except Exception as error:
            if will_pass(error):
                log.warning("%s waits for an outage to end: %s", job, error)
                put_back(claim)
            # If the job is gone, so are its files and rows, and that is what it stumbled over.
            elif claim.release():
                log.exception("Attempt %d of %s failed", job.attempts, job)


def attempt(claim: Claim) -> None:
    job = claim.work
    if job.attempts > MAX_ATTEMPTS:
        give_up(claim, Fault(GAVE_UP))
        return
    try:
        app.tasks[job.task].run(claim, **job.arguments)
        claim.row().delete()
    except InputError as error:
        give_up(claim, error)
    except ClaimLost:
        raise
    except Exception as error:
        if job.attempts < MAX_ATTEMPTS or will_pass(error) or not claim.row().exists():
            raise
        log.exception("The last attempt of %s failed", job)
        give_up(claim, Fault("The server's disk has too little room.") if is_full_disk(error) else Fault.of(error))


def give_up(claim: Claim, cause: InputError | Fault) -> None:
    with suppress(ClaimLost), claim.finishing():
        app.tasks[claim.work.task].give_up(cause, **claim.work.arguments)


def will_pass(error: Exception) -> bool:
    return is_outage(error) and not outgrew_the_disk(error)


def outgrew_the_disk(error: Exception) -> bool:
    """There is room again now that the job's own files are gone, so it would only fill the disk once more."""
    return is_full_disk(error) and shutil.disk_usage(settings.DATA_DIR).free > settings.RESERVED_DISK_BYTES


def put_back(claim: Claim) -> None:
    """An outage costs a job none of its attempts, even if it lasted so long that the sweeper took the job away."""
    job = claim.work
    untouched = Job.objects.filter(Q(claim=job.claim) | Q(claim=None), pk=job.pk, attempts=job.attempts)
    while True:
        claim.last_progress = time.monotonic()
        time.sleep(OUTAGE_PAUSE_SECONDS)
        try:
            untouched.update(**FREE, attempts=max(job.attempts - 1, 0))
            return
        except Error:
            connection.close()
