"""The options and the output that `mien train` and `mien evaluate` share."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from emotions.errors import InputError

SPLITS = ("k-fold", "leave-one-out", "leave-subjects-out")
_MOST_NOTES = 10


def _check_output(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    """Refuses a mistyped folder before the long work, and a clip that the shell put here, as in `--out *.mp4`."""
    from emotions.media.files import is_footage

    if path and not path.parent.is_dir():
        raise click.BadParameter(f"The folder {path.parent} does not exist.")
    if path and path.is_file() and is_footage(path):
        raise click.BadParameter(f"That would overwrite {path}, which is a video or a photo.")
    return path


OUTPUT_FILE: dict[str, Any] = {
    "type": click.Path(dir_okay=False, writable=True, path_type=Path),
    "callback": _check_output,
}


@dataclass(frozen=True)
class Wanted:
    """What the user asks of the report."""

    folds: int | None
    json_file: Path | None
    plots: Path | None
    pose: bool

    @property
    def turned_heads(self) -> bool:
        return self.pose or self.plots is not None


def report_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `data`, `crops` and the fields of Wanted."""
    options = (
        click.argument("data", type=click.Path(exists=True, path_type=Path)),
        click.option("--crops", is_flag=True, help="Treat each image as one cropped face."),
        click.option("--folds", type=click.IntRange(2, 100), help="Use k-fold with this many folds.  [default: 5]"),
        click.option("--json", "json_file", **OUTPUT_FILE, help="Also write the report as JSON."),
        click.option(
            "--plots",
            type=click.Path(file_okay=False, path_type=Path),
            help="Save confusion, reliability and pose plots in this folder.",
        ),
        click.option("--pose", is_flag=True, help="Also report accuracy on turned heads. --plots implies this."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def refuse_overwriting(source: Path, *outputs: Path | None) -> None:
    if any(output and output.exists() and output.samefile(source) for output in outputs):
        raise click.UsageError(f"That would overwrite {source}; choose another name for the output.")


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        if error.filename is None:
            raise
        raise click.FileError(error.filename, error.strerror) from error


def watch(items: Sequence[Any], doing: str) -> Iterable[Any]:
    from tqdm import tqdm

    return tqdm(items, doing, leave=False, disable=None, unit="")


def warn_of(left_out: Sequence[str]) -> None:
    for note in left_out[:_MOST_NOTES]:
        click.echo(f"Left out {note}", err=True)
    if len(left_out) > _MOST_NOTES:
        click.echo(f"Left out {len(left_out):,} files in all; --json lists them.", err=True)


def show(report: dict[str, Any], wanted: Wanted) -> None:
    from emotions.evaluation.tables import as_text

    if wanted.json_file:
        wanted.json_file.write_text(json.dumps(report, indent=1, allow_nan=False) + "\n", encoding="utf-8")
    click.echo(as_text(report))
    if wanted.plots:
        from emotions.evaluation.plots import write_plots

        write_plots(report, wanted.plots)
