"""Transformers that are fitted to the numbers of one site."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

from emotions.methods.estimator import require_variety
from emotions.methods.stored import StoredEstimator


class SiteScaler(OneToOneFeatureMixin, TransformerMixin, StoredEstimator):
    """Scales each value to 0..1 between the minimum and the maximum measured at a site.

    trim: the share of faces left outside at each end. At 0, one badly fitted mesh sets the scale for all.
    """

    stored = {"minima_": "features", "maxima_": "features"}

    def __init__(self, trim: float = 0.01) -> None:
        self.trim = trim

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.minima_, self.maxima_ = np.quantile(self._numbers(X, fitting=True), (self.trim, 1 - self.trim), axis=0)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return ((self._numbers(X) - self.minima_) / np.maximum(self.maxima_ - self.minima_, 1e-12)).clip(0, 1)


class Standardiser(OneToOneFeatureMixin, TransformerMixin, StoredEstimator):
    """Gives each value a mean of 0 and a variance of 1."""

    stored = {"mean_": "features", "factor_": "features"}

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        scaler = StandardScaler().fit(self._numbers(X, fitting=True))
        self.mean_, self.factor_ = scaler.mean_, 1 / scaler.scale_
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return (self._numbers(X) - self.mean_) * self.factor_


class Projection(TransformerMixin, StoredEstimator):
    """Keeps a few directions, each scaled to a variance of 1.

    kind: "pca" for those of most variance, "fisher" for those that part the classes best.
    components: how many at most. Fisher's discriminant has one fewer than there are classes.
    """

    stored = {"mean_": "features", "directions_": "features components"}

    def __init__(self, kind: str = "pca", components: int = 5) -> None:
        self.kind = kind
        self.components = components

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        X = self._numbers(X, fitting=True)
        require_variety(X)
        if self.kind == "fisher":
            # Shrinkage keeps it sound with fewer faces than distances, and a trace of noise when a class has one face.
            noise = np.random.default_rng(0).normal(0, 1e-6 * X.std(), X.shape)
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                fisher = LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.01).fit(X + noise, y)
            directions = fisher.scalings_[:, : min(self.components, len(fisher.classes_) - 1)]
        else:
            directions = PCA(min(self.components, *X.shape), random_state=0).fit(X).components_.T
        self.mean_, self.directions_ = X.mean(axis=0), directions / np.maximum((X @ directions).std(axis=0), 1e-6)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return (self._numbers(X) - self.mean_) @ self.directions_

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"component {number + 1}" for number in range(self.directions_.shape[1])])
