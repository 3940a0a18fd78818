"""MediaPipe's 468-point face mesh."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from emotions.faces.weights import MESH, read_weights
from emotions.network import Network

POINTS = 468
_SIDE = 192
_MARGIN = 1.5  # the network expects this much picture around a face
RIGHT_EYE_CORNER, LEFT_EYE_CORNER = 33, 263


class Region(NamedTuple):
    """Where to look for a face: its centre, its longer side, and the slope of its eyes in radians."""

    x: float
    y: float
    size: float
    angle: float

    @classmethod
    def around(cls, mesh: np.ndarray) -> Region:
        across, down, _ = (mesh[LEFT_EYE_CORNER] - mesh[RIGHT_EYE_CORNER]).tolist()
        return cls._make([*places_of(mesh).tolist(), math.atan2(down, across)])


class Fit(NamedTuple):
    mesh: np.ndarray  # (468, 3) in the picture's pixels; depth grows away from the camera
    presence: float  # the logit of there being a face at all

    @property
    def found(self) -> bool:
        return self.presence > 0

    @property
    def sure(self) -> bool:
        return self.presence > 7


def fit_mesh(rgb: np.ndarray, region: Region) -> Fit:
    scale = region.size * _MARGIN / _SIDE
    cos, sin = scale * math.cos(region.angle), scale * math.sin(region.angle)
    to_picture = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, scale]], np.float32)
    corner = np.array([region.x, region.y, 0], np.float32) - to_picture[:, :2].sum(axis=1) * (_SIDE / 2)
    patch = cv2.warpAffine(
        rgb,
        np.column_stack([to_picture[:2, :2], corner[:2]]),
        (_SIDE, _SIDE),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    points, presence = _network()(np.multiply(patch[None], 1 / 255, dtype=np.float32))
    return Fit(points.reshape(POINTS, 3) @ to_picture.T + corner, presence.item())


def settle_mesh(rgb: np.ndarray, rough: Region, slack: float = 0.0) -> Fit:
    """Fit, then fit again around the first answer, unless that lay within `slack` face sizes of the region."""
    first = fit_mesh(rgb, rough)
    if not first.found:
        return first
    region = Region.around(first.mesh)
    if max(abs(a - b) for a, b in zip(region[:3], rough[:3], strict=True)) < slack * region.size:
        return first
    second = fit_mesh(rgb, region)
    return second if second.found else first


def boxes_of(meshes: np.ndarray) -> np.ndarray:
    """x, y, width and height of one mesh or of many."""
    x, y = meshes[..., 0], meshes[..., 1]
    left, top = x.min(axis=-1), y.min(axis=-1)
    return np.stack([left, top, x.max(axis=-1) - left, y.max(axis=-1) - top], axis=-1)


def places_of(meshes: np.ndarray) -> np.ndarray:
    """The centre's x and y, and the longer side, of one mesh or of many."""
    boxes = boxes_of(meshes)
    return np.concatenate([boxes[..., :2] + boxes[..., 2:] / 2, boxes[..., 2:].max(axis=-1, keepdims=True)], axis=-1)


@cache
def _network() -> Network:
    return Network(read_weights(MESH))
