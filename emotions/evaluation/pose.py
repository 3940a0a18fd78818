"""How a model holds up when the head turns.

The sweep turns the mesh in three dimensions and warps the crop with it. The mesh stays exact and no hidden side
appears, so it is easier than a real camera. The seven shapes undo the turn, so their curve is flat.
"""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from emotions.classifiers.base import Model
from emotions.evaluation.intervals import share
from emotions.faces.crops import RIGID, SIDE
from emotions.faces.pose import pose_of

ANGLES = (0, 5, 10, 15, 20, 25, 30)
DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}  # in the picture: an axis and a sign
MOST_SWEPT = 300

_MEASURED_ANGLES = (0, 10, 20, 30, 90)
_PIXELS = np.stack(np.meshgrid(np.arange(SIDE), np.arange(SIDE)), axis=2).astype(np.float32)


def turn(faces: np.ndarray, direction: str, degrees: float, depths: np.ndarray | None = None) -> np.ndarray:
    """The meshes turned out of the picture's plane. With `depth_maps(faces)`, the crops are turned with them."""
    axis, sign = DIRECTIONS[direction]
    cos, sin = float(np.cos(np.radians(degrees))), float(sign * np.sin(np.radians(degrees)))
    turned, centres = faces.copy(), faces["mesh"][:, RIGID].mean(axis=1)
    offsets = faces["mesh"] - centres[:, None]
    turned["mesh"][..., axis] = centres[:, None, axis] + cos * offsets[..., axis] - sin * offsets[..., 2]
    turned["mesh"][..., 2] = centres[:, None, 2] + sin * offsets[..., axis] + cos * offsets[..., 2]
    for index, depth in enumerate(() if depths is None else depths):
        centre, source = centres[index], _PIXELS.copy()
        # Where a pixel came from depends on the depth there, so the two are found by turns.
        for _ in range(3):
            lift = _sample(depth, source) - centre[2]
            source[..., axis] = centre[axis] + (_PIXELS[..., axis] - centre[axis] + sin * lift) / cos
        turned["crop"][index] = _sample(faces["crop"][index], source)
    return turned


def depth_maps(faces: np.ndarray) -> np.ndarray:
    """(n, 48, 48): the depth of each pixel, blended from the mesh points near it."""
    maps = np.empty((len(faces), SIDE, SIDE), np.float32)
    for index, mesh in enumerate(faces["mesh"]):
        nearness = softmax(cdist(_PIXELS.reshape(-1, 2), mesh[:, :2], "sqeuclidean") / -3, axis=1)
        maps[index] = (nearness @ mesh[:, 2]).reshape(SIDE, SIDE)
    return maps


def sweep(model: Model, faces: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """(directions, angles): how many of the faces are read rightly. Counts from several folds can be added."""
    depths, labels = None if model.reads_mesh_only else depth_maps(faces), np.array(model.labels)

    def hits(turned: np.ndarray) -> int:
        return int(np.sum(labels[model.judge(turned).probabilities.argmax(axis=1)] == truth))

    unturned = hits(faces)
    return np.array([[unturned, *(hits(turn(faces, way, a, depths)) for a in ANGLES[1:])] for way in DIRECTIONS])


def describe_sweep(hits: np.ndarray, faces: int) -> dict[str, Any]:
    accuracy = {way: [share(count, faces) for count in row] for way, row in zip(DIRECTIONS, hits, strict=True)}
    return {"faces": faces, "angles": list(ANGLES), "accuracy": accuracy}


def by_measured_pose(faces: np.ndarray, right: np.ndarray) -> list[dict[str, Any]]:
    """The accuracy on faces that really are turned, by how far."""
    angles = np.hypot(*pose_of(faces["mesh"])[:, :2].T).clip(max=_MEASURED_ANGLES[-1] - 1)
    return [
        {"from": low, "to": high, "faces": int(rows.sum()), "accuracy": share(right[rows].sum(), rows.sum())}
        for low, high in pairwise(_MEASURED_ANGLES)
        if (rows := (low <= angles) & (angles < high)).any()
    ]


def _sample(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    return cv2.remap(image, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
