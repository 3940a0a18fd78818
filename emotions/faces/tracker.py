"""Gives each face one number through a recording, by joining the tracklets that were broken when it was hidden."""

import math
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from emotions.readings import FrameReadings, Readings, runs_of

Place = tuple[float, float, float, float]  # time, the centre's x and y, and the face's height
_MEMORY = 8  # samples that a track's speed is taken over
_SAME_MOMENT = 0.21  # seconds
_UNKNOWN_FROM = 10**6


@dataclass
class _Track:
    number: int
    path: deque[Place] = field(default_factory=lambda: deque(maxlen=_MEMORY))

    def distance_to(self, place: Place) -> float:
        """In face sizes, from where it would be had it kept going, or had it stopped."""
        (first_t, first_x, first_y, _), (last_t, x, y, size) = self.path[0], self.path[-1]
        t, new_x, new_y, new_size = place
        onward = (t - last_t) / max(last_t - first_t, 1e-3)
        moving = math.hypot(new_x - x - (x - first_x) * onward, new_y - y - (y - first_y) * onward)
        stopped = math.hypot(new_x - x, new_y - y) + 0.25 * size
        return min(moving, stopped) / size + 2 * abs(math.log(new_size / size))


class Tracker:
    """
    patience: seconds for which a hidden face keeps its number. Raising it bridges longer gaps, and hands more
        numbers on to someone else who takes the same place.
    reach: how far, in face sizes, a face may reappear from where it is expected; it doubles over a second's
        absence. Raising it follows more erratic movement, and confuses more neighbours.
    """

    def __init__(self, patience: float = 3.0, reach: float = 1.1) -> None:
        self.patience, self.reach = patience, reach
        self._by_tracklet: dict[int, _Track] = {}
        self._count = 0

    def update(self, readings: FrameReadings) -> FrameReadings:
        """The same readings, with track numbers in place of tracklet numbers."""
        centres = readings.box[:, :2] + readings.box[:, 2:] / 2
        places: list[Place] = np.column_stack([readings.t, centres, readings.box[:, 3]]).tolist()
        tracklets, numbers = readings.track.tolist(), []
        for moment in runs_of(readings.t):
            present = dict(zip(tracklets[moment], places[moment], strict=True))
            if new := [tracklet for tracklet in present if tracklet not in self._by_tracklet]:
                self._adopt(new, present)
            for tracklet, place in present.items():
                track = self._by_tracklet[tracklet]
                track.path.append(place)
                numbers.append(track.number)
        return replace(readings, track=np.array(numbers, np.int32))

    def _adopt(self, new: list[int], present: dict[int, Place]) -> None:
        now = present[new[0]][0]
        self._by_tracklet = {
            tracklet: track
            for tracklet, track in self._by_tracklet.items()
            if tracklet in present or now - track.path[-1][0] <= self.patience
        }
        pairs = [
            (distance, old, tracklet)
            for old, track in self._by_tracklet.items()
            if old not in present
            for tracklet in new
            if (distance := track.distance_to(present[tracklet])) <= self.reach * min(1 + now - track.path[-1][0], 2)
        ]
        for _, old, tracklet in sorted(pairs):
            if old in self._by_tracklet and tracklet not in self._by_tracklet:
                self._by_tracklet[tracklet] = self._by_tracklet.pop(old)
        for tracklet in sorted(set(new) - self._by_tracklet.keys(), key=lambda tracklet: present[tracklet][1:]):
            self._count += 1
            self._by_tracklet[tracklet] = _Track(self._count)


def renumbered(readings: Readings, theirs: Readings, ours: Readings) -> Readings:
    """Two analyses read the same seconds. This gives readings of the one the track numbers of the other."""
    numbers = {}
    for t, track, box in zip(theirs.t.tolist(), theirs.track.tolist(), theirs.box, strict=True):
        if len(then := ours.between(t - _SAME_MOMENT, t + _SAME_MOMENT)):
            distances = np.abs(then.box - box).max(axis=1) / box[2]
            if distances.min() < 0.35:
                numbers[track] = int(then.track[distances.argmin()])
    numbers = {track: number for number, track in {number: track for track, number in numbers.items()}.items()}
    tracks = [numbers.get(track, _UNKNOWN_FROM + track) for track in readings.track.tolist()]
    return replace(readings, track=np.array(tracks, np.int32))
