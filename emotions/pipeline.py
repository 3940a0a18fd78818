"""The cheap half of an analysis: frame readings to tracks, readings, flags and a storyboard, looking only back."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from emotions.classifiers.base import Model
from emotions.events.coverage import Coverage, CoverageMeter
from emotions.events.flagger import Flagger
from emotions.events.flags import Flag, FlagSettings
from emotions.events.shots import Shots
from emotions.events.storyboard import Scene, make_storyboard
from emotions.events.timeline import TRACK_SECOND, summarise
from emotions.events.zones import outside_zones
from emotions.faces.tracker import Tracker
from emotions.inference import Chunk
from emotions.media.base import MediaInfo
from emotions.readings import FrameReadings, Readings
from emotions.temporal import TemporalReader


class Update(NamedTuple):
    readings: Readings  # read over time, and with their final track numbers
    flags: list[Flag]  # those that are new or changed


class Reasoner:
    def __init__(self, info: MediaInfo, model: Model, settings: FlagSettings = FlagSettings()) -> None:
        self.media = replace(info, duration=0.0)  # as far as it has been read
        self._zones = settings.ignored_zones
        self._tracker, self._flagger = Tracker(), Flagger(info, settings)
        self._reader, self._labels = TemporalReader(model, stills=info.kind != "video"), model.labels
        self._seconds = bytearray()
        self._meter, self._shots = CoverageMeter(info, settings), Shots(info, settings.ignored_zones)

    @property
    def flags(self) -> list[Flag]:
        return self._flagger.flags

    @property
    def coverage(self) -> Coverage:
        return self._meter.total.coverage()

    @property
    def seconds(self) -> np.ndarray:
        return np.frombuffer(bytes(self._seconds), TRACK_SECOND)

    def update(self, chunk: Chunk[FrameReadings]) -> Update:
        """Take the next chunk. Chunks must come in order of time, and may be of any length."""
        duration, truncated = max(self.media.duration, chunk.end), self.media.truncated or chunk.truncated
        self.media = replace(self.media, duration=float(duration), truncated=truncated)
        readings = self._reader.update(self._tracker.update(chunk.readings))
        if len(readings):
            self._seconds += summarise(outside_zones(readings, self.media, self._zones)).tobytes()
        self._meter.update(readings, chunk.samples, chunk.end)
        self._shots.add(readings, chunk.samples)
        return Update(readings, self._flagger.update(readings, chunk.end))

    def finish(self) -> list[Flag]:
        return self._flagger.finish()

    def storyboard(self) -> list[Scene]:
        return make_storyboard(self.media, self._labels, self.seconds, self.flags, self._shots.near)
