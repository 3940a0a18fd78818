"""Kriging of a fractional Brownian field, from faces onto the plane of valence and arousal.

Each expression is a point on that plane. A face lands on it with a variance, and the nearest point is the answer. The
larger the variance, the flatter the probabilities. The Hurst parameter d is found by maximum likelihood, and repeated
faces are merged first. The paper uses the raw pixels of its own faces; Mien's `pixels` are aligned and normalised.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from scipy.special import log_softmax
from sklearn.metrics.pairwise import euclidean_distances

from emotions.errors import InputError
from emotions.expressions import AFFECT, EXPRESSIONS
from emotions.methods.catalogue import MOST_ADDED
from emotions.methods.estimator import Classifier, balanced_sample

MOST_EXAMPLES = 2000
HURST_RANGE = (0.02, 0.98)  # at 1 the matrix of powered distances is singular
_SAME_FACE = 1e-6  # of the largest distance
_LEAST_VARIANCE = 0.005  # at an example the variance is 0, which would make a probability infinitely sure


class Field:
    """The field through `targets` (N, k) at points whose `distances` (N, N) are at most 1."""

    def __init__(self, distances: np.ndarray, targets: np.ndarray, hurst: float) -> None:
        self.hurst = hurst
        self.factors = lu_factor(distances ** (2 * hurst))
        self.solved_ones, self.solved_targets = (lu_solve(self.factors, b) for b in (np.ones(len(targets)), targets))
        self.total, self.pull = self.solved_ones.sum(), self.solved_ones @ targets
        self.covariance = (np.outer(self.pull, self.pull) / self.total - targets.T @ self.solved_targets) / len(targets)

    def misfit(self, rank: int) -> float:
        """ln|det A| / N + ln|det C| / 2, where targets on one line (two classes) leave C only one dimension."""
        spreads = np.sort(np.abs(np.linalg.eigvalsh(self.covariance)))[-rank:]
        return np.log(np.abs(np.diag(self.factors[0]))).mean() + np.log(spreads).mean()

    def at(self, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values (n, k) and their covariances (n, k, k) at new points, from their distances (n, N)."""
        powered = distances ** (2 * self.hurst)
        shortfall = 1 - powered @ self.solved_ones
        values = powered @ self.solved_targets + np.outer(shortfall, self.pull) / self.total
        spread = (powered.T * lu_solve(self.factors, powered.T)).sum(axis=0) - shortfall**2 / self.total
        return values, spread.clip(0)[:, None, None] * self.covariance


def likeliest_hurst(distances: np.ndarray, targets: np.ndarray) -> float:
    rank = np.linalg.matrix_rank(targets - targets.mean(axis=0), tol=1e-6)
    if not rank:
        raise InputError("The labels do not differ between these faces; remove faces that are filed under two labels.")
    found = minimize_scalar(
        lambda hurst: Field(distances, targets, hurst).misfit(rank), bounds=HURST_RANGE, options={"xatol": 0.005}
    )
    return float(found.x)


class KrigingClassifier(Classifier):
    """Places a face on the plane, and takes the nearest expression.

    added: further expressions, each as name: (valence, arousal). They need no examples.
    hurst: the paper's d, between 0 and 1; raising it makes the field smoother. None takes the likeliest.
    most_examples: above this it is fitted on a balanced sample, as the time grows with their cube.
    """

    holds_examples = follows_a_rule = True
    stored = {"examples_": "examples features", "targets_": "examples 2", "points_": "classes 2", "hurst_": ""}

    def __init__(
        self,
        added: Mapping[str, Sequence[float]] | None = None,
        hurst: float | None = None,
        most_examples: int = MOST_EXAMPLES,
    ) -> None:
        self.added = added
        self.hurst = hurst
        self.most_examples = most_examples

    def locate(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Valence and arousal (n, 2), and the covariance (n, 2, 2) that says how unsure they are."""
        return self._field.at(euclidean_distances(self._numbers(X), self._centres) / self._reach)

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        labels = self.classes_[codes]
        self._place_classes(self.classes_.tolist())
        rows = balanced_sample(codes, min(self.most_examples, MOST_EXAMPLES))
        self.examples_, targets = X[rows].astype(np.float32), self.points_[np.searchsorted(self.classes_, labels[rows])]
        distances = self._distances()
        # Repeated faces would make the matrix singular, so they become one, at the mean of their targets.
        same = distances < _SAME_FACE
        first = np.flatnonzero(~np.tril(same, -1).any(axis=1))
        self.examples_, self.targets_ = self.examples_[first], same[first] @ targets / same[first].sum(axis=1)[:, None]
        self.hurst_ = self.hurst or likeliest_hurst(distances[np.ix_(first, first)], self.targets_)
        self._prepare()

    def _place_classes(self, learned: list[str]) -> None:
        points = dict(zip(EXPRESSIONS, AFFECT.astype(float).round(6), strict=True))
        added = self.added or {}
        if len(added) > MOST_ADDED:
            raise InputError(f"At most {MOST_ADDED} expressions can be added.")
        for name, point in added.items():
            if name in (*EXPRESSIONS, "uncertain", "unreadable") or not 0 < len(name) <= 40 or not name.isprintable():
                raise InputError(f'"{name[:40]}" cannot be added; choose a new name of at most 40 characters.')
            if not np.abs(point).max() <= 1:
                raise InputError(f"The valence and arousal of {name} must each lie between -1 and 1.")
            if taken := [other for other, place in points.items() if np.allclose(place, point)]:
                raise InputError(f"{name} lies exactly on {taken[0]}; give it a point of its own.")
            points[name] = np.array(point, float)
        if unplaced := [name for name in learned if name not in points]:
            raise InputError(f"Kriging needs a valence and an arousal for {unplaced[0]}; place it on the plane first.")
        self.classes_ = np.array(sorted({*learned, *added}))
        self.points_ = np.array([points[name] for name in self.classes_])

    def _distances(self) -> np.ndarray:
        self._centres = self.examples_.astype(float)
        distances = euclidean_distances(self._centres)
        self._reach = distances.max()
        return distances / self._reach

    def _prepare(self) -> None:
        if len(self.examples_) > MOST_EXAMPLES or not 0 < self.hurst_ < 1:
            raise ValueError("too many examples, or d is not between 0 and 1")
        self._field = Field(self._distances(), self.targets_, self.hurst_)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        """The log-density of each expression's point. Taking the doubt as round keeps the nearest the likeliest."""
        places, covariances = self.locate(X)
        variance = np.trace(covariances, axis1=1, axis2=2)[:, None] / 2 + _LEAST_VARIANCE
        return log_softmax(cdist(places, self.points_, "sqeuclidean") / (-2 * variance), axis=1)
