"""What every server command does first. Each step says in a sentence what is wrong."""

import multiprocessing
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click


def set_up_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error


def reach_services() -> None:
    from django.db import OperationalError, connection

    from webapp.ops.server import housekeeping

    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be opened: {error}") from error
    if os.environ.get("MIEN_S3_URL"):
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            with housekeeping.taking_turns("migrate"):
                housekeeping.create_bucket()
        except (BotoCoreError, ClientError) as error:
            raise click.ClickException(f"Check MIEN_S3_URL and its keys; the bucket cannot be used: {error}") from error


def open_data_folder() -> None:
    from webapp.core import counters
    from webapp.ops.server.housekeeping import migrate

    set_up_django()
    reach_services()
    with counters.kept():
        migrate()


def open_data_folder_apart() -> None:
    """In a process of its own, so that the launcher's children inherit neither its memory nor its connections."""

    def open_or_say_why() -> None:
        try:
            open_data_folder()
        except click.ClickException as error:
            error.show()
            sys.exit(error.exit_code)

    set_up_django()
    process = multiprocessing.get_context("fork").Process(target=open_or_say_why)
    process.start()
    process.join()
    if process.exitcode:
        sys.exit(1)


def open_installation(*, may_be_new: bool = False) -> None:
    """Run in the wrong folder, a command must not make one. A new one is meant only where a full path names it."""
    from webapp.core.deployment import SQLITE_FILE
    from webapp.core.environment import data_path

    if not os.environ.get("DATABASE_URL") and not (data_path() / SQLITE_FILE).exists():
        if not (may_be_new and Path(os.environ.get("MIEN_DATA_DIR", "")).expanduser().is_absolute()):
            raise click.ClickException(f"{data_path()} holds no installation; set MIEN_DATA_DIR as for the server.")
        open_data_folder()
        click.echo(f"{data_path()} held no installation, so a new one was made there.", err=True)
    else:
        open_data_folder()


@contextmanager
def data_folder_to_ourselves() -> Iterator[None]:
    from webapp.ops.server.housekeeping import lock

    with ExitStack() as held:
        try:
            held.enter_context(lock("serve", wait=False))
        except BlockingIOError:
            raise click.ClickException("Another `mien serve`, `web` or `worker` is using this data folder.") from None
        yield


def require_shared_services() -> None:
    from webapp.core.deployment import SHARED

    if missing := [name for name in SHARED if not os.environ.get(name)]:
        raise click.ClickException(
            f"Set {', '.join(missing)}, alike on every machine. On one machine, use `mien serve`."
        )
