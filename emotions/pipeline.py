"""The one driver of the cheap half, for files, cameras and flagging again.

It makes tracks, readings, flags and coverage of what inference saw. It looks only backwards, so footage
gives the same results however it is cut into chunks.
"""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from emotions.classifiers.base import Model
from emotions.events.coverage import Coverage, CoverageMeter, Tally
from emotions.events.flagger import Flagger
from emotions.events.flags import Flag, FlagSettings
from emotions.events.history import MEMORY
from emotions.faces.tracker import Tracker
from emotions.inference import Chunk
from emotions.media.base import MediaInfo
from emotions.readings import FrameReadings, Readings
from emotions.temporal import TemporalReader


class Update(NamedTuple):
    chunk: Chunk[Readings]  # read over time, and with final track numbers
    flags: list[Flag]  # those that are new or changed
    tally: Tally  # what it adds to the coverage


class Pipeline:
    def __init__(self, info: MediaInfo, model: Model | None, settings: FlagSettings = FlagSettings()) -> None:
        """Stored readings, which go to `replay`, need no model."""
        self.media = replace(info, duration=0.0)  # as far as it has been read
        self._tracker, self._reader = Tracker(), model and TemporalReader(model, stills=info.kind != "video")
        self._flagger, self._meter = Flagger(info, settings), CoverageMeter(info, settings)

    @property
    def flags(self) -> list[Flag]:
        return self._flagger.flags

    @property
    def coverage(self) -> Coverage:
        return self._meter.total.coverage()

    def update(self, chunk: Chunk[FrameReadings]) -> Update:
        """Take the next chunk. Chunks must come in order of time, and may be of any length."""
        assert self._reader
        readings = self._reader.update(self._tracker.update(chunk.readings))
        return self.replay(Chunk(chunk.start, chunk.end, chunk.truncated, readings, chunk.samples))

    def replay(self, chunk: Chunk[Readings]) -> Update:
        """The same for a chunk that has its tracks and has been read over time."""
        duration, truncated = max(self.media.duration, chunk.end), self.media.truncated or chunk.truncated
        self.media = replace(self.media, duration=float(duration), truncated=truncated)
        flags = self._flagger.update(chunk.readings, chunk.samples["t"].tolist())
        return Update(chunk, flags, self._meter.update(chunk.readings, chunk.samples, chunk.end))

    def finish(self) -> list[Flag]:
        return self._flagger.finish()


class LivePipeline(Pipeline):
    """For footage with no end, one frame at a time. `flags` holds only the open ones, and an update only the new."""

    def __init__(self, info: MediaInfo, model: Model, settings: FlagSettings = FlagSettings()) -> None:
        super().__init__(info, model, settings)
        self._recent: deque[Chunk[Readings]] = deque()
        self._last_number = 0

    def update(self, chunk: Chunk[FrameReadings]) -> Update:
        update = super().update(chunk)
        self._recent.append(update.chunk)
        while chunk.end - self._recent[0].end > MEMORY:
            self._recent.popleft()
        return update._replace(flags=self._new_among(update.flags))

    def adopt(self, settings: FlagSettings) -> None:
        """Go on under new settings. They are first shown the last seconds, so that nothing is raised again."""
        self.finish()
        self._flagger, self._meter = Flagger(self.media, settings), CoverageMeter(self.media, settings)
        self._last_number = 0
        if self._recent:
            recent = Readings.join([chunk.readings for chunk in self._recent])
            self._new_among(self._flagger.update(recent, [chunk.end for chunk in self._recent]))

    def _new_among(self, flags: list[Flag]) -> list[Flag]:
        new = [flag for flag in flags if flag.number > self._last_number]
        self._last_number = new[-1].number if new else self._last_number
        self._flagger.forget_closed()
        return new
