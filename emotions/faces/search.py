"""Decides where in a video to run the detector, since a search of the whole picture costs more than all else.

The whole picture is searched now and then, but only in the tiles that show something new. In between, the places where
a face was just lost or first seen are searched at every sample: that is where people turn back, and where more come in.
"""

import itertools
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from emotions.faces.detector import Tile, detect, tiles_around
from emotions.faces.finder import SURE, FaceFinder, overlap, same_face
from emotions.faces.motion import Background, has_changed, thumbnail_of
from emotions.media.base import Frame

_WATCH_SECONDS = 2.1
_REFUSAL_SECONDS = 3.0  # a doubtful hit that the mesh has refused is not tried again for this long


class Hits(NamedTuple):
    rows: np.ndarray  # as `detect` gives them
    worth_fitting: np.ndarray
    of_whole_picture: bool


class _RecentPlaces:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._rows = np.empty((0, 4))  # x, y, size and time

    def add(self, places: np.ndarray, t: float) -> None:
        self._rows = np.vstack([self._rows, np.column_stack([places[:, :3], np.full(len(places), t)])])

    def at(self, t: float) -> np.ndarray:
        self._rows = self._rows[t - self._rows[:, 3] <= self._seconds]
        return self._rows[:, :3]


class Search:
    """`every` and `skip_still` are `Effort`'s."""

    def __init__(self, finder: FaceFinder, every: float, skip_still: bool) -> None:
        self._finder, self._every, self._skip_still = finder, every, skip_still
        self._searched_at = -math.inf
        self._searched_picture: np.ndarray | None = None
        self._backgrounds: defaultdict[tuple[float, ...], Background] = defaultdict(Background)
        self._most_local_tiles = 0
        self.watched = _RecentPlaces(_WATCH_SECONDS)
        self.refused = _RecentPlaces(_REFUSAL_SECONDS if skip_still else 0)

    def run(self, frame: Frame, faces: np.ndarray, unsure: np.ndarray, vanished: int) -> Hits | None:
        """`faces` are the places of those being followed. A search of the whole picture takes in the `unsure` ones."""
        watched = self.watched.at(frame.t)
        # When most faces go at once, the camera has jumped, and they may be anywhere.
        is_due = self._is_due(frame) or vanished > max(len(faces), 1)
        tiles = [] if is_due else self._local_tiles(frame, watched)
        is_crowded = len(watched) > 0 and not tiles
        whole = is_due or (is_crowded and vanished > 0)
        if whole:
            self._searched_at = frame.t
            tiles = self._new_tiles(frame, faces, np.vstack([watched, faces[unsure]]))
        if not tiles:
            return None
        hits = detect(tiles)
        # Nearly all doubtful hits in real footage are the same few patches of background.
        may_try = whole & ~same_face(hits[:, None], self.refused.at(frame.t)).any(axis=1)
        return Hits(hits, (hits[:, 4] >= SURE) | may_try | overlap(hits[:, None], watched).any(axis=1), whole)

    def _is_due(self, frame: Frame) -> bool:
        if frame.t - self._searched_at < self._every:
            return False
        before, now = self._searched_picture, thumbnail_of(frame.grey)
        self._searched_at = frame.t
        if self._skip_still and before is not None and not has_changed(before, now):
            return False
        self._searched_picture = now
        return True

    def _local_tiles(self, frame: Frame, places: np.ndarray) -> list[Tile]:
        """Empty where so much is going on that the whole picture would cost little more."""
        if not len(places):
            return []
        around = tiles_around(frame.lit, self._finder.scale_for(frame), places)
        tiles = list(itertools.islice(around, self._most_local_tiles + 1))
        return tiles if len(tiles) <= self._most_local_tiles else []

    def _new_tiles(self, frame: Frame, faces: np.ndarray, wanted: np.ndarray) -> list[Tile]:
        tiles = list(self._finder.tiles_of(frame))
        self._most_local_tiles = len(tiles) // 2
        return [
            tile
            for tile in tiles
            if not self._skip_still
            or self._backgrounds[tile.position].shows_more(tile.look(), tile.locate(faces), frame.t)
            or tile.holds_any(wanted)
        ]
