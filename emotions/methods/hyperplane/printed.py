"""The hyperplanes for fear against the rest that the papers print."""

import numpy as np

from emotions.methods.estimator import NOT_FEAR, Classifier

# The weights of shapes 1 to 7, then the bias: from the main paper, and from its forerunner.
PRINTED = {
    "printed": (0.005292, 0.002342, 0.026911, 0.004783, -0.00685, -0.00971, -0.03693, 0.032351),
    "printed-earlier": (0.005565, 0.002142, 0.027011, 0.004986, -0.0047, -0.01164, -0.03891, 0.028614),
}


class PrintedHyperplane(Classifier):
    """Takes the seven scaled shapes, and learns nothing. Zero is undefined.

    The papers do not say which side is fear. Their own intervals for fear give the lowest values, so here it is
    the negative side. The weights are scaled to a length of 1, which makes the score a distance. Nor do they give the
    minima and maxima that go with the weights, so the site's own range stands in.
    """

    splits_by_feature = follows_a_rule = True
    stored = {"weights_": "features", "bias_": ""}

    def __init__(self, weights: str = "printed") -> None:
        self.weights = weights

    def explain(self, X: np.ndarray) -> np.ndarray:
        terms = np.column_stack([self._numbers(X) * self.weights_, np.full(len(X), self.bias_)])
        return terms[:, :, None] * (-1, 1)

    def _learn(self, X: np.ndarray, codes: np.ndarray) -> None:
        printed = np.array(PRINTED[self.weights]) / np.linalg.norm(PRINTED[self.weights][:-1])
        self.classes_, self.weights_, self.bias_ = np.array(["fear", NOT_FEAR]), printed[:-1], printed[-1]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return np.outer(X @ self.weights_ + self.bias_, (-1, 1))
