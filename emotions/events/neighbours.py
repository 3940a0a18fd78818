"""Who stands near whom, in face widths."""

from collections.abc import Sequence

import numpy as np


def are_near(boxes: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    """(len(boxes), len(others))"""
    centres, other_centres = boxes[:, :2] + boxes[:, 2:] / 2, others[:, :2] + others[:, 2:] / 2
    distances = np.linalg.norm(centres[:, None] - other_centres, axis=2)
    return distances <= reach * (boxes[:, None, 2] + others[:, 2]) / 2


def clusters_of(boxes: np.ndarray, reach: float) -> list[list[int]]:
    """The sets of faces in which each is within `reach` of another member."""
    near = are_near(boxes, boxes, reach)
    clusters, left = [], np.ones(len(boxes), bool)
    while left.any():
        members = near[left.argmax()]
        while (grown := near[members].any(axis=0)).sum() > members.sum():
            members = grown
        clusters.append(np.flatnonzero(members).tolist())
        left &= ~members
    return clusters


def box_around(boxes: np.ndarray) -> list[float]:
    corner = boxes[:, :2].min(axis=0)
    return [*corner.tolist(), *((boxes[:, :2] + boxes[:, 2:]).max(axis=0) - corner).tolist()]


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """The share of the smaller box that lies inside the other."""
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return max(width, 0) * max(height, 0) / max(min(a[2] * a[3], b[2] * b[3]), 1e-9)
