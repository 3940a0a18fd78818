"""Multidimensional scaling onto a plane, and the way back."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import TransformerMixin
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from emotions.errors import InputError
from emotions.methods.estimator import require_variety
from emotions.methods.stored import StoredEstimator

_STEPS = 25
_BLOCK = 256
_MOST_FOR_STRESS = 5000


class Layout(TransformerMixin, StoredEstimator):
    """Lays points out on a plane so that their distances are kept as well as they can be.

    anchors: this many points are laid out against each other, and every point is then placed against them, so the
        time grows only in proportion to the points. Raising it lowers the stress a little.
    `stress_` is Kruskal's stress-1: 0 is a perfect map, and above 0.2 a poor one.
    """

    stored = {"anchors_": "anchors features", "places_": "anchors 2", "axes_": "2 features", "stress_": ""}

    def __init__(self, anchors: int = 400, seed: int = 0) -> None:
        self.anchors = anchors
        self.seed = seed

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        if len(X) < 3:
            raise InputError(f"There are too few examples ({len(X)}) for a map; add at least 3.")
        X = self._numbers(X, fitting=True)
        require_variety(X)
        random = np.random.default_rng(self.seed)
        self.anchors_ = random.permutation(np.unique(X, axis=0))[: self.anchors]
        self.axes_ = PCA(2, svd_solver="full").fit(self.anchors_).components_
        distances = cdist(self.anchors_, self.anchors_)
        self.places_, _ = smacof(distances, init=self._shadow(self.anchors_), n_init=1, max_iter=100)
        sample = random.permutation(X)[:_MOST_FOR_STRESS]
        self.stress_ = stress(sample, self.transform(sample))
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """(n, 2): the places of any points, whether or not they were among those fitted."""
        X = self._numbers(X)
        return _keep_distances(X, self.anchors_, self.places_, start=self._shadow(X))

    def inverse_transform(self, places: np.ndarray) -> np.ndarray:
        """Points whose distances to the data are those that these places have on the plane."""
        start = self.anchors_.mean(axis=0) + places @ self.axes_
        return _keep_distances(places, self.places_, self.anchors_, start)

    def _shadow(self, X: np.ndarray) -> np.ndarray:
        return (X - self.anchors_.mean(axis=0)) @ self.axes_.T


def stress(points: np.ndarray, places: np.ndarray) -> float:
    error = total = 0.0
    for start in range(0, len(points), _BLOCK):
        true, mapped = (cdist(side[start : start + _BLOCK], side) for side in (points, places))
        error, total = error + ((true - mapped) ** 2).sum(), total + (true**2).sum()
    return float(np.sqrt(error / total)) if total else 0.0


def _keep_distances(points: np.ndarray, anchors: np.ndarray, images: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Carry points into the space of the anchors' images, by majorising the stress of each point alone."""
    found = start.copy()
    for first in range(0, len(points), _BLOCK):
        wanted, block = cdist(points[first : first + _BLOCK], anchors), found[first : first + _BLOCK]
        for _ in range(_STEPS):
            ratios = wanted / np.maximum(cdist(block, images), 1e-12) / len(images)
            block[:] = images.mean(axis=0) + ratios.sum(axis=1, keepdims=True) * block - ratios @ images
    return found
