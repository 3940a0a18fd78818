"""A whole analysis of one piece of footage, in this process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass

from emotions.classifiers.base import Model
from emotions.document import TrackSpool, write_document
from emotions.events.coverage import Coverage
from emotions.events.flags import Flag, FlagSettings
from emotions.events.storyboard import Scene
from emotions.inference import SAMPLE_RATE, Chunk, see
from emotions.media.base import Media, MediaInfo
from emotions.pipeline import Reasoner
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
    return reason(media.info, model, see(media, model, rate=rate), on_readings, settings)


def reason(
    info: MediaInfo,
    model: Model,
    chunks: Iterable[Chunk[FrameReadings]],
    on_readings: Callable[[Readings, float], object],
    settings: FlagSettings,
) -> Analysis:
    reasoner, tracks = Reasoner(info, model, settings), 0
    for chunk in chunks:
        readings = reasoner.update(chunk).readings
        tracks = int(readings.track.max(initial=tracks))
        on_readings(readings, chunk.end)
    reasoner.finish()
    return Analysis(reasoner.media, tracks, reasoner.flags, reasoner.storyboard(), reasoner.coverage)
