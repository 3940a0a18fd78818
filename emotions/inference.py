"""The costly half of an analysis: frames to readings. It can be split by time."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from emotions.classifiers.base import Model
from emotions.expressions import UNREADABLE, label_of
from emotions.faces.crops import FACE, cut_faces
from emotions.faces.cutouts import locate_cutout
from emotions.faces.finder import FaceFinder
from emotions.faces.follower import Effort, Follower, Sighting
from emotions.faces.mesh import POINTS, boxes_of
from emotions.faces.outline import outline_of
from emotions.faces.pose import pose_of
from emotions.faces.quality import look_of, measure_faces, quality_of
from emotions.faces.visibility import BARE, NO_FACE, visibility_of
from emotions.features.shapes import seven_shapes
from emotions.media.base import Frame, Media, MediaInfo, Progress
from emotions.readings import FrameReadings, Readings
from emotions.samples import NO_SAMPLES, SampleLog
from emotions.threads import ahead

SAMPLE_RATE = 5.0
# Inference starts afresh this often, so segments that are seen apart give exactly the readings of one pass.
SEGMENT_SECONDS = 60
_TRACKLETS_PER_SEGMENT = 400_000
_NO_FACE = 0.95  # a doubtful one stays, as unreadable
_NOBODY = Sighting(0.0, np.empty(0, np.int32), np.empty((0, POINTS, 3), np.float32), np.empty(0, FACE))


cv2.setNumThreads(1)  # the stages already fill the cores, and OpenCV's own threads spin while they wait


@dataclass(frozen=True)
class Chunk[AnyReadings: Readings]:
    """What was seen in a span of time. FrameReadings carry tracklet numbers, which the tracker turns into tracks."""

    start: float
    end: float
    truncated: bool
    readings: AnyReadings
    samples: np.ndarray = field(default_factory=lambda: NO_SAMPLES)  # SAMPLE rows, of frames with no face too
    sightings: Sequence[Sighting] = ()  # what the readings were made of, with whole meshes; never stored


def segments(info: MediaInfo) -> list[tuple[float, float]]:
    starts = [float(start) for start in range(0, max(math.ceil(info.duration), 1), SEGMENT_SECONDS)]
    return list(zip(starts, [*starts[1:], math.inf], strict=True))


def see(
    media: Media,
    model: Model,
    start: float = 0.0,
    end: float = math.inf,
    rate: float = SAMPLE_RATE,
    effort: Effort = Effort(),
) -> Iterator[Chunk[FrameReadings]]:
    """One chunk for each second of footage. Decoding, following and classifying overlap, each in a thread."""
    progress, size = Progress(), (media.info.width, media.info.height)
    frames: Iterator[Frame] = media.frames(rate, start, end, progress)
    log = SampleLog(SEGMENT_SECONDS)
    if media.info.kind == "photo":
        seen = list(follow(log.noting(frames), model, effort))
        yield Chunk(0, 0, media.info.truncated, read_faces(seen, model, size), log.take(), seen)
        return

    nobody = read_faces([], model, size)

    def chunk(until: float, truncated: bool = False) -> Chunk[FrameReadings]:
        readings = read_faces(second, model, size) if second else nobody
        return Chunk(start, until, truncated, readings, log.take(until), second)

    second: list[Sighting] = []
    with (
        closing(ahead(log.noting(frames), 3)) as decoded,
        closing(ahead(follow(decoded, model, effort), 6)) as sightings,
    ):
        for sighting in sightings:
            if sighting.t >= start + 1:
                yield chunk(math.floor(sighting.t))
                start, second = math.floor(sighting.t), []
            if len(sighting.tracklets):
                second.append(sighting)
    # A segment that lies past the true end of a cut-off file must not make the recording look longer.
    yield chunk(min(progress.seconds, end), progress.truncated)


def follow(frames: Iterable[Frame], model: Model, effort: Effort) -> Generator[Sighting]:
    if model.reads_mesh_only:
        effort = replace(effort, mesh_every=0)
    segment = None
    for frame in frames:
        if segment != (segment := int(frame.t // SEGMENT_SECONDS)):
            follower = Follower(FaceFinder(), effort, segment * _TRACKLETS_PER_SEGMENT % 2_000_000_000)
        yield follower.update(frame)


def see_cutout(frame: Frame, model: Model) -> Chunk[FrameReadings]:
    """Take the whole picture as one face, and always answer."""
    mesh, placement = locate_cutout(frame)
    sighting = Sighting(0, np.zeros(1, np.int32), mesh[None], cut_faces(frame.grey, mesh[None], placement[None]))
    readings = read_faces([sighting], model, (frame.rgb.shape[1], frame.rgb.shape[0]), doubt=1)
    best = label_of(readings.probabilities, 0)
    return Chunk(0, 0, False, replace(readings, expression=best, obstacle=np.zeros(1, np.uint8)), sightings=[sighting])


def read_faces(
    sightings: Sequence[Sighting], model: Model, size: tuple[int, int], doubt: float = _NO_FACE
) -> FrameReadings:
    """What is more probably no face than `doubt` is left out."""
    times, tracklets, mesh_lists, face_lists = zip(_NOBODY, *sightings, strict=True)
    meshes, faces = np.concatenate(mesh_lists), np.concatenate(face_lists)
    boxes, poses, judgement = boxes_of(meshes), pose_of(meshes), model.judge(faces)
    visibility = visibility_of(faces["crop"])
    measures = measure_faces(faces, meshes, boxes, poses, visibility[:, BARE], size)
    quality, obstacle = quality_of(measures)
    expression = label_of(judgement.probabilities, model.answer_above)
    expression[obstacle > 0] = UNREADABLE
    readings = FrameReadings(
        model.labels,
        model.parts,
        t=np.repeat(np.array(times, float), [len(numbers) for numbers in tracklets]),
        track=np.concatenate(tracklets),
        box=boxes,
        outline=outline_of(meshes, boxes),
        pose=poses,
        quality=quality,
        obstacle=obstacle,
        shapes=seven_shapes(meshes),
        expression=expression,
        probabilities=judgement.probabilities.astype(np.float32),
        contributions=judgement.contributions.astype(np.float32),
        affect=judgement.affect.astype(np.float32),
        disagreement=judgement.disagreement.astype(np.float32),
        terms=judgement.terms.astype(np.float32),
        look=look_of(faces, measures),
    )
    return readings[visibility[:, NO_FACE] <= doubt]
