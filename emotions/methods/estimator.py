"""What all the published classifiers share. They take rows of numbers, and names as labels."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin

from emotions.errors import InputError
from emotions.methods.stored import StoredEstimator

NOT_FEAR = "not fear"  # the other label of a classifier that tells only fear from the rest


class Classifier(ClassifierMixin, StoredEstimator):
    """A subclass gives `_learn` and `_scores`; the probabilities are the softmax of the scores."""

    holds_examples: ClassVar[bool] = False  # whether its state contains the numbers of single faces
    splits_by_feature: ClassVar[bool] = False  # whether `explain` gives a part for each feature, then `other_parts`
    other_parts: ClassVar[tuple[str, ...]] = ("bias",)
    follows_a_rule: ClassVar[bool] = False  # whether a published rule picks the answer, however unsure it is

    classes_: np.ndarray

    def fit(self, X: np.ndarray, y: Sequence[str] | np.ndarray) -> Self:
        self._learn(*self._examples(X, y))
        return self

    def scores(self, X: np.ndarray) -> np.ndarray:
        """(n, classes)"""
        return self._scores(self._numbers(X))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(self.scores(X), axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        best = self.scores(X).argmax(axis=1)
        return self.classes_[best]

    def explain(self, X: np.ndarray) -> np.ndarray:
        """(n, parts, classes), adding up to the scores. Where a score cannot be split, it is the only part."""
        return self.scores(X)[:, None]

    def _examples(self, X: np.ndarray, y: Sequence[str] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Check the examples and set `classes_`. Labels come back as indices into it."""
        require_examples(y)
        X = self._numbers(X, fitting=True)
        require_variety(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return X, codes

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        raise NotImplementedError

    def _scores(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def require_examples(labels: Sequence[str] | np.ndarray, each: int = 1) -> None:
    counts = Counter(np.asarray(labels).tolist())
    if len(counts) == 1:
        raise InputError(f"All the examples are {next(iter(counts))}; add examples of a second expression.")
    if scarce := [f"{label} has {count}" for label, count in counts.items() if count < each]:
        raise InputError(f"There are too few examples ({', '.join(scarce)}); each label needs at least {each}.")
    if len(labels) < max(4, len(counts) + 1):
        raise InputError(f"There are too few examples ({len(labels)}); add a few of each of two or more expressions.")


def require_variety(X: np.ndarray) -> None:
    if np.ptp(X, axis=0).max() <= 1e-5 * np.abs(X).max():  # BLAS may round equal rows of 32-bit numbers differently
        raise InputError("All the examples measure the same; add faces that differ.")


def fit_sharpness(scores: np.ndarray, codes: np.ndarray) -> float:
    """The factor on the scores that makes their softmax the likeliest. It changes no answer, only how sure it is."""
    doubt = 1 / (len(codes) + 2)  # as in Platt scaling: a perfect fit to a few faces does not prove certainty
    targets = np.eye(scores.shape[1])[codes] * (1 - doubt) + doubt / scores.shape[1]

    def loss(power: float) -> float:
        return -(targets * log_softmax(scores * np.exp(power), axis=1)).sum()

    return float(np.exp(minimize_scalar(loss, bounds=(-4, 7), method="bounded").x))


def balanced_sample(codes: np.ndarray, most: int, seed: int = 0) -> np.ndarray:
    """At most so many rows, taken from the classes in turn, so that a rare class keeps all of its own."""
    return _sample(codes, most, seed, np.ones(codes.max(initial=0) + 1))


def proportional_sample(codes: np.ndarray, most: int, seed: int = 0) -> np.ndarray:
    """At most so many rows, with the classes in their present shares and none left out."""
    return _sample(codes, most, seed, np.bincount(codes))


def _sample(codes: np.ndarray, most: int, seed: int, shares: np.ndarray) -> np.ndarray:
    random, turn = np.random.default_rng(seed), np.empty(len(codes))
    for code in np.unique(codes):
        turn[codes == code] = random.permutation(np.sum(codes == code)) / shares[code]
    return np.sort(np.argsort(turn, kind="stable")[:most])
