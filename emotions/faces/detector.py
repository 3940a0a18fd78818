"""MediaPipe's full-range face detector, run over a whole picture in tiles, at several scales.

Stock MediaPipe shrinks a picture to 192 pixels, and so misses a crowd. The network can be stretched to take a whole
frame at once, but it then misses most small faces that stand apart, so it is given tiles of its own size.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from emotions.faces.motion import BLOCK_HALVINGS, thumbnail_of
from emotions.faces.weights import DETECTOR, read_weights
from emotions.network import Network
from emotions.threads import with_help

THRESHOLD = 0.25  # low, because the mesh confirms each hit
_TILE, _OVERLAP = 192, 20
_FAR_MARGIN = 12  # the network overlooks small faces that touch the right or bottom edge of a tile
_STRIDE = 4  # pixels between anchors
_SCALE_STEP = 0.36  # one scale finds faces over a wider range of sizes than this
_USUAL_FACE = 48  # pixels of a tile; a larger face is shrunk to this
_ROOM = 0.7  # face sizes from a face's centre to its tile's edge, at least


class Tile(NamedTuple):
    left: float  # in the picture's pixels
    top: float
    stretch: tuple[float, float]  # from its pixels to the picture's
    rgb: np.ndarray

    @property
    def position(self) -> tuple[float, ...]:
        return self.left, self.top, *self.stretch

    def look(self) -> np.ndarray:
        return thumbnail_of(cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY), BLOCK_HALVINGS)

    def locate(self, places: np.ndarray) -> np.ndarray:
        """Rows of x, y and size, from the picture's pixels to its own."""
        return (places - (self.left, self.top, 0)) / (*self.stretch, self.stretch[0])

    def holds_any(self, places: np.ndarray) -> bool:
        centres = self.locate(places)[:, :2]
        return bool(((centres >= 0) & (centres < _TILE)).all(axis=1).any())


def detect(tiles: Iterable[Tile]) -> np.ndarray:
    """Rows of x, y, size, angle and score, the surest first."""

    def search(tile: Tile) -> np.ndarray:
        return _detect_in(tile.rgb) * (*tile.stretch, tile.stretch[0], 1, 1) + (tile.left, tile.top, 0, 0, 0)

    return _merge(np.concatenate([np.empty((0, 5)), *with_help(search, list(tiles))]))


def all_tiles(rgb: np.ndarray, scale: float) -> Iterator[Tile]:
    """The whole picture, in which faces are then found down to about 16 / scale pixels."""
    height, width = rgb.shape[:2]
    while True:
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        rgb, (across, down) = _resize(rgb, size), (width / size[0], height / size[1])
        for top, left in itertools.product(_starts(size[1]), _starts(size[0])):
            yield Tile(left * across, top * down, (across, down), rgb[top : top + _TILE, left : left + _TILE])
        if min(size) <= _TILE * 0.6 or max(size) <= _TILE:  # a face that fills the picture has been looked for
            return
        scale *= _SCALE_STEP


def tiles_around(rgb: np.ndarray, scale: float, places: np.ndarray) -> Iterator[Tile]:
    """A few tiles that hold these faces (rows of x, y and size), each at a scale that suits it."""
    picture = np.array(rgb.shape[1::-1])
    places = places[np.argsort(places[:, 2], kind="stable")]
    while len(places):
        side = max(_TILE / scale, places[0, 2] * _TILE / _USUAL_FACE)
        lows, highs = places[:, :2] - places[:, 2:] * _ROOM, places[:, :2] + places[:, 2:] * _ROOM
        low, high, held = lows[0], highs[0], np.zeros(len(places), bool)
        for index in range(len(places)):
            wider = np.minimum(low, lows[index]), np.maximum(high, highs[index])
            if (wider[1] - wider[0]).max() <= side:
                (low, high), held[index] = wider, True
        last = np.maximum(picture - side * (1 - _FAR_MARGIN / _TILE), 0)
        left, top = np.clip((low + high - side) / 2, 0, last).astype(int).tolist()
        part = rgb[top : top + int(side), left : left + int(side)]
        size = [max(round(length * _TILE / side), 1) for length in part.shape[1::-1]]
        yield Tile(left, top, (part.shape[1] / size[0], part.shape[0] / size[1]), _resize(part, (size[0], size[1])))
        places = places[~held]


def _resize(rgb: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    # Halving has a fast path, and what remains is too small a step to alias.
    while rgb.shape[1] >= 2 * size[0] and rgb.shape[0] >= 2 * size[1]:
        rgb = cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(rgb, size)


def _starts(length: int) -> list[int]:
    length += _FAR_MARGIN
    count = max(math.ceil((length - _OVERLAP) / (_TILE - _OVERLAP)), 1)
    return np.linspace(0, max(length - _TILE, 0), count).astype(int).tolist()


def _detect_in(tile: np.ndarray) -> np.ndarray:
    padded = cv2.copyMakeBorder(tile, 0, _TILE - tile.shape[0], 0, _TILE - tile.shape[1], cv2.BORDER_CONSTANT)
    pixels = np.multiply(padded[None], 2 / 255, dtype=np.float32)
    pixels -= 1
    shapes, logits = (output[0] for output in _network()(pixels))
    anchors = np.flatnonzero(logits[:, 0] > math.log(THRESHOLD / (1 - THRESHOLD)))
    row, column = np.divmod(anchors, _TILE // _STRIDE)
    dx, dy, face_width, face_height, right_eye_x, right_eye_y, left_eye_x, left_eye_y = shapes[anchors, :8].T
    return np.column_stack(
        [
            (column + 0.5) * _STRIDE + dx,
            (row + 0.5) * _STRIDE + dy,
            np.maximum(face_width, face_height),
            np.arctan2(left_eye_y - right_eye_y, left_eye_x - right_eye_x),
            1 / (1 + np.exp(-logits[anchors, 0])),
        ]
    )


def _merge(hits: np.ndarray) -> np.ndarray:
    hits = hits[hits[:, 2] > 0]
    boxes = np.column_stack([hits[:, :2] - hits[:, 2:3] / 2, hits[:, 2], hits[:, 2]])
    return hits[np.array(cv2.dnn.NMSBoxes(boxes.tolist(), hits[:, 4].tolist(), 0, 0.3), int)]


@cache
def _network() -> Network:
    return Network(read_weights(DETECTOR))
