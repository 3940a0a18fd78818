"""Analyses many files, several photos at a time, into result documents and storyboard folders."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from emotions.analysis import Analysis, analyse_chunks
from emotions.classifiers.base import Model
from emotions.document import TrackSpool, write_refusal
from emotions.errors import InputError
from emotions.events.flags import FlagSettings
from emotions.inference import see, see_cutout
from emotions.media.base import Media
from emotions.media.parts import Part, packed_in, parts_of
from emotions.readings import Readings
from emotions.recordings import Hints, open_recording
from emotions.reports import Report, Reports
from emotions.storyboard_folder import ReadingSpool, write_storyboard
from emotions.threads import FILES_AT_ONCE, in_parallel

_LONGEST_NAME = 200  # bytes, which leaves room for an ending

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    file: str
    analysis: Analysis | None
    error: str = ""
    spool: TrackSpool | None = None
    report: Report | None = None


@dataclass(frozen=True)
class Batch:
    model: Model
    settings: FlagSettings
    rate: float
    crops: bool = False
    documents: IO[bytes] | None = None
    storyboards: Path | None = None
    on_progress: Callable[[float], object] = lambda share: None  # is told each further share of a file that is done
    reports: Reports = field(default_factory=Reports)
    hints: Hints = field(default_factory=Hints)
    names: Mapping[str, str] = field(default_factory=dict)  # the part of each file's path that tells of camera and time

    def run(self, files: Sequence[str]) -> Iterator[Outcome]:
        """One outcome for each recording, in order. A file that is refused never stops the others."""
        members = (name for file in files for name, _ in packed_in(Path(file)))
        self.reports.write_headings([*files, *members], self.model.labels)
        parts = ((file, part, not n) for file in files for n, part in enumerate(parts_of(Path(file))))
        for outcome in in_parallel(lambda found: self._attempt(*found), parts, FILES_AT_ONCE):
            if self.documents:
                self.documents.writelines(self._document(outcome))
                self.documents.flush()
            if outcome.report and outcome.analysis:
                outcome.report.write_rows(outcome.analysis)
            yield outcome

    def _document(self, outcome: Outcome) -> Iterator[bytes]:
        if not outcome.analysis or not outcome.spool:
            yield write_refusal(outcome.file, outcome.error)
            return
        with outcome.spool as spool:
            yield from outcome.analysis.document(outcome.file, spool, self.model)

    def _attempt(self, path: str, part: Part, is_first: bool) -> Outcome:
        file = path + part.suffix
        try:
            media = open_recording(part, self.names.get(path, Path(path).name), self.hints)
            name = os.fsdecode(os.fsencode(Path(path).name + part.suffix.replace("/", "_"))[-_LONGEST_NAME:])
            return self._analyse(file, name, media, self.on_progress if is_first else lambda share: None)
        except InputError as error:
            return Outcome(file, None, str(error))
        except Exception as error:
            log.debug("Analysing %s failed", file, exc_info=True)
            return Outcome(file, None, f"Mien ran into a fault of its own ({type(error).__name__}: {error}).")

    def _analyse(self, file: str, name: str, media: Media, on_progress: Callable[[float], object]) -> Outcome:
        """`name` is for the files and the folder that are made of it."""
        done = 0.0
        if self.crops and media.info.kind != "photo":
            raise InputError("This is a video, and --crops takes only pictures of one face each.")
        spool = TrackSpool() if self.documents else None
        kept = ReadingSpool() if self.storyboards else None
        report = Report(self.reports, file, self.model.labels)

        def take(readings: Readings, until: float) -> None:
            nonlocal done
            for store in (spool, kept, report):
                if store:
                    store.add(readings)
            share = min(until / media.info.duration, 1) if media.info.duration else 0
            on_progress(max(share - done, 0))
            done = max(share, done)

        with ExitStack() as cleanup:
            cleanup.callback(lambda: on_progress(1 - done))
            chunks = (
                [see_cutout(next(media.frames(None)), self.model)]
                if self.crops
                else see(media, self.model, rate=self.rate)
            )
            analysis = analyse_chunks(
                media.info, self.model, chunks, take, self.settings, self.reports.numbering_of(media)
            )
            report.write_pictures(name, media, analysis, self.rate)
            if self.storyboards and kept:
                cleanup.callback(kept.close)
                write_storyboard(self.storyboards, name, media, analysis.storyboard, kept)
        return Outcome(file, analysis, spool=spool, report=report)
