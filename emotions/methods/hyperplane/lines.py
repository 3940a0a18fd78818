"""Lines on the map: which side a place is on, which line to suggest, and the hyperplanes that a line stands for."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import null_space
from sklearn.linear_model import LogisticRegression

from emotions.errors import InputError
from emotions.methods.hyperplane.layout import Layout

MOST_SEGMENTS = 20
_ANGLES = 90
_FAR_WEIGHT = 0.05  # of an example that is nearer to another segment of the chain


@dataclass(frozen=True)
class Boundary:
    """A chain of segments with a hyperplane through each. A point is judged by that of its nearest segment."""

    corners: np.ndarray  # (segments + 1, m)
    weights: np.ndarray  # (segments, m), each of length 1, so that w·x + b is a distance
    biases: np.ndarray  # (segments,)

    @classmethod
    def drawn(cls, corners: np.ndarray) -> Boundary:
        """A chain on the plane. It is positive on the left of one who walks along it, with y pointing up."""
        corners = np.asarray(corners, float)
        if corners.ndim != 2 or corners.shape[1] != 2 or not (np.abs(corners) < 1e6).all():
            raise InputError("A line is a list of points on the map, each with an x and a y.")
        corners = corners[np.linalg.norm(np.diff(corners, axis=0, prepend=np.inf), axis=1) > 1e-9]
        if not 2 <= len(corners) <= MOST_SEGMENTS + 1:
            raise InputError(f"A line needs from 2 to {MOST_SEGMENTS + 1} different points; draw it again.")
        steps = np.diff(corners, axis=0)
        normals = steps[:, ::-1] * (-1, 1) / np.linalg.norm(steps, axis=1, keepdims=True)
        return cls(corners, normals, -(normals * corners[:-1]).sum(axis=1))

    def sides(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each point, the segment that judges it and w·x + b. The first and last segments run on for ever."""
        distances = points @ self.weights.T + self.biases
        steps, offsets = np.diff(self.corners, axis=0), points[:, None] - self.corners[:-1]
        along = np.einsum("nsm,sm->ns", offsets, steps) / np.maximum((steps**2).sum(axis=1), 1e-24)
        along[:, 1:] = along[:, 1:].clip(min=0)
        along[:, :-1] = along[:, :-1].clip(max=1)
        gaps = np.linalg.norm(offsets - along[..., None] * steps, axis=2)
        # Beyond a corner two segments are equally near, and the one that is surer is the one that is right.
        nearest = gaps <= gaps.min(axis=1, keepdims=True) + 1e-9
        segments = np.where(nearest, np.abs(distances), -1).argmax(axis=1)
        return segments, distances[np.arange(len(points)), segments]


def map_back(drawn: Boundary, layout: Layout, X: np.ndarray, places: np.ndarray) -> Boundary:
    """The hyperplanes in the space of the examples `X`, which lie at `places`, that a drawn chain stands for.

    The m points taken from a segment map back to nearly one line, which leaves the hyperplane free to turn about it.
    Of all those through that line, this takes the one that agrees best with the sides drawn.
    """
    corners = _trimmed(drawn.corners, places)
    nearest, _ = drawn.sides(places)
    weights, biases = [], []
    for segment in range(len(corners) - 1):
        points = layout.inverse_transform(np.linspace(corners[segment], corners[segment + 1], X.shape[1]))
        centre = points.mean(axis=0)
        across = null_space(np.linalg.svd(points - centre)[2][:1])
        left = places @ drawn.weights[segment] + drawn.biases[segment] > 0
        normal = across @ _best_normal((X - centre) @ across, left, np.where(nearest == segment, 1, _FAR_WEIGHT))
        weights.append(normal)
        biases.append(-normal @ centre)
    return Boundary(layout.inverse_transform(corners), np.array(weights), np.array(biases))


def _trimmed(corners: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A lone segment stands for its whole line, so take the stretch beside the examples, however it was drawn."""
    if len(corners) > 2:
        return corners
    direction = (corners[1] - corners[0]) / np.linalg.norm(corners[1] - corners[0])
    middle = corners[0] + ((places.mean(axis=0) - corners[0]) @ direction) * direction
    return middle + np.outer((-1.5, 1.5), direction) * np.sqrt(places.var(axis=0).mean())


def _best_normal(offsets: np.ndarray, left: np.ndarray, weights: np.ndarray) -> np.ndarray:
    offsets = np.where(left[:, None], offsets, -offsets) / max(offsets.std(), 1e-12)
    # With its mirror image beside each example there are two classes, even if all lie on one side of this segment.
    fitted = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=200)
    fitted.fit(np.vstack([offsets, -offsets]), np.repeat([1, 0], len(left)), np.tile(weights, 2))
    return fitted.coef_[0] / max(np.linalg.norm(fitted.coef_[0]), 1e-12)


def gain(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """How much purer (by Gini) two sides with these counts (..., classes) are than their sum, in examples."""

    def purity(counts: np.ndarray) -> np.ndarray:
        return (counts**2).sum(axis=-1) / np.maximum(counts.sum(axis=-1), 1)

    return purity(left) + purity(right) - purity(left + right)


def best_line(places: np.ndarray, codes: np.ndarray) -> tuple[float, np.ndarray]:
    """The gain and the two ends of the straight line that parts the classes best; among equals, in the widest gap."""
    members = np.eye(codes.max() + 1)[codes]
    best, ends = (0.0, 0.0), places[:2]
    for angle in np.linspace(0, np.pi, _ANGLES, endpoint=False):
        normal, direction = np.array([[np.cos(angle), np.sin(angle)], [np.sin(angle), -np.cos(angle)]])
        order = np.argsort(places @ normal)
        heights, below = places[order] @ normal, members[order].cumsum(axis=0)
        gaps = np.diff(heights)
        gains = np.where(gaps > 1e-6, gain(below[:-1], below[-1] - below[:-1]), 0).round(6)
        cut = np.where(gains == gains.max(), gaps, -1).argmax()
        if (gains[cut], gaps[cut]) > best:
            best, along = (gains[cut], gaps[cut]), places @ direction
            reach = (along.min() - gaps[cut] / 2, along.max() + gaps[cut] / 2)
            ends = (heights[cut] + gaps[cut] / 2) * normal + np.outer(reach, direction)
    return float(best[0]), ends
