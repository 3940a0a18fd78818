"""A face drawn by hand, and how each expression moves its lines."""

import numpy as np

from emotions.expressions import EXPRESSIONS
from emotions.faces.mesh import POINTS

# Face Mesh landmarks of one half, with their mirror images: x and y from the box's centre, in widths of the face.
_AT_REST = {
    (10, 10): (0, -0.6), (67, 297): (0.23, -0.55), (54, 284): (0.41, -0.4), (127, 356): (0.5, -0.15),
    (93, 323): (0.49, 0.1), (172, 397): (0.4, 0.36), (149, 378): (0.21, 0.54), (152, 152): (0, 0.6),
    (70, 300): (0.38, -0.26), (63, 293): (0.33, -0.305), (105, 334): (0.25, -0.33), (66, 296): (0.17, -0.315),
    (107, 336): (0.08, -0.295), (9, 9): (0, -0.29), (168, 168): (0, -0.155),
    (33, 263): (0.31, -0.15), (160, 387): (0.26, -0.185), (158, 385): (0.17, -0.185), (133, 362): (0.12, -0.145),
    (145, 374): (0.215, -0.12), (27, 257): (0.215, -0.215),
    (1, 1): (0, 0.1), (2, 2): (0, 0.16), (98, 327): (0.09, 0.135),
    (61, 291): (0.17, 0.32), (37, 267): (0.05, 0.275), (13, 13): (0, 0.315), (14, 14): (0, 0.32),
    (181, 405): (0.1, 0.375), (17, 17): (0, 0.395),
}  # fmt: skip
_INNER_BROW, _OUTER_BROW, _LID, _CORNER, _LOWER_LIP = (66, 107), (70, 63, 105), (160, 158, 27), (61,), (14, 181, 17)
_MOVES = {
    "joy": {_CORNER: (0.06, -0.06), _LOWER_LIP: (0, 0.04), _LID: (0, 0.012)},
    "surprise": {
        _INNER_BROW + _OUTER_BROW: (0, -0.08),
        _LID: (0, -0.04),
        _CORNER: (-0.04, 0.04),
        _LOWER_LIP: (0, 0.13),
    },
    "anger": {_INNER_BROW: (-0.02, 0.08), _LID: (0, 0.015), _CORNER: (-0.01, 0.04), _LOWER_LIP: (0, -0.025)},
    "fear": {_INNER_BROW: (-0.01, -0.09), _LID: (0, -0.045), _CORNER: (0.04, 0.06), _LOWER_LIP: (0, 0.09)},
}
HEIGHT = 1.2


def _drawn(expression: str) -> np.ndarray:
    points, moves = np.zeros((POINTS, 2)), _MOVES.get(expression, {})
    for (right, left), place in _AT_REST.items():
        points[left] = np.sum([place, *(move for moved, move in moves.items() if right in moved)], axis=0)
        points[right] = points[left] * (-1, 1)
    return points


_FACES = np.stack([_drawn(expression) for expression in EXPRESSIONS])


def meshes_of(shown: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(n, points, 2) in pixels, for (n, expressions) shares that add up to 1. Points that no line uses are centred."""
    return np.tensordot(shown, _FACES, 1) * boxes[:, None, 2:3] + (boxes[:, :2] + boxes[:, 2:] / 2)[:, None]
