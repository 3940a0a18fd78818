"""The commands that run the server: all of it, or one of its halves on each machine."""

import os
import socket
from collections.abc import Callable, Sequence
from typing import Any

import click

from webapp.ops.server.child import WORKERS
from webapp.ops.server.startup import data_folder_to_ourselves, open_data_folder_apart, require_shared_services

LANES = tuple(WORKERS)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "the name is unknown"
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {reason.lower()}.") from error


def greet(host: str, port: int) -> None:
    from django.conf import settings

    from webapp.accounts.setup import needs_setup, setup_token

    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    if needs_setup():
        click.echo(f"Create the administrator with this one-time link: {address}/setup?token={setup_token()}")
    click.echo(f"Mien is ready at {address}/ and keeps its data in {settings.DATA_DIR}. Ctrl-C stops it.")


def launch(listener: socket.socket | None, lanes: Sequence[str], on_ready: Callable[[], None]) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores, and idle BLAS threads spin
    open_data_folder_apart()
    from webapp.ops.server import launcher

    with data_folder_to_ourselves():
        try:
            launcher.run(listener, lanes, on_ready)
        except ChildProcessError as error:
            raise click.ClickException(str(error)) from error


def listening(command: Callable[..., None]) -> Any:
    port = click.IntRange(0, 65535)
    command = click.option("--port", default=8000, show_default=True, type=port, help="0 takes any free port.")(command)
    return click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")(command)


@click.command()
@listening
def serve(host: str, port: int) -> None:
    """Run the web server and the workers."""
    with listen(host, port) as listener:
        launch(listener, LANES, lambda: greet(host, listener.getsockname()[1]))


@click.command()
@listening
def web(host: str, port: int) -> None:
    """Run the web server and a worker that sends messages, as one of several machines."""
    require_shared_services()
    with listen(host, port) as listener:
        launch(listener, ("send",), lambda: greet(host, listener.getsockname()[1]))


@click.command()
@click.option(
    "--lane", "lanes", type=click.Choice(LANES), multiple=True, help="Only this kind of work; may be repeated."
)
def worker(lanes: Sequence[str]) -> None:
    """Run workers alone, as one of several machines."""
    require_shared_services()
    launch(None, lanes or LANES, lambda: click.echo("The workers are ready. Ctrl-C stops them."))


@click.command()
def health() -> None:
    """Succeed if Mien runs on this data folder and all its processes are up."""
    from webapp.ops.server.heartbeat import is_beating

    if not is_beating():
        raise click.ClickException("Mien does not run on this data folder, or not all its processes are up.")
