"""A whole analysis of one piece of footage, in this process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass

import numpy as np

from emotions.classifiers.base import Model
from emotions.document import TrackSpool, write_document
from emotions.events.coverage import Coverage
from emotions.events.flags import Flag, FlagSettings
from emotions.events.shots import Shots
from emotions.events.storyboard import Scene, make_storyboard
from emotions.events.timeline import TRACK_SECOND, summarise
from emotions.events.zones import outside_zones
from emotions.inference import SAMPLE_RATE, Chunk, see
from emotions.media.base import Media, MediaInfo
from emotions.pipeline import Pipeline
from emotions.readings import FrameReadings, Readings
from emotions.versions import METHOD_VERSION


@dataclass(frozen=True)
class Analysis:
    media: MediaInfo
    tracks: int
    flags: list[Flag]
    storyboard: list[Scene]
    coverage: Coverage

    def document(self, file: str, spool: TrackSpool, model: Model) -> Iterator[bytes]:
        flags, scenes = (flag.as_dict() for flag in self.flags), map(asdict, self.storyboard)
        method = {"model": model.name, "method_version": METHOD_VERSION}
        return write_document(file, self.media, self.coverage, spool, flags, scenes, **method)


def analyse(
    media: Media,
    model: Model,
    on_readings: Callable[[Readings, float], object] = lambda readings, until: None,
    settings: FlagSettings = FlagSettings(),
    rate: float = SAMPLE_RATE,
) -> Analysis:
    """Readings are handed on as they come, with the time that they reach, and not kept."""
    return analyse_chunks(media.info, model, see(media, model, rate=rate), on_readings, settings)


def analyse_chunks(
    info: MediaInfo,
    model: Model,
    chunks: Iterable[Chunk[FrameReadings]],
    on_readings: Callable[[Readings, float], object],
    settings: FlagSettings,
) -> Analysis:
    pipeline, tracks, zones = Pipeline(info, model, settings), 0, settings.ignored_zones
    seconds, shots = bytearray(), Shots(info, zones)
    for chunk in chunks:
        readings = pipeline.update(chunk).chunk.readings
        tracks = int(readings.track.max(initial=tracks))
        if len(readings):
            seconds += summarise(outside_zones(readings, info, zones)).tobytes()
        shots.add(readings, chunk.samples)
        on_readings(readings, chunk.end)
    pipeline.finish()
    summaries = np.frombuffer(seconds, TRACK_SECOND)
    storyboard = make_storyboard(pipeline.media, model.labels, summaries, pipeline.flags, shots.near)
    return Analysis(pipeline.media, tracks, pipeline.flags, storyboard, pipeline.coverage)
