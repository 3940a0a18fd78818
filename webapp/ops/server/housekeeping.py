"""Preparing the data folder, and removing what has served its purpose. Only a retention period removes footage."""

import fcntl
import logging
import shutil
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from webapp.core import write_ahead_log
from webapp.core.outages import is_outage

DISK_SECONDS, COPIES_SECONDS, TIDY_SECONDS = 5, 60, 3600

log = logging.getLogger(__name__)


@contextmanager
def lock(name: str, *, wait: bool) -> Iterator[None]:
    """Held against other processes on this data folder. Without `wait`, raises BlockingIOError if one has it."""
    with (settings.DATA_DIR / f"{name}.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def taking_turns(name: str) -> Iterator[None]:
    """Held against every process of the installation, on whichever machine."""
    if connection.vendor == "sqlite":
        with lock(name, wait=True):
            yield
        return
    holder = connection.copy()  # the lock ends with it
    try:
        holder.cursor().execute("SELECT pg_advisory_lock(%s)", [zlib.crc32(f"mien {name}".encode())])
        yield
    finally:
        holder.close()


def create_bucket() -> None:
    from webapp.core.storage import bucket

    if bucket():
        bucket().create_if_missing()


def migrate() -> None:
    with taking_turns("migrate"):
        call_command("migrate", verbosity=0, skip_checks=True)


def clear_leftovers() -> None:
    """Only while no process of this data folder runs."""
    shutil.rmtree(settings.SCRATCH_DIR)
    settings.SCRATCH_DIR.mkdir(0o700)
    for path in settings.DATA_DIR.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()


def drop_stale_copies() -> None:
    """Each machine does this for its own disk."""
    from webapp.core import storage
    from webapp.footage.uploads import receiving

    storage.drop_stale_copies()
    receiving.drop_stale_copies()


def tidy() -> None:
    from webapp.analysis import scheduling
    from webapp.footage.recordings import orphans
    from webapp.footage.tasks import schedule_retention
    from webapp.footage.uploads import receiving
    from webapp.ops.system import machines
    from webapp.review.clips import exporting
    from webapp.review.site.tasks import count_missing
    from webapp.review.updates import feeds

    with taking_turns("tidy"):
        schedule_retention()
        scheduling.measure_missing_coverage()
        count_missing()
        feeds.prune()
        exporting.discard_old()
        receiving.discard_abandoned()
        orphans.remove()
        machines.forget_silent()
        call_command("clearsessions", skip_checks=True)


@contextmanager
def surviving(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("%s failed, and will be tried again: %s", what, error, exc_info=not is_outage(error))
        connection.close()


def repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        with surviving(chore.__name__):
            chore()
        if seconds > DISK_SECONDS:  # PostgreSQL has only so many
            connection.close()
        time.sleep(seconds)


def run() -> None:
    """Each chore has a thread, so that a slow one keeps no other waiting."""
    from webapp.notifications import disk

    for chore in (tidy, TIDY_SECONDS), (drop_stale_copies, COPIES_SECONDS), (disk.watch, DISK_SECONDS):
        threading.Thread(target=repeat, args=chore, daemon=True).start()
    repeat(write_ahead_log.empty, DISK_SECONDS)
