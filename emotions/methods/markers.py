"""The triangle method's markers: placed once on each face, and then followed by Lucas-Kanade optical flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from emotions.faces.finder import FaceFinder
from emotions.faces.mesh import LEFT_EYE_CORNER, RIGHT_EYE_CORNER
from emotions.media.base import Frame
from emotions.methods.triangles import MARKERS, Triangles

_SEARCH_EVERY = 0.5  # seconds between looks for faces that are not yet followed
_LOST_BEYOND = 0.1  # eye distances by which a marker may miss its start when it is followed back
_FEATURES = Triangles("all")

COLUMNS = (
    "t",
    "face",
    *(f"{marker}_{axis}" for marker in MARKERS for axis in "xy"),
    *(name.replace(" ", "_").replace("-", "_") for name in _FEATURES.get_feature_names_out()),
)


@dataclass(frozen=True)
class Markers:
    t: float
    face: int
    points: np.ndarray  # (9, 2) pixels, in the order of MARKERS
    eye_distance: float  # in pixels when the markers were placed; the unit of the features

    def lie_on(self, mesh: np.ndarray) -> bool:
        centre = self.points.mean(axis=0)
        return bool(np.all((mesh.min(axis=0) < centre) & (centre < mesh.max(axis=0))))

    def row(self) -> list[float]:
        """The values of COLUMNS."""
        features = _FEATURES.from_markers(self.points[None].astype(float) / self.eye_distance)[0]
        return [round(self.t, 3), self.face, *self.points.astype(float).round(2).flat, *features.round(6)]


def follow_markers(frames: Iterable[Frame]) -> Iterator[Markers]:
    """Each followed face in each frame. A face that loses a marker is placed anew, under a new number."""
    followed: list[Markers] = []
    previous, placed, search_at = None, 0, 0.0
    for frame in frames:
        if previous:
            followed = [moved for markers in followed if (moved := _follow(markers, previous, frame))]
        if frame.t >= search_at:
            new = [mesh for mesh in FaceFinder().find(frame)[..., :2] if not any(m.lie_on(mesh) for m in followed)]
            meshes = sorted(new, key=lambda mesh: mesh[:, 0].min())
            followed += [_place(frame.t, number, mesh) for number, mesh in enumerate(meshes, placed + 1)]
            placed, search_at = placed + len(meshes), frame.t + _SEARCH_EVERY
        yield from followed
        previous = frame


def _place(t: float, face: int, mesh: np.ndarray) -> Markers:
    eye_distance = float(np.linalg.norm(mesh[LEFT_EYE_CORNER] - mesh[RIGHT_EYE_CORNER]))
    return Markers(t, face, mesh[list(MARKERS.values())], eye_distance)


def _follow(markers: Markers, before: Frame, after: Frame) -> Markers | None:
    side = max(7, round(markers.eye_distance / 4))
    points, found, _ = cv2.calcOpticalFlowPyrLK(before.grey, after.grey, markers.points, None, winSize=(side, side))
    back, found_back, _ = cv2.calcOpticalFlowPyrLK(after.grey, before.grey, points, None, winSize=(side, side))
    miss = np.linalg.norm(back - markers.points, axis=1).max() / markers.eye_distance
    return replace(markers, t=after.t, points=points) if np.all([found, found_back]) and miss < _LOST_BEYOND else None
