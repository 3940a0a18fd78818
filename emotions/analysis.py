"""A whole analysis of one piece of footage, in this process."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from emotions.classifiers.base import Model
from emotions.classifiers.files import load_model
from emotions.document import TrackSpool, write_document
from emotions.errors import InputError
from emotions.events.coverage import Coverage
from emotions.events.flags import Flag, FlagSettings
from emotions.events.shots import Shots
from emotions.events.storyboard import Scene, make_storyboard
from emotions.events.timeline import TRACK_SECOND, summarise
from emotions.events.zones import outside_zones
from emotions.inference import SAMPLE_RATE, Chunk, see
from emotions.inputs import Footage, media_of
from emotions.media.base import MediaInfo
from emotions.pipeline import Pipeline
from emotions.readings import FrameReadings, Readings
from emotions.results.numbering import NumberedReadings, Numbering
from emotions.results.summary import TrackSummaries
from emotions.results.table import data_frame
from emotions.versions import METHOD_VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OnReadings = Callable[[Readings, float], object]


@dataclass(frozen=True)
class Analysis:
    """What `analyse` found. `tracks` counts the faces that were followed, and `coverage` says how much could be read.

    >>> result.media.duration, result.tracks, result.coverage.level
    (30.0, 16, 'good')
    """

    media: MediaInfo
    tracks: int
    flags: list[Flag] = field(repr=False)
    storyboard: list[Scene] = field(repr=False)
    coverage: Coverage
    labels: tuple[str, ...] = field(repr=False)
    timeline: np.ndarray = field(repr=False, compare=False)  # TRACK_SECOND rows
    file: str = ""
    kept: NumberedReadings | None = field(default=None, repr=False, compare=False)

    @property
    def readings(self) -> NumberedReadings:
        """Every face in every sampled frame.

        >>> sorted(set(result.readings.between(10, 10.5).t.tolist()))
        [10.0, 10.2, 10.4]
        """
        if self.kept is None:
            raise InputError("The readings went to the callback and were not kept; call analyse() without one.")
        return self.kept

    def to_pandas(self) -> Any:
        """The readings as a DataFrame, with the columns of `mien analyze --csv`.

        >>> result.to_pandas().track.nunique()
        16
        """
        return data_frame(self.file, self.readings)

    def summary(self) -> list[dict[str, Any]]:
        """One row for each track, with the columns of `mien analyze --summary`.

        >>> sum(track["alerts"] for track in result.summary())
        7
        """
        summaries = TrackSummaries(self.labels)
        summaries.add(self.readings)
        return summaries.rows(self.flags)

    def plot(self, title: str | None = None) -> Figure:
        """The timeline, as a Matplotlib figure.

        >>> result.plot().savefig("timeline.png")
        """
        from emotions.results.plot import plot_timeline  # Matplotlib is slow to start

        title = self.file if title is None else title
        return plot_timeline(self.timeline, self.labels, self.flags, self.media.duration, title)

    def document(self, file: str, spool: TrackSpool, model: Model) -> Iterator[bytes]:
        flags, scenes = (flag.as_dict() for flag in self.flags), map(asdict, self.storyboard)
        method = {"model": model.name, "method_version": METHOD_VERSION}
        return write_document(file, self.media, self.coverage, spool, flags, scenes, **method)


def analyse(
    media: Footage,
    model: Model | str | os.PathLike[str] | None = None,
    on_readings: OnReadings | None = None,
    settings: FlagSettings = FlagSettings(),
    rate: float = SAMPLE_RATE,
    *,
    landmarks: bool = False,
) -> Analysis:
    """Read the faces in a video or a photo, given as a path or as an RGB array.

    model: a model or its file; by default the one that Mien ships.
    on_readings: is handed the readings as they come, with the time that they reach. They are then not kept.
    rate: samples a second.
    landmarks: whether each reading has the 468 points of its mesh.

    >>> analyse("portrait.jpg").readings.names()
    ['joy']
    """
    if not 0 < rate < math.inf:
        raise InputError(f"The rate is a number of samples a second above 0, and this is {rate}.")
    file = os.fspath(media) if isinstance(media, str | os.PathLike) else ""
    if model is None or isinstance(model, str | os.PathLike):
        model = load_model(model)
    pieces: list[Any] = []
    take = (lambda readings, until: pieces.append(readings)) if on_readings is None else on_readings
    with media_of(media) as opened:
        numbering = Numbering(opened, landmarks) if on_readings is None or landmarks else None
        analysis = analyse_chunks(opened.info, model, see(opened, model, rate=rate), take, settings, numbering)
    return replace(analysis, file=file, kept=NumberedReadings.join(pieces) if pieces else None)


def analyse_chunks(
    info: MediaInfo,
    model: Model,
    chunks: Iterable[Chunk[FrameReadings]],
    on_readings: OnReadings,
    settings: FlagSettings,
    numbering: Numbering | None = None,
) -> Analysis:
    pipeline, tracks, zones = Pipeline(info, model, settings), 0, settings.ignored_zones
    seconds, shots = bytearray(), Shots(info, zones)
    for chunk in chunks:
        readings = pipeline.update(chunk).chunk.readings
        tracks = int(readings.track.max(initial=tracks))
        if len(readings):
            seconds += summarise(outside_zones(readings, info, zones)).tobytes()
        shots.add(readings, chunk.samples)
        on_readings(numbering(readings, chunk) if numbering else readings, chunk.end)
    pipeline.finish()
    summaries = np.frombuffer(seconds, TRACK_SECOND)
    storyboard = make_storyboard(pipeline.media, model.labels, summaries, pipeline.flags, shots.near)
    return Analysis(pipeline.media, tracks, pipeline.flags, storyboard, pipeline.coverage, model.labels, summaries)
