"""A flag's group and each of its members, before and after.

A page asks for all of them at once, and each would cost a seek in the video. So the first request cuts them all.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from statistics import median_low

from PIL import Image
from rest_framework.exceptions import NotFound

from emotions.events.neighbours import overlap
from emotions.readings import Readings
from webapp.analysis.joins import edges, neighbours
from webapp.analysis.models import Flag
from webapp.footage.recordings.models import Recording
from webapp.review import corrections
from webapp.review.results import decoding, pictures
from webapp.review.results.pictures import Box, View

GROUP_WIDTH, FACE_WIDTH = 640, 160
FLAGS_KEPT = 24  # at about 2 MB each

Subject = tuple[str, int | None]  # "before" or "after", and a track, or None for the group


def picture_of(
    flag: Flag, moment: str, anonymous: bool, width: int | None = None, track: int | None = None
) -> Image.Image:
    recording, usual_width = flag.recording, GROUP_WIDTH if track is None else FACE_WIDTH
    t, box = place_of(flag, moment, track)
    if neighbours.moment_of(recording, t)[1] < 0:
        raise NotFound("This moment was in the file before, which is no longer here.")
    view = View.of(recording, box, width or usual_width)
    if anonymous or view.width > usual_width:
        return pictures.frame(*neighbours.moment_of(recording, t), anonymous=anonymous, width=view.width, box=box)
    cache = cache_of(recording.folder, recording.analysis_id, repr([flag.evidence, flag.box, flag.ongoing]))
    return cache.picture(flag, (moment, track)).resize(view.size)


def place_of(flag: Flag, moment: str, track: int | None) -> tuple[float, Box]:
    times = {member["track"]: member[f"{moment}_t"] for member in flag.evidence["members"]}
    if track is None:
        return median_low(times.values()), around_group(flag.recording, flag.box)
    if track not in times:
        raise NotFound(f"Track {track} is not part of this flag.")
    reading = reading_of(flag.recording, track, times[track])
    if not flag.current and not overlap(reading.box[0].tolist(), flag.box):
        raise NotFound("This flag is from an earlier analysis, whose tracks had other numbers.")
    return float(reading.t[0]), pictures.around_face(reading.box[0].tolist())


def reading_of(recording: Recording, track: int, t: float) -> Readings:
    beyond = edges.lead_in(recording) if t < 0 else edges.lead_out(recording) if t >= recording.duration else None
    if beyond and (found := beyond[(beyond.track == track) & (abs(beyond.t - t) < 0.01)]):
        return found
    return corrections.reading_of(recording, track, t)


def around_group(recording: Recording, box: Box) -> list[float]:
    """A 4:3 part of the frame that holds the box with a margin."""
    width = 1.25 * max(box[2], box[3] * 4 / 3)
    width, height = min(width, recording.width), min(width * 3 / 4, recording.height)
    x = min(max(box[0] + (box[2] - width) / 2, 0), recording.width - width)
    y = min(max(box[1] + (box[3] - height) / 2, 0), recording.height - height)
    return [x, y, width, height]


class PictureCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pictures: dict[Subject, Image.Image] = {}

    def picture(self, flag: Flag, subject: Subject) -> Image.Image:
        with self._lock:
            if subject not in self._pictures:
                self._pictures = cut_all(flag)
            return self._pictures[subject]


@lru_cache(FLAGS_KEPT)
def cache_of(*all_that_decides_its_pictures: object) -> PictureCache:
    return PictureCache()


def cut_all(flag: Flag) -> dict[Subject, Image.Image]:
    wanted: dict[Recording, dict[float, dict[Subject, View]]] = defaultdict(lambda: defaultdict(dict))
    for moment in ("before", "after"):
        for track in (None, *flag.tracks):
            with suppress(NotFound):  # a new analysis may have numbered it anew
                t, box = place_of(flag, moment, track)
                recording, t = neighbours.moment_of(flag.recording, t)
                wanted[recording][t][moment, track] = View.of(
                    recording, box, GROUP_WIDTH if track is None else FACE_WIDTH
                )
    return {subject: picture for recording, views in wanted.items() for subject, picture in cut_from(recording, views)}


def cut_from(recording: Recording, views: dict[float, dict[Subject, View]]) -> Iterator[tuple[Subject, Image.Image]]:
    times = sorted(views)
    with decoding.turn_at(recording):
        for t, frame in zip(times, decoding.frames_at(recording, times), strict=True):
            yield from ((subject, Image.fromarray(view.cut(frame.rgb))) for subject, view in views[t].items())
