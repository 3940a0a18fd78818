"""
Runs the web server and the workers, starts again any that dies, and takes them all along when it stops.

They are forked from this process, to share its memory. So it starts no thread, and talks only to the database, whose
connection it closes before a fork, and to the broker, whose connections Celery renews after one.
"""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from typing import Any

from django.conf import settings
from django.db import Error, connection

from webapp.core.jobs import broker, claims, queueing
from webapp.core.jobs.models import QUEUES, Lane
from webapp.core.machines.models import Machine
from webapp.ops.server import child, heartbeat, housekeeping
from webapp.ops.system import machines

SWEEP_SECONDS = 5
RESTART_PAUSE_SECONDS, RETRY_SECONDS = 2, 0.2
FROZEN_AFTER_SECONDS = 15
DYING_FROM, DYING_SECONDS = 3, 300  # so many deaths in so long

log = logging.getLogger(__name__)
forking = multiprocessing.get_context("fork")
pipes: set[Connection] = set()  # our ends


class Child:
    def __init__(self, role: str, listener: socket.socket | None = None) -> None:
        self.role, self.listener, self.restarts = role, listener, 0
        self.deaths: deque[float] = deque(maxlen=DYING_FROM)
        self.title = "web server" if listener else f"{role} worker"
        self.start()

    def start(self) -> None:
        self.started_at = self.heard_at = time.monotonic()
        self.pipe, its_end = forking.Pipe()
        pipes.add(self.pipe)
        connection.close()
        gc.freeze()  # else the child would copy every object, when its collector first writes to them
        with its_end:
            self.process = forking.Process(target=child.main, args=(self.role, its_end, pipes, self.listener))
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
        pipes.discard(self.pipe)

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


def run(listener: socket.socket | None, lanes: Sequence[str], on_ready: Callable[[], None]) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    stopping, stop = forking.Pipe(duplex=False)
    for signal_number in child.STOP_SIGNALS:
        if signal_number != signal.SIGHUP or signal.getsignal(signal_number) != signal.SIG_IGN:
            signal.signal(signal_number, lambda *_: stop.send_bytes(b""))
    prepare()
    counts = {Lane.LONG: settings.LONG_WORKERS, Lane.LIVE: settings.CAMERA_WORKERS}
    children = [Child("web", listener)] if listener else []
    try:
        children += (Child(lane.value) for lane in Lane if lane in lanes for _ in range(counts.get(lane, 1)))
        children.append(Child("housekeeping"))
        for one in children:
            if not stopping.poll():
                one.wait_until_ready()
        if not stopping.poll():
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
    os.environ["TMPDIR"] = tempfile.tempdir = str(settings.SCRATCH_DIR)  # request bodies are footage too
    if not settings.REDIS_URL:
        broker.install_bells(QUEUES)
    if connection.vendor == "sqlite":  # so no other machine runs
        queueing.release_all()
        Machine.objects.all().delete()
    import_module("webapp.ops.server.preload")


def look_after(children: list[Child]) -> None:
    queueing.sweep()
    machines.report([one.describe() for one in children])
    if all(one.is_up for one in children):
        heartbeat.path().touch()


def supervise(children: list[Child], stopping: Connection) -> None:
    due = time.monotonic() + SWEEP_SECONDS
    while not stopping.poll():
        with housekeeping.surviving("Looking after the workers"):
            if [one for one in children if one.revive()] or time.monotonic() >= due:
                due = time.monotonic() + SWEEP_SECONDS
                look_after(children)
        living = [one.process.sentinel for one in children if one.process.is_alive()]
        pause = due - time.monotonic() if len(living) == len(children) else 0
        wait([stopping, *living], max(pause, RETRY_SECONDS))
