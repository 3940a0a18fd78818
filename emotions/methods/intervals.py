"""The interval model and the three-feature model: a face takes the expression whose intervals are nearest.

The paper gives intervals for anger, fear, joy and sadness. Neutral is a single point, which is rarely nearer than four
wide boxes, so many calm faces are read as negative.
"""

import numpy as np

from emotions.errors import InputError
from emotions.methods.estimator import Classifier, fit_sharpness

# For each expression, the interval of each of the seven shapes after scaling to 0..1.
INTERVALS = {
    "anger": [(0, 0.3), (0.3, 0.7), (0, 0.2), (0, 0.3), (0, 0.3), (0, 0.3), (0, 0.3)],
    "fear": [(0.3, 0.7), (0, 0.3), (0.5, 1), (0.7, 1), (0.7, 1), (0.6, 1), (0.6, 1)],
    "joy": [(0.6, 1), (0.7, 1), (0.2, 0.5), (0.3, 0.7), (0.3, 0.7), (0.3, 0.7), (0.3, 0.7)],
    "sadness": [(0, 0.3), (0, 0.3), (0, 0.3), (0.1, 0.5), (0.2, 0.6), (0.2, 0.6), (0.2, 0.6)],
}
_LIP_CORNERS = 1

# For each expression, the band of the eyes, the lips and the brows.
LOW, NORMAL, HIGH = (0, 0.2), (0.4, 0.6), (0.8, 1)
BANDS = {
    "neutral": [NORMAL, NORMAL, NORMAL],
    "anger": [LOW, NORMAL, LOW],
    "fear": [HIGH, NORMAL, HIGH],
    "joy": [NORMAL, HIGH, HIGH],
    "sadness": [NORMAL, LOW, LOW],
}

# The intervals of anger and sadness overlap. This much of the distance to their middles decides inside both.
_TIE_BREAK = 1e-4


def synthetic_points(each: int = 60, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The points on which the paper checks its model, drawn evenly from BANDS: (5 * each, 3) and their labels."""
    bands = np.repeat(np.array(list(BANDS.values())), each, axis=0)
    return np.random.default_rng(seed).uniform(bands[..., 0], bands[..., 1]), np.repeat(list(BANDS), each)


class NearestIntervals(Classifier):
    """An expression's score is how much nearer the face is to it than to the average one, in squared distance."""

    splits_by_feature = follows_a_rule = True
    stored = {"intervals_": "classes features 2", "sharpness_": ""}

    def explain(self, X: np.ndarray) -> np.ndarray:
        nearness = self.sharpness_ * self._nearness(self._numbers(X))
        return np.pad(nearness.transpose(0, 2, 1), ((0, 0), (0, 1), (0, 0)))

    def _table(self, X: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        labels = self.classes_[codes]
        table = self._table(X, labels)
        self.classes_ = np.array(sorted(table))
        self.intervals_ = np.array([table[label] for label in self.classes_])
        known = np.isin(labels, self.classes_)
        if not known.any():
            raise InputError(f"This method knows only {', '.join(self.classes_)}; add examples of those.")
        scores = self._nearness(X[known]).sum(axis=2)
        self.sharpness_ = fit_sharpness(scores, np.searchsorted(self.classes_, labels[known]))

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return self.sharpness_ * self._nearness(X).sum(axis=2)

    def _nearness(self, X: np.ndarray) -> np.ndarray:
        """(n, classes, features)"""
        values, low, high = X[:, None], self.intervals_[..., 0], self.intervals_[..., 1]
        squares = (values - values.clip(low, high)) ** 2 + _TIE_BREAK * (values - (low + high) / 2) ** 2
        return squares.mean(axis=1, keepdims=True) - squares


class IntervalClassifier(NearestIntervals):
    """Takes the seven scaled shapes. Neutral has no intervals: it is the median of the site's resting faces."""

    def _table(self, X: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
        if "neutral" not in labels:
            raise InputError("The interval model measures resting values on neutral faces; add examples of neutral.")
        table = {label: np.array(intervals, float) for label, intervals in INTERVALS.items()}
        for intervals in table.values():
            # As printed, this shape falls with a smile, while its intervals expect it to rise.
            intervals[_LIP_CORNERS] = 1 - intervals[_LIP_CORNERS, ::-1]
        resting = np.median(X[labels == "neutral"], axis=0)
        return table | {"neutral": np.column_stack([resting, resting])}


class ThreeFeatureClassifier(NearestIntervals):
    """Takes the scaled eyes, lips and brows."""

    def _table(self, X: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
        return {label: np.array(bands, float) for label, bands in BANDS.items()}
