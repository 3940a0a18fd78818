"""A worker's hold on a job, a camera or a folder. Work may be done twice, but only its present holder can write."""

import faulthandler
import logging
import os
import socket
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from webapp.core.environment import whole_number
from webapp.core.jobs import progress
from webapp.core.jobs.models import Claimable, Job

HEARTBEAT_SECONDS = 3
SILENCE = timedelta(seconds=20)
HUNG_AFTER_SECONDS = whole_number("MIEN_HUNG_AFTER_SECONDS", 300)
FREE = {"claim": None, "heartbeat": None}

log = logging.getLogger(__name__)


class ClaimLost(Exception):
    """The work was cancelled, or given to another worker."""


class Claim:
    def __init__(self, work: Any) -> None:
        self.work = work
        self.lost = False
        self.last_progress = time.monotonic()

    def row(self) -> QuerySet:
        return type(self.work).objects.filter(pk=self.work.pk, claim=self.work.claim)

    def beat(self) -> None:
        if not self.row().update(heartbeat=timezone.now()):
            self.lost = True

    def release(self) -> bool:
        return bool(self.row().update(**FREE))

    def note_progress(self) -> None:
        self.last_progress = time.monotonic()
        if self.lost:
            raise ClaimLost

    def through[T](self, steps: Iterable[T]) -> Iterator[T]:
        """The same steps, each taken as a sign that the work has not hung."""
        for step in steps:
            self.note_progress()
            yield step

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        held.add(self)
        listening = progress.listener.set(self.note_progress)
        try:
            yield
        finally:
            progress.listener.reset(listening)
            held.discard(self)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that begins only if the work is still ours, and keeps it so until the end."""
        with transaction.atomic():
            self.beat()
            self.note_progress()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """A job's last transaction."""
        with self.writing():
            self.row().delete()
            yield


held: set[Claim] = set()  # by this process


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def take(work: Claimable, **changes: Any) -> Claim | None:
    """None if another worker was quicker."""
    mine = {"claim": uuid.uuid4(), "worker": worker_name(os.getpid()), "heartbeat": timezone.now(), **changes}
    if not type(work)._default_manager.filter(pk=work.pk, claim=None).update(**mine):
        return None
    vars(work).update(mine)
    return Claim(work)


def claimed(**conditions: Any) -> Iterator[QuerySet]:
    return (model._default_manager.filter(claim__isnull=False, **conditions) for model in Claimable.__subclasses__())


def release(**conditions: Any) -> None:
    for rows in claimed(**conditions):
        if rows.exists():  # asking takes no write lock
            rows.update(**FREE)


def release_from(worker: str, *, at_fault: bool) -> None:
    """Free what a worker held when it ended. Being stopped costs a job none of its attempts."""
    if not at_fault:
        Job.objects.filter(worker=worker, claim__isnull=False).update(**FREE, attempts=F("attempts") - 1)
    release(worker=worker)


def release_silent() -> None:
    release(heartbeat__lt=timezone.now() - SILENCE)


def keep_alive() -> None:
    """A worker's heartbeat thread. A hung decoder cannot be interrupted, so it ends the whole process."""
    faulthandler.enable()  # so that the log says where a decoder crashed
    while True:
        # A decoder that hangs with the interpreter's lock held stops this thread too, but not this timer.
        faulthandler.dump_traceback_later(HUNG_AFTER_SECONDS + HEARTBEAT_SECONDS, exit=True)
        time.sleep(HEARTBEAT_SECONDS)
        # In one order, so that no two transactions wait for each other's rows.
        ours = sorted(held.copy(), key=lambda claim: (claim.work._meta.label, claim.work.pk))
        for claim in ours:
            if time.monotonic() - claim.last_progress > HUNG_AFTER_SECONDS:
                log.error("%r has hung", claim.work)
                os._exit(1)
        try:
            if ours:
                with transaction.atomic():
                    for claim in ours:
                        claim.beat()
        except Error as error:
            log.warning("A heartbeat was not stored: %s", error)
            connection.close()
