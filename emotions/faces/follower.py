"""Follows faces from sample to sample, doing the costly work only when it is needed."""

import itertools
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from emotions.faces.crops import FACE, RIGID, SIDE, cut_faces
from emotions.faces.finder import SURE, FaceFinder, overlap, same_face
from emotions.faces.flow import carry_meshes
from emotions.faces.mesh import POINTS, Fit, Region, places_of, settle_mesh
from emotions.faces.search import Hits, Search
from emotions.media.base import Frame
from emotions.threads import with_help


@dataclass(frozen=True)
class Effort:
    """
    search_every: seconds between searches of the whole picture. Raising it saves time, and notices newcomers later.
    skip_still: whether to leave out of a search the parts that show nothing new, and the hits that were just refused.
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
        self._last_frame: Frame | None = None
        self._search = Search(finder, effort.search_every, effort.skip_still)

    def update(self, frame: Frame) -> Sighting:
        followed = len(self._tracklets)
        if self._last_frame and self._tracklets:
            self._follow(self._last_frame, frame)
        unsure = np.array([not tracklet.sure for tracklet in self._tracklets], bool)
        if hits := self._search.run(frame, places_of(self._meshes()), unsure, followed - len(self._tracklets)):
            self._drop_slipped(frame, hits, unsure)
            self._start_new(frame, hits.rows[hits.worth_fitting])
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

        def fit_again(lit: np.ndarray, index: int) -> tuple[Fit, bool]:
            tracklet, fit = tracklets[index], settle_mesh(lit, Region.around(meshes[index]), _SLACK)
            if not flow_failed[index] or fit.sure:
                return fit, fit.found
            fit = settle_mesh(lit, tracklet.expected_at(frame.t))
            return fit, fit.sure or (fit.found and not tracklet.sure)

        kept, indices = np.ones(len(tracklets), bool), np.flatnonzero(refit).tolist()
        for index, (fit, is_kept) in zip(indices, with_help(partial(fit_again, frame.lit), indices), strict=True):
            meshes[index], kept[index] = fit.mesh, is_kept
            tracklets[index].fitted_at, tracklets[index].sure = frame.t, fit.sure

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
        self._keep(kept, frame)

    def _drop_slipped(self, frame: Frame, hits: Hits, unsure: np.ndarray) -> None:
        """A tracklet can slip off its face and hold on to half of it, or to nothing. The detector is the judge."""
        places, is_sure_hit = places_of(self._meshes())[:, None], hits.rows[:, 4] >= SURE
        matches = same_face(places, hits.rows)
        confirmed = matches[:, is_sure_hit].any(axis=1)
        beside_a_face = (overlap(places, hits.rows) & ~matches)[:, is_sure_hit].any(axis=1)
        unsupported = unsure & ~matches.any(axis=1) & hits.of_whole_picture
        self._keep(confirmed | ~(unsupported | beside_a_face), frame)

    def _start_new(self, frame: Frame, hits: np.ndarray) -> None:
        known = len(self._tracklets)
        for fit in self._finder.confirm(frame, hits, places_of(self._meshes())):
            self._tracklets.append(_Tracklet(next(self._numbers), fit.mesh, frame.t, frame.t, fit.sure))
        places = places_of(self._meshes())
        self._search.refused.add(hits[~overlap(hits[:, None], places).any(axis=1)], frame.t)
        if self._last_frame:
            self._search.watched.add(places[known:], frame.t)

    def _keep(self, kept: np.ndarray, frame: Frame) -> None:
        if kept.all():
            return
        lost = np.array([tracklet.expected_at(frame.t) for tracklet in itertools.compress(self._tracklets, ~kept)])
        in_view = ((lost[:, :2] >= 0) & (lost[:, :2] < frame.grey.shape[::-1])).all(axis=1)
        self._search.watched.add(lost[in_view], frame.t)
        self._tracklets = list(itertools.compress(self._tracklets, kept))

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
