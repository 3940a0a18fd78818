"""What every server command does first. Each step says in a sentence what is wrong."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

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
    from webapp.ops.server.housekeeping import migrate

    set_up_django()
    reach_services()
    migrate()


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
