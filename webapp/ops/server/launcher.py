"""Runs the web server and the workers, starts again any that dies, and takes them all along when it stops."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error, connection

from webapp.core import write_ahead_log
from webapp.core.jobs import claims, queueing
from webapp.core.jobs.celery import create_queues
from webapp.core.jobs.models import Lane
from webapp.core.machines.models import Machine
from webapp.core.outages import is_outage
from webapp.ops.server import child, heartbeat, housekeeping
from webapp.ops.system import machines

SWEEP_SECONDS = 5
COPIES_SECONDS = 60
TIDY_SECONDS = 3600
RESTART_PAUSE_SECONDS = 2
FROZEN_AFTER_SECONDS = 15
DYING_FROM, DYING_SECONDS = 3, 300  # so many deaths in so long

log = logging.getLogger(__name__)
forking = multiprocessing.get_context("forkserver")


class Child:
    def __init__(self, role: str, listener: socket.socket | None = None) -> None:
        self.role, self.listener, self.restarts = role, listener, 0
        self.deaths: deque[float] = deque(maxlen=DYING_FROM)
        self.title = "web server" if listener else f"{role} worker"
        self.start()

    def start(self) -> None:
        self.started_at = self.heard_at = time.monotonic()
        self.pipe, its_end = forking.Pipe()
        with its_end:
            self.process = forking.Process(target=child.main, args=(self.role, its_end, self.listener))
            self.process.start()
        self.name = claims.worker_name(self.process.pid or 0)

    def wait_until_ready(self) -> None:
        try:
            self.pipe.recv_bytes()
            self.heard_at = time.monotonic()
        except EOFError:
            raise ChildProcessError(f"The {self.title} could not start; the lines above say why.") from None

    def end(self) -> None:
        """Every write is a transaction, so there is nothing to wait for."""
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def silence(self) -> float:
        """Seconds since its last heartbeat."""
        with suppress(EOFError, OSError):
            while self.pipe.poll():
                self.pipe.recv_bytes()
                self.heard_at = time.monotonic()
        return time.monotonic() - self.heard_at

    @property
    def is_up(self) -> bool:
        return self.process.is_alive() and self.silence() < FROZEN_AFTER_SECONDS

    def revive(self) -> bool:
        if self.silence() > claims.HUNG_AFTER_SECONDS + FROZEN_AFTER_SECONDS:
            self.process.kill()
        if self.process.is_alive() or time.monotonic() - self.started_at < RESTART_PAUSE_SECONDS:
            return False
        log.warning("The %s ended with status %d, and is being started again.", self.title, self.process.exitcode)
        ended = self.name
        self.end()
        self.restarts += 1
        self.deaths.append(time.monotonic())
        self.start()
        claims.release_from(ended, at_fault=True)
        return True

    def describe(self) -> dict[str, Any]:
        dying = len(self.deaths) == DYING_FROM and time.monotonic() - self.deaths[0] < DYING_SECONDS
        return {"role": self.role, "name": self.name, "up": self.is_up, "restarts": self.restarts, "dying": dying}


def start_forking() -> None:
    """Children are forked from a process that has done their imports and nothing else."""
    os.environ.update(
        MIEN_DATA_DIR=str(settings.DATA_DIR),
        PYTHONPATH=os.pathsep.join(map(os.path.abspath, sys.path)),
        PYTHONSAFEPATH="1",
    )
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores, and idle BLAS threads spin
    tempfile.gettempdir()  # settles ours, which gets the socket to that process and must have a short path
    os.environ["TMPDIR"] = str(settings.SCRATCH_DIR)  # request bodies are footage too
    forking.set_forkserver_preload(["webapp.ops.server.preload"])


def run(listener: socket.socket | None, lanes: Sequence[str], on_ready: Callable[[], None]) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    stopping = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal_number != signal.SIGHUP or signal.getsignal(signal_number) != signal.SIG_IGN:
            signal.signal(signal_number, lambda *_: stopping.set())
    prepare()
    start_forking()
    counts = {Lane.LONG: settings.LONG_WORKERS, Lane.LIVE: settings.CAMERA_WORKERS}
    children = [Child("web", listener)] if listener else []
    try:
        children += (Child(lane.value) for lane in Lane if lane in lanes for _ in range(counts.get(lane, 1)))
        for one in children:
            if not stopping.is_set():
                one.wait_until_ready()
        if not stopping.is_set():
            look_after(children)
            on_ready()
        supervise(children, stopping)
    finally:
        heartbeat.path().unlink(missing_ok=True)
        for one in children:
            one.end()
        with suppress(Error):  # without the database, the jobs go back when their heartbeat is missed
            connection.close()
            for one in children:
                claims.release_from(one.name, at_fault=False)
            machines.leave()


def prepare() -> None:
    housekeeping.clear_leftovers()
    if not settings.REDIS_URL:
        create_queues()
    if connection.vendor == "sqlite":  # so no other machine runs
        queueing.release_all()
        Machine.objects.all().delete()


def look_after(children: list[Child]) -> None:
    queueing.sweep()
    machines.report([one.describe() for one in children])
    if all(one.is_up for one in children):
        heartbeat.path().touch()


@contextmanager
def surviving(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("%s failed, and will be tried again: %s", what, error, exc_info=not is_outage(error))
        connection.close()


def repeat(chore: Callable[[], None], seconds: float) -> None:
    """In a thread of its own, so that a slow chore keeps no dead worker waiting."""

    def loop() -> None:
        while True:
            with surviving(chore.__name__):
                chore()
            connection.close()
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()


def supervise(children: list[Child], stopping: threading.Event) -> None:
    repeat(housekeeping.tidy, TIDY_SECONDS)
    repeat(housekeeping.drop_stale_copies, COPIES_SECONDS)
    repeat(write_ahead_log.empty, SWEEP_SECONDS)
    due = time.monotonic() + SWEEP_SECONDS
    while not stopping.is_set():
        with surviving("Looking after the workers"):
            if [one for one in children if one.revive()] or time.monotonic() >= due:
                due = time.monotonic() + SWEEP_SECONDS
                look_after(children)
        time.sleep(0.2)
