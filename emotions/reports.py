"""What a batch writes for researchers: readings and tracks as CSV, and each video's plot and annotated copy."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from emotions.analysis import Analysis
from emotions.media.base import Media
from emotions.readings import Readings
from emotions.results import summary, table
from emotions.results.numbering import NumberedReadings, Numbering
from emotions.results.video import write_video
from emotions.spreadsheets import heading, lines
from emotions.storyboard_folder import ReadingSpool

PLOT_ENDING, VIDEO_ENDING = ".timeline.png", ".annotated.mp4"


@dataclass(frozen=True)
class Reports:
    """Where each goes, if it is wanted."""

    readings: IO[bytes] | None = None
    summaries: IO[bytes] | None = None
    plots: Path | None = None
    videos: Path | None = None
    landmarks: bool = False

    def numbering_of(self, media: Media) -> Numbering | None:
        return Numbering(media, self.landmarks) if self.readings else None

    def write_headings(self, files: Sequence[str], labels: Sequence[str]) -> None:
        # Many programs take the byte order mark for part of the first name, so it is there only if Excel needs it.
        marked = not all(text.isascii() for text in (*files, *labels))
        if self.readings:
            self.readings.write(heading(table.numbered_columns(labels, self.landmarks), marked))
        if self.summaries:
            self.summaries.write(heading(["file", *summary.columns(labels)], marked))


class Report:
    """One file's part. Its rows wait on disk, since files are analysed side by side and one may yet be refused."""

    def __init__(self, wanted: Reports, file: str, labels: Sequence[str]) -> None:
        self._wanted, self._file = wanted, file
        self._rows = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 (closed by write_rows)
        self._tracks = summary.TrackSummaries(labels) if wanted.summaries else None
        self._kept = ReadingSpool() if wanted.videos else None

    def add(self, readings: Readings) -> None:
        if isinstance(readings, NumberedReadings):
            self._rows.write(table.numbered_lines(self._file, readings))
        for store in (self._tracks, self._kept):
            if store:
                store.add(readings)

    def write_pictures(self, name: str, media: Media, analysis: Analysis, rate: float) -> None:
        plots, videos = self._wanted.plots, self._wanted.videos
        if analysis.media.kind == "photo":
            return
        if plots:
            with _new_file(plots, name, PLOT_ENDING) as path:
                analysis.plot(name).savefig(path)
        if videos and self._kept:
            with _new_file(videos, name, VIDEO_ENDING) as path:
                write_video(path, media, self._kept.pieces(), analysis.flags, rate)

    def write_rows(self, analysis: Analysis) -> None:
        with self._rows as rows:
            if self._wanted.readings:
                rows.seek(0)
                shutil.copyfileobj(rows, self._wanted.readings)
        if self._wanted.summaries and self._tracks:
            tracks = self._tracks.rows(analysis.flags)
            self._wanted.summaries.write(lines([self._file, *track.values()] for track in tracks))
        if self._kept:
            self._kept.close()


@contextmanager
def _new_file(folder: Path, name: str, ending: str) -> Iterator[Path]:
    """Never one that exists, since recorders give many clips the same name. It goes unless it is written whole."""
    for copy in itertools.count(1):
        path = folder / f"{name}{f' ({copy})' * (copy > 1)}{ending}"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    try:
        yield path
    except BaseException:
        path.unlink()
        raise
