"""The seven shapes of the published method, and the plain words for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from emotions.faces.mesh import LEFT_EYE_CORNER, RIGHT_EYE_CORNER
from emotions.faces.pose import face_front


@dataclass(frozen=True)
class Shape:
    name: str
    lines: tuple[tuple[int, ...], ...]  # the landmarks that it is measured on, joined as they are drawn
    usual: tuple[float, float]  # the 5th and 95th percentiles of the neutral FER+ training faces
    span: tuple[float, float]  # the 0.5th and 99.5th percentiles of all of them


SHAPES = (
    Shape("mouth opening", ((17, 37, 267, 17),), (0.0128, 0.0226), (0.0111, 0.0545)),
    Shape("lip corners", ((1, 61, 291),), (2.13, 2.86), (1.7, 3.26)),
    Shape("eye", ((27, 145), (33, 133)), (0.0355, 0.0626), (0.0292, 0.074)),
    Shape("bridge of the nose", ((9, 168), (107, 336)), (0.0471, 0.074), (0.0398, 0.089)),
    Shape("brows", ((1, 105, 334, 1),), (0.259, 0.358), (0.224, 0.417)),
    Shape("outer brow", ((63, 145),), (0.297, 0.406), (0.263, 0.456)),
    Shape("inner brow", ((66, 145),), (0.261, 0.376), (0.226, 0.433)),
)

# For each part of the sentence: the shape that it is read from, and the words for below and above the usual band.
_WORDS = (
    (2, "eyes narrowed", "eyes wide"),
    (6, "brows lowered", "brows raised"),
    (1, "mouth stretched wide", "mouth drawn in"),
    (0, "lips pressed", "mouth open"),
)


def seven_shapes(meshes: np.ndarray) -> np.ndarray:
    """(n, 7), measured after turning each face to the front, so that a turn of the head is no change of shape."""
    return printed_shapes(face_front(meshes))


def printed_shapes(points: np.ndarray) -> np.ndarray:
    """(n, 7) by the papers' formulas, from the x and y of (n, 468, 2 or 3) points, in units of the eyes' distance."""
    across = points[:, LEFT_EYE_CORNER, :2] - points[:, RIGHT_EYE_CORNER, :2]
    eyes = np.linalg.norm(across, axis=1, keepdims=True)

    def step(a: int, b: int) -> np.ndarray:
        return (points[:, b, :2] - points[:, a, :2]) / eyes

    def length(a: int, b: int) -> np.ndarray:
        return np.hypot(*step(a, b).T)

    def area(a: int, b: int, c: int) -> np.ndarray:
        (x1, y1), (x2, y2) = step(a, b).T, step(a, c).T
        return np.abs(x1 * y2 - x2 * y1) / 2

    shapes = [
        area(17, 37, 267),
        3 * length(1, 61) / length(61, 291),
        length(27, 145) * length(33, 133),
        length(9, 168) * length(107, 336),
        area(1, 105, 334),
        length(63, 145),
        length(66, 145),
    ]
    return np.stack(shapes, axis=1)


def describe(shapes: np.ndarray | Sequence[float]) -> str:
    """One face's seven shapes in words, naming only what lies outside the band of resting faces."""
    return describe_all(np.array([shapes]))[0]


def describe_all(shapes: np.ndarray) -> list[str]:
    low, high = np.array([shape.usual for shape in SHAPES]).T
    sides = (shapes < low) + 2 * (shapes > high)
    return [_sentence(*row) for row in sides[:, [index for index, *_ in _WORDS]].tolist()]


@cache
def _sentence(*sides: int) -> str:
    words = [choices[side] for choices, side in zip(_WORDS, sides, strict=True) if side]
    return ", ".join(map(str, words)) or "eyes, brows and mouth within their usual range"


def centred_shapes(shapes: np.ndarray) -> np.ndarray:
    """0 for a resting face, in units of each shape's span. Values past the span are mesh faults, and are cut off."""
    low, high = np.array([shape.span for shape in SHAPES], np.float32).T
    resting = np.array([shape.usual for shape in SHAPES], np.float32).mean(axis=1)
    return (shapes.clip(low, high) - resting) / (high - low)
