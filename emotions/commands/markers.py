"""`mien markers`"""

import csv
from itertools import chain
from pathlib import Path

import click

from emotions.commands import reporting
from emotions.errors import InputError


@click.command()
@click.argument("video", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, **reporting.OUTPUT_FILE, help="The CSV file to write.")
def markers(video: Path, out: Path) -> None:
    """Track the triangle method's markers through VIDEO, and save them as CSV.

    Each row is one face in one frame: the time, the face's number, each marker in pixels, and the fifteen features,
    measured with the distance between the eyes as the unit. A face that loses a marker gets a new number.
    """
    from emotions.media.files import open_media
    from emotions.methods.markers import COLUMNS, follow_markers

    reporting.refuse_overwriting(video, out)
    with reporting.plain_errors():
        followed = follow_markers(open_media(video).frames(None))
        if (first := next(followed, None)) is None:
            raise InputError(f"No face was found in {video.name}.")
        with out.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(chain([COLUMNS, first.row()], (found.row() for found in followed)))
    click.echo(f"Wrote {out}.")
