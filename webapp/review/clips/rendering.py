"""A clip's frames, with the camera and the clock burnt in."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from emotions.inference import SAMPLE_RATE
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from emotions.readings import Readings
from emotions.results.redaction import AROUND_SECONDS, FOLLOWED_SECONDS, Person, Redactor, captioned, faces_in
from webapp.analysis import chunks
from webapp.core.jobs.progress import note_progress
from webapp.footage.media import open_for_viewing
from webapp.footage.recordings.models import MediaKind, Recording
from webapp.review import wording
from webapp.review.clips.clip import Clip, photos_in
from webapp.review.fonts import font_for
from webapp.review.moments import nearest_moment, time_to_seek
from webapp.review.results import decoding, pictures

FRAME_RATE, WIDEST = 15, 1920
READ_AHEAD_SECONDS = 10


class Renderer:
    """`anonymous` gives line drawings, and never opens the footage."""

    def __init__(
        self, recording: Recording, clip: Clip, *, anonymous: bool = False, redacted: bool = True, widest: int = WIDEST
    ) -> None:
        self.recording, self.clip, self.anonymous, self.redacted = recording, clip, anonymous, redacted
        self.view = pictures.View.of(recording, width=min(recording.width, widest))
        people = [Person(**person) for person in clip.people]
        reach = [p.t for p in people if clip.start - FOLLOWED_SECONDS <= p.t <= clip.end + FOLLOWED_SECONDS]
        first, last = min([clip.start, *reach]) - AROUND_SECONDS, max([clip.end, *reach]) + AROUND_SECONDS
        stored = chunks.overlapping(recording.current, first, last).iterator(chunks.CHUNKS_AT_ONCE)
        self.redactor = Redactor(faces_in(map(chunks.readings_of, stored)), recording.width, people, clip.regions)
        self._read: tuple[float, Readings | None] = (-np.inf, None)

    def write(self, target: Path, tell: Callable[[float], None] = lambda share: None) -> None:
        """A silent MP4. `tell` gets the share that is done."""
        write_h264(self._video(tell) if self.recording.kind == MediaKind.VIDEO else self._slides(), target)

    def still(self, t: float) -> Frame:
        if self.anonymous:
            return Frame(t, self._drawn(t, None))
        [frame] = open_for_viewing(self.recording, [t]).frames_at([time_to_seek(self.recording, t)])
        return Frame(frame.t, self._drawn(frame.t, frame.rgb))

    def _video(self, tell: Callable[[float], None]) -> Iterator[Frame]:
        start, end = self.clip.start, self.clip.end
        shots: Iterator[tuple[float, np.ndarray | None]]
        if self.anonymous:
            shots = ((t, None) for t in np.arange(start, end, 1 / SAMPLE_RATE).tolist())
        else:
            frames = open_for_viewing(self.recording, [start]).frames(FRAME_RATE, start, end)
            shots = ((frame.t, frame.rgb) for frame in frames)
        if (first := next(shots, None)) is None:  # the span lies between two frames
            yield from for_a_second(0, self.still(start).rgb)
            return
        for t, rgb in chain([first], shots):
            note_progress()
            tell((t - start) / (end - start))
            yield Frame(t, self._drawn(t, rgb))

    def _slides(self) -> Iterator[Frame]:
        for second, t in enumerate(photos_in(self.recording, self.clip.start, self.clip.end)):
            note_progress()
            yield from for_a_second(second, self.still(t).rgb)

    def _drawn(self, t: float, rgb: np.ndarray | None) -> np.ndarray:
        faces = self._faces_at(t) if self.clip.labels or rgb is None else None
        if rgb is not None and self.redacted:
            rgb = self.redactor.draw(self.view.cut(rgb), t)
            faces = faces and faces[np.isin(faces.track, list(self.redactor.windows(t)))]
        camera, moment = self.recording.source.name, self.recording.clock_at(t)
        clock = wording.time_in(self.recording, t) + (f" {moment:%Z}" if moment else " from the first frame")
        return captioned(self.view.draw(rgb, faces or None, None), [camera, clock], font_for(camera))

    def _faces_at(self, t: float) -> Readings | None:
        if not 0 <= t - self._read[0] <= READ_AHEAD_SECONDS:
            self._read = t, chunks.between(self.recording.current, t - 1, t + READ_AHEAD_SECONDS + 1)
        return nearest_moment(self._read[1], t)


def for_a_second(second: int, rgb: np.ndarray) -> list[Frame]:
    return [Frame(second, rgb), Frame(second + 0.95, rgb)]  # a video ends with its last frame


def renderer_at(recording: Recording, clip: Clip, t: float, *, anonymous: bool, widest: int) -> Renderer:
    """For one picture, which needs only the readings between it and the moments at which its people were chosen."""
    moment = Clip(t, t, clip.people, clip.regions, clip.labels)
    return Renderer(recording, moment, anonymous=anonymous, widest=widest)


def still_for_a_page(renderer: Renderer) -> Frame:
    with decoding.turn_at(renderer.recording):
        if not renderer.anonymous:
            decoding.within_reach(renderer.recording, [renderer.clip.start])
        return renderer.still(renderer.clip.start)
