"""Frames and parts of frames, plain, annotated or anonymous. An anonymous picture never opens the footage."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw
from rest_framework.exceptions import ValidationError

from emotions.events.drawing import annotate
from emotions.readings import Readings
from webapp.core.api.errors import conflict
from webapp.footage.recordings.models import Recording
from webapp.review import corrections
from webapp.review.moments import faces_at, time_of_picture
from webapp.review.results import decoding

LONGEST_SIDE = 4096

Box = Sequence[float]


@dataclass(frozen=True)
class View:
    """A part of a recording's picture, and the width at which it is drawn."""

    recording: Recording
    box: Box
    width: int

    @classmethod
    def of(cls, recording: Recording, box: Box | None = None, width: int | None = None) -> View:
        if not recording.kind:
            raise conflict(recording.current.error or "This recording has not been opened yet.")
        box = box or (0, 0, recording.width, recording.height)
        if max(box[2:]) > 3 * max(recording.width, recording.height):
            raise ValidationError({"box": "The box is far larger than the picture."})
        return cls(recording, box, max(int(min(width or box[2], LONGEST_SIDE * box[2] / max(box[2:]))), 1))

    @property
    def size(self) -> tuple[int, int]:
        return self.width, max(round(self.width * self.box[3] / self.box[2]), 1)

    def cut(self, rgb: np.ndarray) -> np.ndarray:
        scale = rgb.shape[1] / self.recording.width  # a playback copy may be smaller
        x, y, width, height = (side * scale for side in self.box)
        corners = round(x), round(y), round(x) + max(round(width), 1), round(y) + max(round(height), 1)
        return np.asarray(Image.fromarray(rgb).crop(corners).resize(self.size, reducing_gap=2))

    def place(self, boxes: np.ndarray) -> np.ndarray:
        return (boxes - (*self.box[:2], 0, 0)) * (self.width / self.box[2])

    def draw(self, rgb: np.ndarray | None, faces: Readings | None, flag_box: Box | None) -> np.ndarray:
        """With no `rgb`, the anonymous view."""
        ground = np.zeros((*self.size[::-1], 3), np.uint8) if rgb is None else self.cut(rgb)
        if rgb is not None and faces is None and flag_box is None:
            return ground
        placed, corrected = None, list[int]()
        if faces:
            shown, corrected = corrections.applied(self.recording, faces)
            placed = replace(shown, box=self.place(shown.box))
        outline = None if flag_box is None else tuple(self.place(np.array(flag_box)).tolist())
        drawn = annotate(ground, placed, outline, anonymous=rgb is None)
        return marked_as_corrected(drawn, placed.box[corrected].tolist()) if placed and corrected else drawn

    def draw_footage(self, rgb: np.ndarray, t: float, faces: Readings | None, flag_box: Box | None) -> np.ndarray:
        """A view that hides a part of the footage needs its time."""
        return self.draw(rgb, faces, flag_box)


def marked_as_corrected(rgb: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """A tag above each of these faces, so that a person's label cannot pass for the model's."""
    picture = Image.fromarray(rgb)
    pen, size = ImageDraw.Draw(picture), max(round(max(picture.size) / 80), 10)
    for x, y, width, _ in boxes:
        place = (x + width / 2, max(y - 3, size + 2))
        left, top, right, bottom = pen.textbbox(place, "corrected", anchor="mb", font_size=size)
        pen.rectangle((left - 2, top - 2, right + 2, bottom + 2), "white")
        pen.text(place, "corrected", "black", anchor="mb", font_size=size)
    return np.asarray(picture)


def draw_all(
    view: View, shots: Sequence[tuple[float, Box | None]], *, annotated: bool, anonymous: bool
) -> Iterator[Image.Image]:
    """A picture for each (time, flag's box), in order of time, from one pass over the footage."""
    recording = view.recording
    times = [time_of_picture(recording, t) for t, _ in shots]
    faces = [faces_at(recording, t) if annotated or anonymous else None for t in times]
    # The frame that the faces were read in, so that the boxes fit.
    times = [float(found.t[0]) if found else t for t, found in zip(times, faces, strict=True)]
    with nullcontext() if anonymous else decoding.turn_at(recording):
        frames = None if anonymous else decoding.frames_at(recording, times)
        for t, found, (_, box) in zip(times, faces, shots, strict=True):
            drawn = view.draw_footage(next(frames).rgb, t, found, box) if frames else view.draw(None, found, box)
            yield Image.fromarray(drawn)


def frame(
    recording: Recording,
    t: float,
    *,
    anonymous: bool,
    annotated: bool = False,
    width: int | None = None,
    box: Box | None = None,
    flag_box: Box | None = None,
) -> Image.Image:
    [picture] = draw_all(View.of(recording, box, width), [(t, flag_box)], annotated=annotated, anonymous=anonymous)
    return picture


def around_face(box: Box) -> list[int]:
    side = round(1.4 * max(box[2:]))
    return [round(box[0] + (box[2] - side) / 2), round(box[1] + (box[3] - side) / 2), side, side]
