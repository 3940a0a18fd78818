"""Finds the faces in one picture: the detector proposes, and the mesh confirms."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from emotions.errors import InputError
from emotions.faces.detector import Tile, all_tiles, detect
from emotions.faces.mesh import POINTS, Fit, Region, boxes_of, places_of, settle_mesh
from emotions.media.base import Frame
from emotions.threads import with_help

MAX_FACES = 1000
_SMALL_PICTURE = 640 * 360
_FITS_AT_ONCE = 16

# The mesh will fit half a face, so a hit that overlaps a known face is taken for its echo unless the detector is sure.
SURE = 0.5
_LIKELY = 0.35
_SMALL_FACE = 28  # specks often pass for faces this small


class FaceFinder:
    """
    scale: the largest at which a picture is searched. Raising it finds smaller faces, at a cost that grows
        with its square. A small picture is cheap to search, and so is searched at a larger scale.
    """

    def __init__(self, scale: float = 0.625) -> None:
        self.scale = scale

    def find(self, frame: Frame) -> np.ndarray:
        """The meshes, (n, 468, 3)."""
        fits = self.confirm(frame, detect(self.tiles_of(frame)), np.empty((0, 3)))
        return np.array([fit.mesh for fit in fits], np.float32).reshape(-1, POINTS, 3)

    def find_largest(self, frame: Frame) -> np.ndarray:
        """One mesh or none, in an array."""
        meshes = self.find(frame)
        return meshes[np.argsort(-boxes_of(meshes)[:, 3], kind="stable")[:1]]

    def scale_for(self, frame: Frame) -> float:
        height, width = frame.lit.shape[:2]
        return self.scale * float(np.clip(np.sqrt(_SMALL_PICTURE / (width * height)), 1, 1.6))

    def tiles_of(self, frame: Frame) -> Iterator[Tile]:
        return all_tiles(frame.lit, self.scale_for(frame))

    def confirm(self, frame: Frame, hits: np.ndarray, taken: np.ndarray) -> list[Fit]:
        """The faces among the detector's hits, other than those at places that are already `taken`."""
        fits = []
        for first in range(0, len(hits), _FITS_AT_ONCE):
            some = hits[first : first + _FITS_AT_ONCE]
            some = some[~_is_taken(some, some[:, 4], taken)]
            tried = with_help(partial(settle_mesh, frame.lit), [Region(*hit) for hit in some[:, :4].tolist()])
            for hit, fit in zip(some, tried, strict=True):
                size, score = hit[2], hit[4]
                # Where the detector has doubts, the mesh must have none.
                believed = fit.found if score >= _LIKELY and size >= _SMALL_FACE else fit.sure
                if believed and not _is_taken(np.stack([hit[:3], place := places_of(fit.mesh)]), score, taken).any():
                    taken = np.vstack([taken, place])
                    fits.append(fit)
            if len(taken) > MAX_FACES:
                raise InputError(
                    f"More than {MAX_FACES:,} faces are in view at once, which is the most that Mien reads."
                )
        return fits


def _is_taken(places: np.ndarray, scores: np.ndarray, taken: np.ndarray) -> np.ndarray:
    return np.where(scores >= SURE, *(near(places[:, None], taken).any(axis=1) for near in (same_face, overlap)))


def same_face(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Whether places (x, y and size, in arrays that broadcast) are too close to be two faces."""
    return _distance(a, b) < 0.35


def overlap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _distance(a, b) < 0.7


def _distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    offsets = a[..., :2] - b[..., :2]
    sizes = np.maximum(a[..., 2], b[..., 2])
    return np.abs(offsets).max(axis=-1) / sizes
