"""For how much of the time a face, and a group, could be read; and what was in the way for the rest."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from emotions.events.flags import FlagSettings
from emotions.events.neighbours import clusters_of
from emotions.events.zones import outside_zones
from emotions.expressions import UNREADABLE
from emotions.media.base import MediaInfo
from emotions.readings import OBSTACLES, Readings

Level = Literal["good", "partial", "none"]

# The reasons besides OBSTACLES. Their words are in `coverage_wording`.
TOO_DARK = "too dark"
TOO_FEW = "too few people together"
TOO_BRIEF = "too brief"
IGNORED = "in ignored zones"
NOT_FOUND = "no face found"
NOBODY = "nobody in view"
_GROUP = ""

GOOD_SHARE = 0.5
LONGEST_HELD = 2.5  # seconds for which a sample stands; a longer gap was not looked at, and does not count
_LEAST_RUN = 1.5  # seconds for which a group must stay readable, since no alert is raised in less
_FLICKER = 0.35  # seconds of such a run that may be missing at a time
_VAGUE_WEIGHT = 0.2  # finding no face says little, so these two are the main reason only if they far outweigh the rest


@dataclass(frozen=True)
class Coverage:
    faces: float  # the share of the time in which at least one face could be read
    group: float  # and in which enough neighbours for an alert could
    level: Level  # "none" if no group could be read for long enough to raise an alert
    reason: str | None  # the main one for the rest of the time, unless the level is good


@dataclass
class Tally:
    """Milliseconds of footage, which add up over any span. A photo counts as a second."""

    states: Counter[str] = field(default_factory=Counter)  # by the reason why no group was read
    with_face: int = 0
    has_run: bool = False

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.states + other.states, self.with_face + other.with_face, self.has_run or other.has_run)

    def coverage(self) -> Coverage:
        total = max(self.states.total(), 1)
        faces, group = round(self.with_face / total, 4), round(self.states[_GROUP] / total, 4)
        if self.has_run and group >= GOOD_SHARE:
            return Coverage(faces, group, "good", None)
        weights = {
            reason or TOO_BRIEF: length * (_VAGUE_WEIGHT if reason in (NOT_FOUND, NOBODY) else 1)
            for reason, length in self.states.items()
            if length and (reason or not self.has_run)
        }
        reason = max(sorted(weights), key=weights.__getitem__, default=NOT_FOUND)
        return Coverage(faces, group, "partial" if self.has_run else "none", reason)


class CoverageMeter:
    """It looks only backwards, so a file and a live camera run the same code."""

    def __init__(self, info: MediaInfo, settings: FlagSettings) -> None:
        self._info, self._settings, self._stills = info, settings, info.kind != "video"
        self.total = Tally()
        # The latest sample stands until the next.
        self._state, self._has_face = NOT_FOUND, False
        self._counted_to = self._stands_to = 0
        self._run_began = self._run_reaches = -math.inf

    def update(self, readings: Readings, samples: np.ndarray, until: float) -> Tally:
        """Take the next readings and SAMPLE rows, which reach up to `until`, and return what they add."""
        added, pictures = Tally(), {t: (dark, still) for t, dark, still in samples.tolist()}
        found = set(readings.t.tolist())
        times = sorted(pictures.keys() | found)
        watched = outside_zones(readings, self._info, self._settings.ignored_zones)
        firsts, lasts = (np.searchsorted(watched.t, times, side).tolist() for side in ("left", "right"))
        readable = watched.expression != UNREADABLE
        for t, rows in zip(times, map(slice, firsts, lasts, strict=True), strict=True):
            self._count_to(t, added)
            dark, still = pictures.get(t, (False, False))
            if rows.start < rows.stop:
                self._state = self._state_of(watched.box[rows], readable[rows], watched.obstacle[rows], dark)
            else:
                self._state = IGNORED if t in found else TOO_DARK if dark else NOBODY if still else NOT_FOUND
            self._has_face = bool(readable[rows].any())
            if self._stills:
                self._add(1000, added)
                added.has_run |= self._state == _GROUP
            else:
                self._counted_to, self._stands_to = round(t * 1000), round((t + LONGEST_HELD) * 1000)
                added.has_run |= self._state == _GROUP and self._run_at(t) >= _LEAST_RUN
        self._count_to(until, added)
        self.total += added
        return added

    def _state_of(self, boxes: np.ndarray, readable: np.ndarray, obstacles: np.ndarray, dark: bool) -> str:
        if self._has_group(boxes[readable]):
            return _GROUP
        if readable.all() or (readable.mean() > 0.5 and not self._has_group(boxes)):
            return TOO_FEW
        return TOO_DARK if dark else OBSTACLES[np.bincount(obstacles[~readable]).argmax()] or NOT_FOUND

    def _has_group(self, boxes: np.ndarray) -> bool:
        size = self._settings.group_size
        return len(boxes) >= size and max(map(len, clusters_of(boxes, self._settings.reach))) >= size

    def _run_at(self, t: float) -> float:
        """Seconds for which a group that is readable at `t` has been so."""
        if t - self._run_reaches > _FLICKER:
            self._run_began = t
        return t - self._run_began

    def _count_to(self, t: float, added: Tally) -> None:
        if (length := min(round(t * 1000), self._stands_to) - self._counted_to) > 0:
            self._add(length, added)
            self._counted_to += length
            if self._state == _GROUP:
                self._run_reaches = self._counted_to / 1000

    def _add(self, length: int, added: Tally) -> None:
        added.states[self._state] += length
        added.with_face += length * self._has_face
