import os
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import click

from emotions.errors import InputError
from webapp.ops.server.startup import data_folder_to_ourselves, open_data_folder, reach_services, set_up_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write everything to a new ZIP file. The server may go on running."""
    from webapp.core.environment import data_path

    if file.exists():
        raise click.ClickException(f"{file} exists already.")
    if not os.environ.get("DATABASE_URL") and not (data_path() / "mien.sqlite3").exists():
        raise click.ClickException(f"{data_path()} holds no installation; set MIEN_DATA_DIR as for the server.")
    open_data_folder()
    from webapp.ops.backup.writing import write

    draft = file.with_name(f"{file.name}.unfinished")
    try:
        with draft.open("wb") as content:
            manifest = write(content)
            content.flush()
            os.fsync(content.fileno())
        draft.replace(file)
    except OSError as error:
        raise click.ClickException(f"{file} could not be written: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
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
    click.echo(f"Restored the backup of {manifest['made_at'][:19]} UTC (recordings: {manifest['recordings']:,}).")
    if os.environ.get("MIEN_SECRET_KEY") not in (None, "", manifest["secret_key"]):
        click.echo(f"MIEN_SECRET_KEY is not the backup's, so everyone must sign in again. That one is in {key_file}.")
