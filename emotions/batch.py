"""Analyses many files, several photos at a time, into result documents and storyboard folders."""

import logging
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
from emotions.media.parts import Part, parts_of
from emotions.readings import Readings
from emotions.recordings import Hints, open_recording
from emotions.storyboard_folder import ReadingSpool, write_storyboard
from emotions.threads import FILES_AT_ONCE, in_parallel

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    file: str
    analysis: Analysis | None
    error: str = ""
    spool: TrackSpool | None = None


@dataclass(frozen=True)
class Batch:
    model: Model
    settings: FlagSettings
    rate: float
    crops: bool = False
    documents: IO[bytes] | None = None
    storyboards: Path | None = None
    on_progress: Callable[[float], object] = lambda share: None  # is told each further share of a file that is done
    hints: Hints = field(default_factory=Hints)
    names: Mapping[str, str] = field(default_factory=dict)  # the part of each file's path that tells of camera and time

    def run(self, files: Sequence[str]) -> Iterator[Outcome]:
        """One outcome for each recording, in order. A file that is refused never stops the others."""
        parts = ((file, part, not n) for file in files for n, part in enumerate(parts_of(Path(file))))
        for outcome in in_parallel(lambda found: self._attempt(*found), parts, FILES_AT_ONCE):
            if self.documents:
                self.documents.writelines(self._document(outcome))
                self.documents.flush()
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
            return self._analyse(file, media, self.on_progress if is_first else lambda share: None)
        except InputError as error:
            return Outcome(file, None, str(error))
        except Exception as error:
            log.debug("Analysing %s failed", file, exc_info=True)
            return Outcome(file, None, f"Mien ran into a fault of its own ({type(error).__name__}: {error}).")

    def _analyse(self, file: str, media: Media, on_progress: Callable[[float], object]) -> Outcome:
        done = 0.0
        if self.crops and media.info.kind != "photo":
            raise InputError("This is a video, and --crops takes only pictures of one face each.")
        spool = TrackSpool() if self.documents else None
        kept = ReadingSpool() if self.storyboards else None

        def take(readings: Readings, until: float) -> None:
            nonlocal done
            for store in (spool, kept):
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
            analysis = analyse_chunks(media.info, self.model, chunks, take, self.settings)
            if self.storyboards and kept:
                cleanup.callback(kept.close)
                write_storyboard(self.storyboards, Path(file).name, media, analysis.storyboard, kept)
        return Outcome(file, analysis, spool=spool)
