"""A process of the launcher's: the web server, or a worker of one lane."""

import os
import socket
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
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
HEARTBEAT_SECONDS = 2
WEB_CONNECTIONS = {"min_size": 2, "max_size": 20, "timeout": 10}


def main(role: str, launcher: Connection, listener: socket.socket | None) -> None:
    os.setpgrp()  # the terminal's Ctrl-C is for the launcher to act on
    ready = threading.Event()

    def say_ready() -> None:
        launcher.send_bytes(b"ready")
        ready.set()

    threading.Thread(target=report_to, args=[launcher, ready], daemon=True).start()
    with suppress(OSError):
        Path("/proc/self/comm").write_text(f"mien {role}")  # its name in `top`, on Linux
    import_module("webapp.ops.server.preload")
    if listener:
        serve_web(listener, say_ready)
    else:
        work(role, say_ready)


def report_to(launcher: Connection, ready: threading.Event) -> None:
    """The launcher sends nothing, and its end of the pipe closes however it ends."""
    with suppress(OSError):
        while not launcher.poll(HEARTBEAT_SECONDS):
            if ready.is_set():
                launcher.send_bytes(b"alive")
    os._exit(0)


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
    from emotions.inference import warm_up
    from webapp.analysis.classifier import default_model
    from webapp.cameras import service
    from webapp.core.jobs import claims

    def begin() -> None:
        os.nice(workers.niceness)  # any sooner would slow the start
        say_ready()

    workers = WORKERS[lane]
    if workers.threads == 1:
        warm_up(default_model())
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
