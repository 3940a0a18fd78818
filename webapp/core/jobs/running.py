"""Claiming a job and running it. A job may run more than once, but only its present holder can write."""

import faulthandler
import logging
import os
import shutil
import socket
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from emotions.errors import Fault, InputError
from webapp.core.environment import whole_number
from webapp.core.jobs import progress, sharing
from webapp.core.jobs.models import Job, Lane
from webapp.core.outages import is_full_disk, is_outage

MAX_ATTEMPTS = 3
MOST_COPIES = 3  # at once. They can take hours, so their worker has one more thread, for what is urgent
HEARTBEAT_SECONDS = 3
HUNG_AFTER_SECONDS = whole_number("MIEN_HUNG_AFTER_SECONDS", 300)
OUTAGE_PAUSE_SECONDS = 2
GAVE_UP = f"Mien's worker crashed or hung {MAX_ATTEMPTS} times during this work; the server's log has more."

log = logging.getLogger(__name__)
T = TypeVar("T")


class ClaimLost(Exception):
    """The job was cancelled, or given to another worker."""


class Claim:
    """A worker's hold on a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.lost = False
        self.last_progress = time.monotonic()

    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim)

    def beat(self) -> None:
        if not self.row().update(heartbeat=timezone.now()):
            self.lost = True

    def note_progress(self) -> None:
        self.last_progress = time.monotonic()
        if self.lost:
            raise ClaimLost

    def through(self, steps: Iterable[T]) -> Iterator[T]:
        """The same steps, each taken as a sign that the job has not hung."""
        for step in steps:
            self.note_progress()
            yield step

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that begins only if the job is still ours, and keeps it so until the end."""
        with transaction.atomic():
            self.beat()
            self.note_progress()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The job's last transaction."""
        with self.writing():
            yield
            self.row().delete()


_held: set[Claim] = set()
_claiming = threading.Lock()


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def available(lane: str) -> QuerySet[Job]:
    waiting = Job.objects.filter(lane=lane, claim=None)
    if lane == Lane.LIVE:
        return sharing.for_worker(waiting, worker_name(os.getpid()))
    copies = [claim.job for claim in _held.copy() if claim.job.lane == Lane.COPY]
    if lane != Lane.COPY or not copies:
        return waiting
    if sum(job.rank > Job.URGENT for job in copies) >= MOST_COPIES:
        waiting = waiting.filter(rank=Job.URGENT)
    # Copies share a process. One's last attempt runs alone, so that a file which crashes it fails no other.
    if any(job.attempts == MAX_ATTEMPTS for job in copies):
        return waiting.none()
    return waiting.exclude(attempts=MAX_ATTEMPTS - 1)


def claim_next(lanes: Sequence[str]) -> Claim | None:
    for lane in lanes:
        waiting = available(lane)
        while job := waiting.order_by("rank", "id").first():
            job.claim = uuid.uuid4()
            mine = {"claim": job.claim, "worker": worker_name(os.getpid()), "heartbeat": timezone.now()}
            if waiting.filter(pk=job.pk, attempts=job.attempts).update(**mine, attempts=F("attempts") + 1):
                job.attempts += 1
                return Claim(job)
    return None


def give_up(claim: Claim, cause: InputError | Fault) -> None:
    with suppress(ClaimLost), claim.finishing():
        import_string(claim.job.on_failure)(cause, **claim.job.arguments)


def run(claim: Claim) -> None:
    job = claim.job
    _held.add(claim)
    listening = progress.listener.set(claim.note_progress)
    try:
        attempt(claim)
    except ClaimLost:
        pass
    except Exception as error:
        if will_pass(error):
            log.warning("%s%s waits for an outage to end: %s", job.handler, job.arguments, error)
            put_back(claim)
        # If the job is gone, so are its files and rows, and that is what it stumbled over.
        elif claim.row().update(claim=None, heartbeat=None):
            log.exception("Attempt %d of %s%s failed", job.attempts, job.handler, job.arguments)
    finally:
        progress.listener.reset(listening)
        _held.discard(claim)


def attempt(claim: Claim) -> None:
    if claim.job.attempts > MAX_ATTEMPTS:
        give_up(claim, Fault(GAVE_UP))
        return
    try:
        import_string(claim.job.handler)(claim, **claim.job.arguments)
        claim.row().delete()
    except InputError as error:
        give_up(claim, error)
    except ClaimLost:
        raise
    except Exception as error:
        if claim.job.attempts < MAX_ATTEMPTS or will_pass(error) or not claim.row().exists():
            raise
        log.exception("The last attempt of %s%s failed", claim.job.handler, claim.job.arguments)
        give_up(claim, Fault("The server's disk has too little room.") if is_full_disk(error) else Fault.of(error))


def will_pass(error: Exception) -> bool:
    return is_outage(error) and not outgrew_the_disk(error)


def outgrew_the_disk(error: Exception) -> bool:
    """There is room again now that the job's own files are gone, so it would only fill the disk once more."""
    return is_full_disk(error) and shutil.disk_usage(settings.DATA_DIR).free > settings.RESERVED_DISK_BYTES


def put_back(claim: Claim) -> None:
    """An outage costs a job none of its attempts, even if it lasted so long that the sweeper took the job away."""
    job = claim.job
    untouched = Job.objects.filter(Q(claim=job.claim) | Q(claim=None), pk=job.pk, attempts=job.attempts)
    while True:
        claim.last_progress = time.monotonic()
        time.sleep(OUTAGE_PAUSE_SECONDS)
        try:
            untouched.update(claim=None, heartbeat=None, attempts=max(job.attempts - 1, 0))
            return
        except Error:
            connection.close()


def claims(lanes: Sequence[str]) -> Iterator[Claim]:
    """One job after another, until none waits. The caller runs each."""
    while True:
        with _claiming:
            if not (claim := claim_next(lanes)):
                return
            _held.add(claim)
        yield claim


def keep_claims_alive() -> None:
    """A worker's heartbeat thread. A hung decoder cannot be interrupted, so it ends the whole process."""
    faulthandler.enable()  # so that the log says where a decoder crashed
    while True:
        # A decoder that hangs with the interpreter's lock held stops this thread too, but not this timer.
        faulthandler.dump_traceback_later(HUNG_AFTER_SECONDS + HEARTBEAT_SECONDS, exit=True)
        time.sleep(HEARTBEAT_SECONDS)
        for claim in _held.copy():
            if time.monotonic() - claim.last_progress > HUNG_AFTER_SECONDS:
                log.error("%s%s has hung", claim.job.handler, claim.job.arguments)
                os._exit(1)
            try:
                claim.beat()
            except Error as error:
                log.warning("A heartbeat was not stored: %s", error)
                connection.close()
