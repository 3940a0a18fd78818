import os
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import click

from emotions.errors import InputError
from webapp.ops.backup.drafts import whole_or_nothing
from webapp.ops.server.startup import data_folder_to_ourselves, open_installation, reach_services, set_up_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write everything to a new ZIP file. The server may go on running."""
    if file.exists():
        raise click.ClickException(f"{file} exists already.")
    open_installation()
    from webapp.ops.backup import writing

    name = click.format_filename(file, shorten=True)
    try:
        with writing.entered_in_audit_log(name) as entry, whole_or_nothing(file) as content:
            manifest = writing.write(content, entry)
    except OSError as error:
        raise click.ClickException(f"{file} could not be written: {error.strerror or error}.") from error
    size = file.stat().st_size / 10**6
    click.echo(f"Wrote {file} ({size:,.1f} MB; recordings: {manifest['recordings']:,}). It holds footage and secrets.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill a new installation, embedded or scaled, from a backup."""
    set_up_django()
    reach_services()
    from django.conf import settings

    from webapp.core.environment import SECRET_KEY_FILE
    from webapp.ops.backup import reading

    try:
        with data_folder_to_ourselves(), ZipFile(file) as archive:
            manifest = reading.restore(archive)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise click.ClickException(f"{file} is damaged, cut off or not a backup: {error}.") from error
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from error
    key_file = settings.DATA_DIR / SECRET_KEY_FILE
    key_file.write_text(f"{manifest['secret_key']}\n")
    place = "the database" if os.environ.get("DATABASE_URL") else settings.DATA_DIR
    click.echo(f"Restored the {reading.title_of(manifest)} into {place} (recordings: {manifest['recordings']:,}).")
    if os.environ.get("MIEN_SECRET_KEY") not in (None, "", manifest["secret_key"]):
        click.echo(f"MIEN_SECRET_KEY is not the backup's, so everyone must sign in again. That one is in {key_file}.")
