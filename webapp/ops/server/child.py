"""A process of the launcher's: the web server, a worker of one lane, or the housekeeping."""

import ctypes
import gc
import os
import signal
import socket
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple


class Workers(NamedTuple):
    niceness: int
    threads: int = 1
    queues: tuple[str, ...] = ()


# By lane. Those that run inference on files have one thread each, and the long ones help with short files.
WORKERS = {
    "quick": Workers(0, queues=("quick",)),
    "long": Workers(5, queues=("long", "quick")),
    "join": Workers(0, 16, ("join",)),
    "copy": Workers(15, 4, ("copy",)),
    "send": Workers(0, 64, ("send",)),
    "live": Workers(2),
}
HEARTBEAT_SECONDS, UNUSED_SECONDS = 4, 20
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
WEB_CONNECTIONS = {"min_size": 2, "max_size": 20, "timeout": 10}


def main(role: str, launcher: Connection, its_pipes: Iterable[Connection], listener: socket.socket | None) -> None:
    from webapp.ops.server import housekeeping

    os.setpgrp()  # the terminal's Ctrl-C is for the launcher to act on
    for signal_number in STOP_SIGNALS:
        if signal.getsignal(signal_number) != signal.SIG_IGN:
            signal.signal(signal_number, signal.SIG_DFL)
    for pipe in its_pipes:  # or they would stay open when it has ended
        pipe.close()
    ready = threading.Event()

    def say_ready() -> None:
        launcher.send_bytes(b"ready")
        ready.set()

    threading.Thread(target=report_to, args=[launcher, ready], daemon=True).start()
    with suppress(OSError):
        Path("/proc/self/comm").write_text(f"mien {role}")  # its name in `top`, on Linux
    threading.Thread(target=give_back_memory, daemon=True).start()
    if listener:
        serve_web(listener, say_ready)
    elif role in WORKERS:
        work(role, say_ready)
    else:
        say_ready()
        housekeeping.run()


def report_to(launcher: Connection, ready: threading.Event) -> None:
    """The launcher sends nothing, and its end of the pipe closes however it ends."""
    with suppress(OSError):
        while not launcher.poll(HEARTBEAT_SECONDS):
            if ready.is_set():
                launcher.send_bytes(b"alive")
    os._exit(0)


def give_back_memory() -> None:
    """glibc keeps what frames and networks have freed, unless it is asked. Other C libraries have no such call."""
    from emotions.network import unload_unused

    trim = getattr(ctypes.CDLL(None), "malloc_trim", lambda _: None)
    while True:
        time.sleep(UNUSED_SECONDS)
        unload_unused()
        gc.collect()
        trim(0)


def serve_web(listener: socket.socket, say_ready: Callable[[], None]) -> None:
    import uvicorn
    from django.db import connection

    from webapp.core.jobs.celery import app
    from webapp.ops.server.asgi import application

    if connection.vendor == "postgresql":  # each request has a thread, and would open a connection, of its own
        connection.settings_dict["OPTIONS"]["pool"] = WEB_CONNECTIONS
    app.producer_pool.acquire().release()
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        server_header=False,
        # Longer than clients and proxies keep an idle connection. A request that crosses its closing is lost.
        timeout_keep_alive=130,
        ws_max_size=2**20,
        ws_per_message_deflate=False,  # most of what sockets carry is JPEG
    )
    config.load()
    say_ready()
    uvicorn.Server(config).run([listener])


def work(lane: str, say_ready: Callable[[], None]) -> None:
    from webapp.cameras import service
    from webapp.core.jobs import claims

    def begin() -> None:
        os.nice(workers.niceness)  # any sooner would slow the start
        say_ready()

    workers = WORKERS[lane]
    threading.Thread(target=claims.keep_alive, daemon=True).start()
    if workers.queues:
        run_celery(lane, workers, begin)
    else:
        begin()
        service.run()


def run_celery(lane: str, workers: Workers, on_ready: Callable[[], None]) -> None:
    from celery import signals

    from webapp.core.jobs.celery import app

    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # once for each worker is noise
    warnings.filterwarnings("ignore", r"\s*In Celery 5.1")  # about a setting that we make
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Django's stays
    signals.worker_ready.connect(lambda **_: on_ready(), weak=False)
    app.Worker(
        hostname=f"{lane}-{os.getpid()}@{socket.gethostname()}",
        queues=workers.queues,
        pool="solo" if workers.threads == 1 else "threads",
        concurrency=workers.threads,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
