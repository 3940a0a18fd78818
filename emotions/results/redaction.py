"""Pictures in which no face can be made out, but for the people and regions that somebody chose.

Faces that are turned away or tiny are never found, so the whole picture is obscured, and windows are opened in that.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from emotions.readings import OBSTACLES, Readings

FACE = np.dtype([("t", "f8"), ("track", "i4"), ("box", "f4", 4), ("covered", "?")])
FOLLOWED_SECONDS = 600  # to either side of the moment at which a person was chosen
AROUND_SECONDS = 5  # faces that were found this near to a frame count for how strongly it is obscured

# The picture is averaged into cells. It takes about sixteen across a face to know it. A face that was found gets at
# most five, and one that was not gets ten if it is half as wide as the picture is high.
_CELLS_A_FACE, _CELLS_A_PICTURE = 5, 20
_FILLING = 0.75  # the width of a face that fills the picture, as a share of its shorter side
_WINDOW, _HEAD = 1.25, 1.2  # in face sizes: what is clear of a chosen face, and what another takes up
_SAME_TIME, _NEAR = 0.002, 0.5
_LONGEST_STEP, _LONGEST_GLIDE, _LONGEST_BLINK = 1.5, 0.35, 0.7  # seconds


class Person(NamedTuple):
    """Whoever's face is at this point at this time. Unlike a track's number, it means the same in a new analysis."""

    t: float
    x: float
    y: float


def person_in(t: float, box: np.ndarray) -> Person:
    return Person(float(t), *_centre(box).tolist())


def faces_in(pieces: Iterable[Readings]) -> np.ndarray:
    """FACE rows, which are small enough to hold for hours of a crowd."""
    found = [np.zeros(0, FACE)]
    for readings in pieces:
        columns = readings.t, readings.track, readings.box, readings.obstacle == OBSTACLES.index("covered")
        found.append(np.rec.fromarrays(columns, dtype=FACE))
    return np.concatenate(found)


class Redactor:
    """
    faces: all that were found in and around the span, in order of time
    width: of the picture that the faces, people and regions were measured in
    regions: boxes that are clear, with whoever is in them
    searched_until: nobody has looked for faces after this time, so one may fill the picture
    """

    def __init__(
        self,
        faces: np.ndarray,
        width: int,
        people: Sequence[Person] = (),
        regions: Sequence[Sequence[float]] = (),
        searched_until: float = math.inf,
    ) -> None:
        self._faces, self._width, self._regions, self._searched_until = faces, width, regions, searched_until
        self._t = np.ascontiguousarray(faces["t"])
        self._times = np.unique(self._t)
        steps = np.diff(self._times)
        self._step = min(1.7 * float(np.quantile(steps, 0.25)), _LONGEST_STEP) if len(steps) else 0.0
        self._followed = [self._follow(person) for person in people]
        self._chosen = np.zeros(len(faces), bool)
        for rows in self._followed:
            self._chosen[rows] = True

    def draw(self, rgb: np.ndarray, t: float) -> np.ndarray:
        scale = rgb.shape[1] / self._width
        around = self._faces["box"][self._between(t - AROUND_SECONDS, t + AROUND_SECONDS)]
        unknown = _FILLING * min(rgb.shape[:2]) if t > self._searched_until else 0
        picture = obscure(rgb, max(scale * float(around[:, 2].max(initial=0)), unknown))
        for box in self.windows(t).values():
            _open_oval(picture, rgb, scale * _grown(box, _WINDOW))
        for x, y, width, height in scale * np.reshape(self._regions, (-1, 4)):
            inside = np.s_[_pixels(y, y + height), _pixels(x, x + width)]
            picture[inside] = rgb[inside]
        return picture

    def windows(self, t: float) -> dict[int, np.ndarray]:
        """The box of each track that is clear. Between two samples, it must be clear in both."""
        after = int(np.searchsorted(self._times, t - _SAME_TIME))
        if after < len(self._times) and self._times[after] <= t + _SAME_TIME:
            return self._clear_in(self._times[after])
        if not 0 < after < len(self._times):
            return {}
        start, end = self._times[after - 1 : after + 1]
        if end - start > min(self._step, _LONGEST_GLIDE):
            return {}
        first, last, share = self._clear_in(start), self._clear_in(end), (t - start) / (end - start)
        return {track: box + share * (last[track] - box) for track, box in first.items() if track in last}

    def faces_at(self, t: float) -> list[tuple[np.void, list[int]]]:
        """The faces of the nearest sample, each with the places of those of `people` who are that face."""
        return [
            (self._faces[row], [place for place, rows in enumerate(self._followed) if row in rows])
            for row in self._nearest_sample(t).tolist()
        ]

    def _between(self, start: float, end: float) -> np.ndarray:
        return np.arange(*np.searchsorted(self._t, (start - _SAME_TIME, end + _SAME_TIME)))

    def _nearest_sample(self, t: float) -> np.ndarray:
        near = self._between(t - _NEAR, t + _NEAR)
        times = self._t[near]
        return near[times == times[np.abs(times - t).argmin()]] if len(near) else near

    def _clear_in(self, t: float) -> dict[int, np.ndarray]:
        rows, faces = self._between(t, t), self._faces
        # A face that was here a moment ago, or will be, may be here unseen.
        near = self._between(t - _LONGEST_BLINK, t + _LONGEST_BLINK)
        unseen = near[~np.isin(faces["track"][near], faces["track"][rows])]
        others = np.concatenate([rows, unseen])
        bystanders, chosen = others[~self._chosen[others]], rows[self._chosen[rows]]
        heads = _grown(faces["box"][bystanders], _HEAD)
        return {
            int(face["track"]): face["box"]
            for face in faces[chosen]
            if not face["covered"] and not _touching(_grown(face["box"], _WINDOW), heads).any()
        }

    def _follow(self, person: Person) -> np.ndarray:
        """The rows that are surely this person. A track's number may pass to another after a gap or a crossing."""
        sample = self._nearest_sample(person.t)
        hit = sample[_touching(np.array([person.x, person.y, 0, 0]), self._faces["box"][sample])]
        if len(hit) != 1:
            return hit[:0]
        near = self._between(person.t - FOLLOWED_SECONDS, person.t + FOLLOWED_SECONDS)
        numbers = self._faces["track"]
        is_same = numbers[near] == numbers[hit[0]]
        track = near[is_same]
        rows = [hit[0]]
        for onward in (track[track > hit[0]], track[track < hit[0]][::-1]):
            last = hit[0]
            for row in onward:
                if not self._is_same_person(last, row):
                    break
                rows.append(last := row)
        return np.array(rows)

    def _is_same_person(self, known: int, row: int) -> bool:
        one, other = self._faces[known], self._faces[row]
        seconds, size = abs(other["t"] - one["t"]), max(one["box"][2:].max(), 1)
        moved = math.dist(_centre(one["box"]), _centre(other["box"])) / size
        is_steady = moved < 0.8 if seconds <= self._step else seconds <= _LONGEST_BLINK and moved < 0.3
        sample = self._between(other["t"], other["t"])
        crosses = _touching(_grown(other["box"], 0.6), self._faces["box"][sample[sample != row]]).any()
        return bool(is_steady and 0.7 < other["box"][2:].max() / size < 1.4 and not crosses)


def obscure(rgb: np.ndarray, widest_face: float) -> np.ndarray:
    """Averaging throws the detail away, so that no sharpening can bring it back, as it can after a blur."""
    height, width = rgb.shape[:2]
    cell = max(min(height, width) / _CELLS_A_PICTURE, widest_face / _CELLS_A_FACE)
    cells = cv2.resize(rgb, (max(int(width / cell), 1), max(int(height / cell), 1)), interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(cv2.resize(cells, None, fx=8, fy=8, interpolation=cv2.INTER_NEAREST), (0, 0), 4)
    return cv2.resize(smooth, (width, height))


def captioned(rgb: np.ndarray, lines: Sequence[str], font: Path) -> np.ndarray:
    """A copy with these lines burnt into its top left corner."""
    picture, top = rgb.copy(), 0
    for line in lines:
        strip = _strip_of(line, font, max(round(max(rgb.shape) / 70), 11))[: rgb.shape[0] - top, : rgb.shape[1]]
        picture[top : top + len(strip), : strip.shape[1]] = strip
        top += len(strip)
    return picture


@lru_cache(maxsize=16)
def _strip_of(line: str, font: Path, size: int) -> np.ndarray:
    letters, text = _letters(font, size), " ".join(line.split())
    strip = Image.new("RGB", (round(letters.getlength(text)) + size, round(1.4 * size)))
    ImageDraw.Draw(strip).text((size / 2, strip.height / 2), text, "white", letters, anchor="lm")
    return np.asarray(strip)


_letters = lru_cache(maxsize=8)(ImageFont.truetype)


def _centre(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., :2] + boxes[..., 2:] / 2


def _grown(boxes: np.ndarray, factor: float) -> np.ndarray:
    sides = factor * boxes[..., 2:]
    return np.concatenate([_centre(boxes) - sides / 2, sides], axis=-1)


def _touching(box: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether the ovals in the boxes do."""
    reach = np.maximum((box[2:] + others[:, 2:]) / 2, 1e-6)
    return (((_centre(box) - _centre(others)) / reach) ** 2).sum(axis=1) < 1


def _pixels(start: float, end: float) -> slice:
    """Those that lie wholly between."""
    return slice(max(math.ceil(start), 0), max(math.floor(end), 0))


def _open_oval(picture: np.ndarray, rgb: np.ndarray, box: np.ndarray) -> None:
    """Its edge fades inwards, so that nothing outside it is clear."""
    x, y, width, height = box.tolist()
    rows, columns = _pixels(y, min(y + height, rgb.shape[0])), _pixels(x, min(x + width, rgb.shape[1]))
    down, across = np.ogrid[rows, columns]
    radius = np.hypot(2 * (across - x) / width - 1, 2 * (down - y) / height - 1)
    clear = np.clip((1 - radius) * 12, 0, 1)[..., None]
    picture[rows, columns] = np.rint(clear * rgb[rows, columns] + (1 - clear) * picture[rows, columns])
