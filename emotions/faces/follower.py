"""Follows faces from sample to sample, doing the costly work only when it is needed."""

import itertools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from emotions.faces.crops import FACE, RIGID, SIDE, cut_faces
from emotions.faces.detector import Memory
from emotions.faces.finder import SURE, FaceFinder, overlap, same_face
from emotions.faces.flow import carry_meshes
from emotions.faces.mesh import POINTS, Fit, Region, places_of, settle_mesh
from emotions.faces.motion import has_changed, thumbnail_of
from emotions.media.base import Frame


@dataclass(frozen=True)
class Effort:
    """
    search_every: seconds between searches for new faces. Raising it saves time, and notices newcomers later.
    skip_still: whether to leave out of a search the parts of the picture that have not changed since the last.
    mesh_every: seconds for which a mesh may be carried by optical flow. Raising it saves time, and lets it drift.
    """

    search_every: float = 0.95
    skip_still: bool = True
    mesh_every: float = 1.95


FULL_EFFORT = Effort(0, False, 0)

_FLOW_ERROR = 0.06  # past either of these the face has moved or changed too much for its old mesh
_LIKENESS = 0.93
_SLACK = 0.06  # face sizes; a face that is this near to where flow put it needs only one fit
_FLOW_SECONDS = 1.1  # flow means nothing across a longer gap
_LOOK_FOR_LOST = 1.5  # seconds


class Sighting(NamedTuple):
    """The faces in one frame. A tracklet is an unbroken run of sightings of one face; the tracker joins tracklets."""

    t: float
    tracklets: np.ndarray
    meshes: np.ndarray
    faces: np.ndarray


@dataclass
class _Tracklet:
    number: int
    mesh: np.ndarray
    seen_at: float
    fitted_at: float
    sure: bool
    face: np.void | None = None  # as it was last cut out
    fitted_crop: np.ndarray = field(default_factory=lambda: np.zeros((SIDE, SIDE), np.uint8))
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2, np.float32))

    def move_to(self, mesh: np.ndarray, t: float) -> None:
        self.velocity = (mesh[RIGID[5], :2] - self.mesh[RIGID[5], :2]) / (t - self.seen_at)
        self.mesh, self.seen_at = mesh, t

    def expected_at(self, t: float) -> Region:
        region = Region.around(self.mesh)
        dx, dy = (self.velocity * (t - self.seen_at)).tolist()
        return region._replace(x=region.x + dx, y=region.y + dy)


class Follower:
    def __init__(self, finder: FaceFinder, effort: Effort, first_number: int = 0) -> None:
        self._finder, self._effort = finder, effort
        self._numbers = itertools.count(first_number)
        self._tracklets: list[_Tracklet] = []
        self._lost: list[_Tracklet] = []
        self._last_frame: Frame | None = None
        self._searched_at = -math.inf
        self._searched_picture: np.ndarray | None = None
        self._memory: Memory | None = {} if effort.skip_still else None

    def update(self, frame: Frame) -> Sighting:
        followed = len(self._tracklets)
        if self._last_frame and self._tracklets:
            self._follow(self._last_frame, frame)
        someone_vanished = len(self._tracklets) < followed
        if self._is_time_to_search(frame, someone_vanished):
            self._search(frame)
        self._look_for_lost(frame)
        self._last_frame = frame

        meshes = self._meshes()
        if fitted := [index for index, tracklet in enumerate(self._tracklets) if tracklet.fitted_at == frame.t]:
            for index, face in zip(fitted, cut_faces(frame.grey, meshes[fitted]), strict=True):
                self._tracklets[index].face, self._tracklets[index].fitted_crop = face, face["crop"]
        faces = np.array([tracklet.face for tracklet in self._tracklets], FACE)
        return Sighting(frame.t, np.array([tracklet.number for tracklet in self._tracklets], np.int32), meshes, faces)

    def _follow(self, before: Frame, frame: Frame) -> None:
        tracklets, meshes, elapsed = self._tracklets, self._meshes(), frame.t - before.t
        errors = np.full(len(tracklets), np.inf)
        if elapsed <= _FLOW_SECONDS:
            shifts = np.array([tracklet.velocity for tracklet in tracklets]) * elapsed
            meshes, errors = carry_meshes(before.grey, frame.grey, meshes, shifts)
        flow_failed = errors > _FLOW_ERROR
        faces = cut_faces(frame.grey, meshes)
        for tracklet, face in zip(tracklets, faces, strict=True):
            tracklet.face = face
        changed = _likeness(faces, tracklets) < _LIKENESS
        stale = frame.t - np.array([tracklet.fitted_at for tracklet in tracklets]) >= self._effort.mesh_every
        refit = flow_failed | changed | stale
        refit[_overlapping(meshes).ravel()] = True  # flow would drag the farther face along with the nearer

        kept = np.ones(len(tracklets), bool)
        for index in np.flatnonzero(refit).tolist():
            tracklet, fit = tracklets[index], settle_mesh(frame.lit, Region.around(meshes[index]), _SLACK)
            kept[index] = fit.found
            if flow_failed[index] and not fit.sure:
                fit = settle_mesh(frame.lit, tracklet.expected_at(frame.t))
                kept[index] = fit.sure or (fit.found and not tracklet.sure)
            meshes[index], tracklet.fitted_at, tracklet.sure = fit.mesh, frame.t, fit.sure

        # When people cross, the mesh loses faith in the face that is being hidden, or both tracklets land on the
        # nearer one. It stays with the tracklet that it looks like.
        for pair in _overlapping(meshes).tolist():
            one, other = (tracklets[index] for index in pair)
            if kept[pair].all() and same_face(*places_of(meshes[pair])):
                kept[pair[_likeness(cut_faces(frame.grey, meshes[pair]), [one, other]).argmin()]] = False
            elif kept[pair].all() and one.sure != other.sure:
                kept[pair] = one.sure, other.sure

        for index in np.flatnonzero(kept).tolist():
            tracklets[index].move_to(meshes[index], frame.t)
        self._keep(kept)

    def _search(self, frame: Frame) -> None:
        hits, places = self._finder.propose(frame, self._memory), places_of(self._meshes())
        # A tracklet can slip off its face and hold on to half of it, or to nothing. The detector is the judge of that.
        matches = same_face(places[:, None], hits)
        confirmed = matches[:, hits[:, 4] >= SURE].any(axis=1)
        beside_a_face = (overlap(places[:, None], hits) & ~matches)[:, hits[:, 4] >= SURE].any(axis=1)
        supported = matches.any(axis=1) | np.array([tracklet.sure for tracklet in self._tracklets], bool)
        self._keep(confirmed | (supported & ~beside_a_face))
        for fit in self._finder.confirm(frame, hits, places_of(self._meshes())):
            self._start(fit, frame.t)

    def _start(self, fit: Fit, t: float) -> None:
        self._tracklets.append(_Tracklet(next(self._numbers), fit.mesh, t, t, fit.sure))

    def _keep(self, kept: np.ndarray) -> None:
        self._lost += itertools.compress(self._tracklets, ~kept)
        self._tracklets = list(itertools.compress(self._tracklets, kept))

    def _is_time_to_search(self, frame: Frame, someone_vanished: bool) -> bool:
        if frame.t - self._searched_at < self._effort.search_every and not someone_vanished:
            return False
        before, now = self._searched_picture, thumbnail_of(frame.grey)
        self._searched_at = frame.t
        if self._effort.skip_still and before is not None and not has_changed(before, now) and not someone_vanished:
            return False
        self._searched_picture = now
        return True

    def _look_for_lost(self, frame: Frame) -> None:
        """Try the mesh where each should be by now, which is far cheaper than a search."""
        lost, self._lost = [tracklet for tracklet in self._lost if frame.t - tracklet.seen_at <= _LOOK_FOR_LOST], []
        for tracklet in lost:
            expected, taken = tracklet.expected_at(frame.t), places_of(self._meshes())
            if max(tracklet.fitted_at, tracklet.seen_at) < frame.t and not overlap(np.array(expected), taken).any():
                fit = settle_mesh(frame.lit, expected)
                if fit.sure and not overlap(places_of(fit.mesh), taken).any():
                    self._start(fit, frame.t)
                    continue
            self._lost.append(tracklet)

    def _meshes(self) -> np.ndarray:
        return np.array([tracklet.mesh for tracklet in self._tracklets], np.float32).reshape(-1, POINTS, 3)


def _overlapping(meshes: np.ndarray) -> np.ndarray:
    places = places_of(meshes)
    return np.argwhere(np.triu(overlap(places[:, None], places), 1))


def _likeness(faces: np.ndarray, tracklets: list[_Tracklet]) -> np.ndarray:
    """How well each face correlates with how its tracklet's looked when it was last fitted."""
    crops = faces["crop"], np.array([tracklet.fitted_crop for tracklet in tracklets])
    a, b = (some[:, 9:45, 9:39].reshape(len(tracklets), -1).astype(np.float32) for some in crops)  # no background
    a -= a.mean(axis=1, keepdims=True)
    b -= b.mean(axis=1, keepdims=True)
    return (a * b).sum(axis=1) / (np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1) + 1e-6)
