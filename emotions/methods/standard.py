"""The general classifiers that the papers compare.

scikit-learn fits them. What it learned is then copied into plain arrays, from which they answer, because its own
objects can be stored only as pickles.
"""

import warnings
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, logsumexp
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from emotions.errors import InputError
from emotions.methods.estimator import NOT_FEAR, Classifier, fit_sharpness, proportional_sample


class KeepsExamples(Classifier):
    holds_examples = True
    stored = {"examples_": "examples features", "codes_": "examples"}

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        self.examples_, self.codes_ = X.copy(), codes

    def _prepare(self) -> None:
        if not np.array_equal(np.unique(self.codes_), np.arange(len(self.classes_))):
            raise ValueError("the examples do not match the classes")


class NearestNeighbours(KeepsExamples):
    """neighbours: how many vote. Raising it smooths the answer, and favours common expressions."""

    def __init__(self, neighbours: int = 8) -> None:
        self.neighbours = neighbours

    def _scores(self, X: np.ndarray) -> np.ndarray:
        count = min(self.neighbours, len(self.codes_) // len(self.classes_))
        nearest = np.argpartition(cdist(X, self.examples_), count - 1, axis=1)[:, :count]
        votes = (self.codes_[nearest][..., None] == np.arange(len(self.classes_))).sum(axis=1)
        return np.log((votes + 1 / len(self.classes_)) / (count + 1))


class ParzenClassifier(KeepsExamples):
    """A probabilistic neural network: each example adds a Gaussian bump to its class.

    sigma: the width of a bump, for features in 0..1. Raising it smooths the answer.
    """

    def __init__(self, sigma: float = 0.08) -> None:
        self.sigma = sigma

    def _scores(self, X: np.ndarray) -> np.ndarray:
        bumps = cdist(X, self.examples_, "sqeuclidean") / (-2 * self.sigma**2)
        sums = [logsumexp(bumps[:, self.codes_ == code], axis=1) for code in range(len(self.classes_))]
        return log_softmax(np.column_stack(sums), axis=1)


class SupportVectorMachine(Classifier):
    """Gaussian kernel; each pair of classes votes.

    cost: of an example on the wrong side. Raising it follows the examples more closely.
    most_examples: above this it is fitted on a sample, as the time grows faster than their square.
    """

    holds_examples = True
    stored = {"vectors_": "vectors features", "weights_": "vectors pairs", "bias_": "pairs"}
    stored |= {"gamma_": "", "sharpness_": ""}

    def __init__(self, cost: float = 1.0, most_examples: int = 8000) -> None:
        self.cost = cost
        self.most_examples = most_examples

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        rows = proportional_sample(codes, self.most_examples)
        X, codes = X[rows], codes[rows]
        self.gamma_ = 1 / X.var(axis=0).sum()
        svm = SVC(C=self.cost, gamma=self.gamma_).fit(X, codes)
        sign = -1 if len(self.classes_) == 2 else 1  # scikit-learn turns the lone pair of two classes around
        owner = codes[svm.support_]
        weights = [(owner == a) * svm.dual_coef_[b - 1] + (owner == b) * svm.dual_coef_[a] for a, b in self._pairs()]
        self.vectors_, self.weights_ = svm.support_vectors_, sign * np.column_stack(weights)
        self.bias_, self.sharpness_ = sign * svm.intercept_, 1.0
        rows = proportional_sample(codes, 2000)
        self.sharpness_ = fit_sharpness(self._scores(X[rows]), codes[rows])

    def _scores(self, X: np.ndarray) -> np.ndarray:
        margins = rbf_kernel(X, self.vectors_, gamma=self.gamma_) @ self.weights_ + self.bias_
        first, second = np.eye(len(self.classes_))[np.transpose(self._pairs())]
        votes, lead = (margins > 0) @ first + (margins <= 0) @ second, margins @ (first - second)
        return self.sharpness_ * (votes + lead / (3 * (np.abs(lead) + 1)))  # the lead only breaks ties

    def _pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.classes_)), 2))


class ExtremeLearningMachine(Classifier):
    """A random tanh layer, and a ridge regression on it. units: raising it fits finer detail, more slowly."""

    stored = {"hidden_": "features units", "hidden_bias_": "units", "weights_": "units classes", "bias_": "classes"}

    def __init__(self, units: int = 500, seed: int = 0) -> None:
        self.units = units
        self.seed = seed

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        random = np.random.default_rng(self.seed)
        self.hidden_ = random.normal(size=(X.shape[1], self.units)) / np.sqrt(X.var(axis=0).sum())
        self.hidden_bias_ = random.normal(size=self.units) - X.mean(axis=0) @ self.hidden_
        hidden = self._hidden(X)
        ridge = Ridge().fit(hidden, np.eye(len(self.classes_))[codes])
        sharpness = fit_sharpness(ridge.predict(hidden), codes)
        self.weights_, self.bias_ = sharpness * ridge.coef_.T, sharpness * ridge.intercept_

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return self._hidden(X) @ self.weights_ + self.bias_

    def _hidden(self, X: np.ndarray) -> np.ndarray:
        return np.tanh(X @ self.hidden_ + self.hidden_bias_)


class TanhNetwork(Classifier):
    """A small network fitted by a quasi-Newton method (L-BFGS), which stops after `steps` as in the paper."""

    stored = {"widths_": "layers", "weights_": "weights"}

    def __init__(self, hidden: tuple[int, ...] = (12, 30), steps: int = 150, seed: int = 0) -> None:
        self.hidden = hidden
        self.steps = steps
        self.seed = seed

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        network = MLPClassifier(
            self.hidden, activation="tanh", solver="lbfgs", alpha=3.0, max_iter=self.steps, random_state=self.seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(X, codes)
        layers = [np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)]
        layers[-1] = _column_for_each_class(layers[-1])
        self.widths_ = np.array([X.shape[1], *(layer.shape[1] for layer in layers)])
        self.weights_ = np.concatenate([layer.ravel() for layer in layers])

    def _scores(self, X: np.ndarray) -> np.ndarray:
        start = 0
        for inputs, outputs in pairwise(self.widths_):
            layer = self.weights_[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            scores = X @ layer[:-1] + layer[-1]
            X, start = np.tanh(scores), start + layer.size
        return scores


class FearNetwork(TanhNetwork):
    """The network as the paper uses it: fear or not, and fear only when its output passes 0.7."""

    follows_a_rule = True
    _THRESHOLD = 0.7

    def _examples(self, X: np.ndarray, y: Sequence[str] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if "fear" not in y:
            raise InputError("This classifier tells fear from the rest; add examples of fear.")
        return super()._examples(X, np.where(np.asarray(y) == "fear", "fear", NOT_FEAR))

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return super()._scores(X) - np.log([self._THRESHOLD, 1 - self._THRESHOLD])


class LinearClassifier(Classifier):
    """One hyperplane for each class, by logistic regression. cost: raising it follows the examples more closely."""

    splits_by_feature = True
    stored = {"mean_": "features", "weights_": "features classes", "bias_": "classes"}

    def __init__(self, cost: float = 1.0) -> None:
        self.cost = cost

    def explain(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([X - self.mean_, np.ones(len(X))])[:, :, None] * np.vstack([self.weights_, self.bias_])

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        self.mean_, spread = X.mean(axis=0), np.maximum(X.std(axis=0), 1e-6)
        fitted = LogisticRegression(alpha=1 / self.cost, max_iter=3000).fit((X - self.mean_) / spread, codes)
        layer = _column_for_each_class(np.vstack([fitted.coef_.T / spread[:, None], fitted.intercept_]))
        self.weights_, self.bias_ = layer[:-1], layer[-1]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ self.weights_ + self.bias_


def _column_for_each_class(layer: np.ndarray) -> np.ndarray:
    """For two classes scikit-learn keeps one column, their difference."""
    return np.hstack([-layer, layer]) / 2 if layer.shape[1] == 1 else layer
