"""One-way analysis of variance: which features differ between expressions at all."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin, f_classif

from emotions.methods.stored import StoredEstimator

SIGNIFICANCE = 0.01


def anova(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """F and p of each column. A column that never varies gets 0 and 1."""
    with warnings.catch_warnings(action="ignore"):
        f, p = f_classif(X, y)
    return np.nan_to_num(f), np.nan_to_num(p, nan=1.0)


def screen(X: np.ndarray, y: np.ndarray, names: Sequence[str]) -> list[dict[str, Any]]:
    """For each feature its F and p, and for each label the five numbers of a box plot, from least to greatest."""
    boxes = {label: np.quantile(X[y == label], (0, 0.25, 0.5, 0.75, 1), axis=0).T for label in np.unique(y).tolist()}
    return [
        {
            "feature": str(name),
            "f": float(f),
            "p": float(p),
            "significant": bool(p < SIGNIFICANCE),
            "boxes": {label: box[column].tolist() for label, box in boxes.items()},
        }
        for column, (name, f, p) in enumerate(zip(names, *anova(X, y), strict=True))
    ]


class AnovaScreen(SelectorMixin, StoredEstimator):
    """Keeps the significant features, or all of them when there are too few examples for any to be."""

    stored = {"p_values_": "features"}

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        _, self.p_values_ = anova(self._numbers(X, fitting=True), y)
        return self

    def _get_support_mask(self) -> np.ndarray:
        significant = self.p_values_ < SIGNIFICANCE
        return significant | ~significant.any()
