"""`mien analyze`"""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from emotions.commands.hints import with_hints
from emotions.errors import InputError

if TYPE_CHECKING:
    from emotions.analysis import Analysis

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--json", "json_path", metavar="OUT", help="Write one line of JSON per recording. Use - for stdout.")
@click.option("--csv", "csv_path", metavar="OUT", help="Write a CSV row per face per frame. Use - for stdout.")
@click.option("--landmarks", is_flag=True, help="Add the 468 landmarks to each row of --csv.")
@click.option("--summary", metavar="OUT", help="Write a CSV row per track.")
@click.option("--storyboard", type=FOLDER, help="Save each storyboard in a new subfolder: frames and captions.txt.")
@click.option("--plot", type=FOLDER, help="Save a picture of each video's timeline in this folder.")
@click.option("--video", type=FOLDER, help="Save a silent copy of each video with boxes, labels and alerts.")
@click.option("--model", type=FILE, help="Use a model file from `mien train` or the lab.")
@click.option("--crops", is_flag=True, help="Treat each image as one cropped face, and never answer uncertain.")
@click.option("--rate", type=click.FloatRange(0.5, 30), default=5.0, help="How many frames to analyse per second.")
@click.option("--sensitivity", type=click.FloatRange(0, 1), default=0.5, help="Raise it to flag weaker expressions.")
@click.option("--group-size", type=click.IntRange(2), default=3, help="How many people an alert needs.")
@with_hints
def analyze(
    paths: tuple[str, ...],
    json_path: str | None,
    csv_path: str | None,
    landmarks: bool,
    summary: str | None,
    storyboard: Path | None,
    plot: Path | None,
    video: Path | None,
    model: Path | None,
    crops: bool,
    rate: float,
    sensitivity: float,
    group_size: int,
    hints: dict[str, Any],
) -> None:
    """Analyse videos, photos, ZIP files and folders, with no server."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny, and idle BLAS threads spin
    from tqdm import tqdm

    from emotions.batch import Batch
    from emotions.classifiers.files import load_model
    from emotions.events.flags import FlagSettings
    from emotions.media.folders import files_under
    from emotions.media.names import telling_part
    from emotions.recordings import Hints
    from emotions.reports import Reports

    if landmarks and not csv_path:
        raise click.ClickException("--landmarks only works together with --csv.")
    outputs = {"--json": json_path, "--csv": csv_path, "--summary": summary}
    written = _check_outputs(outputs)
    names = {file: telling_part(file, path) for path in paths for file in files_under(path)}
    files = [file for file in names if not _is_own_output(Path(file).resolve(), written, storyboard, plot, video)]
    if not files:
        raise click.ClickException("There are no files to analyse.")
    with ExitStack() as stack:
        try:
            classifier = load_model(model)
            for folder in filter(None, (storyboard, plot, video)):
                folder.mkdir(parents=True, exist_ok=True)
            documents, readings, summaries = (
                stack.enter_context(click.open_file(out, "wb")) if out else None for out in outputs.values()
            )
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            raise click.ClickException(f"Cannot write to {error.filename}: {str(error.strerror).lower()}.") from error
        layout = "{percentage:3.0f}% |{bar}| {elapsed} done, {remaining} left"
        bar = stack.enter_context(tqdm(total=len(files) + 1e-6, bar_format=layout, leave=False, disable=None))
        settings, reports = FlagSettings(sensitivity, group_size), Reports(readings, summaries, plot, video, landmarks)
        batch = Batch(
            classifier, settings, rate, crops, documents, storyboard, bar.update, reports, Hints(**hints), names
        )
        refused = False
        for outcome in batch.run(files):
            refused |= not outcome.analysis
            report = _report(outcome.analysis) if outcome.analysis else outcome.error
            stream = sys.stdout if outcome.analysis and "-" not in outputs.values() else sys.stderr
            bar.write(f"{_printable(outcome.file)}: {report}", stream)
    sys.exit(refused)


def _check_outputs(outputs: dict[str, str | None]) -> set[Path]:
    """The files that these options write."""
    from emotions.media.parts import holds_footage

    written: dict[Path, str] = {}
    for option, out in outputs.items():
        if not out:
            continue
        # As in `mien analyze --json *.mp4`, where the shell puts a clip in the place of OUT.
        if Path(out).is_file() and holds_footage(Path(out)):
            raise click.ClickException(f"{option} would overwrite {out}, which is a video or a photo.")
        if (other := written.setdefault(Path(out).resolve(), option)) != option:
            raise click.ClickException(f"{other} and {option} cannot both write to {out}.")
    return set(written)


def _is_own_output(
    path: Path, written: set[Path], boards: Path | None, plots: Path | None, videos: Path | None
) -> bool:
    from emotions.reports import PLOT_ENDING, VIDEO_ENDING

    if boards and path.parent.parent == boards.resolve() and (path.parent / "captions.txt").exists():
        return True
    return path in written or any(
        folder and path.name.endswith(ending) and path.parent == folder.resolve()
        for folder, ending in ((plots, PLOT_ENDING), (videos, VIDEO_ENDING))
    )


def _printable(name: str) -> str:
    return name if name.isprintable() else ascii(name)


def _report(analysis: Analysis) -> str:
    from emotions.events.coverage_wording import sentence_on
    from emotions.events.wording import clock_time

    coverage = analysis.coverage
    if analysis.media.kind == "photo":
        caption = analysis.storyboard[0].caption + ", cut short" * analysis.media.truncated
        unread = [] if coverage.faces else [sentence_on(coverage)]
        return "\n  ".join([caption, *analysis.media.remarks, *unread])
    alerts = [flag for flag in analysis.flags if flag.is_alert]
    counts = {"track": analysis.tracks, "alert": len(alerts), "note": len(analysis.flags) - len(alerts)}
    if coverage.level == "none" and not alerts:
        del counts["alert"]
    summary = [clock_time(analysis.media.duration) + " (cut short)" * analysis.media.truncated]
    summary += [f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items()]
    details = [f"{clock_time(flag.start)}  {flag.sentence}" for flag in alerts]
    if coverage.level != "good":
        details.append(sentence_on(coverage))
    return "\n  ".join([", ".join(summary), *analysis.media.remarks, *details])
