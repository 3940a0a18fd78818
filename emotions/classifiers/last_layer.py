"""The default model, with its last layer refitted to one site."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from emotions.classifiers.base import InMotion
from emotions.classifiers.files import DEFAULT_MODEL, read_model_file
from emotions.classifiers.towers import TowerModel
from emotions.errors import InputError
from emotions.expressions import EXPRESSIONS, NEUTRAL
from emotions.methods.estimator import require_examples, require_variety

# How common each expression is among the faces that the shipped model learned from.
_USUAL_SHARES = np.array([0.367, 0.264, 0.126, 0.125, 0.087, 0.007, 0.023])


class LastLayer(ClassifierMixin, BaseEstimator):
    """Takes `FACE` records, and always knows all seven expressions.

    Only the expressions among the examples compete during the fit, so the others are not taught to be absent.

    pull: towards the shipped weights. Raising it asks for more examples before anything changes.
    """

    def __init__(self, pull: float = 0.5) -> None:
        self.pull = pull

    def fit(self, faces: np.ndarray, y: Sequence[str] | np.ndarray) -> Self:
        require_examples(y)
        present, codes = np.unique(y, return_inverse=True)
        if unknown := [label for label in present if label not in EXPRESSIONS]:
            raise InputError(f"The default model cannot learn {unknown[0]}; only kriging takes added expressions.")
        shipped = TowerModel(*read_model_file(DEFAULT_MODEL))
        features = np.column_stack([shipped.features(faces), np.ones(len(faces))])
        require_variety(features)
        layer, columns = np.vstack([shipped.weights, shipped.bias]), [EXPRESSIONS.index(label) for label in present]
        # People collect as many afraid faces as calm ones, which must not teach that fear is common.
        scores = features @ layer[:, columns] + np.log(np.bincount(codes) / _USUAL_SHARES[columns])
        change = np.zeros_like(layer)
        change[:, columns] = self._change(features, scores, np.eye(len(present))[codes])
        layer += change
        motion = _in_motion(shipped.in_motion, features @ change, np.take(columns, codes))
        self.classes_ = np.array(EXPRESSIONS)
        self.model_ = shipped.changed(shipped.answer_above, shipped.name, weights=layer[:-1], bias=layer[-1], **motion)
        return self

    def scores(self, faces: np.ndarray) -> np.ndarray:
        """Each expression's lead over the average, which is what a reading's contributions add up to."""
        check_is_fitted(self)
        scores = self.model_.scores(faces)
        return scores - scores.mean(axis=1, keepdims=True)

    def predict_proba(self, faces: np.ndarray) -> np.ndarray:
        return softmax(self.scores(faces), axis=1)

    def predict(self, faces: np.ndarray) -> np.ndarray:
        best = self.scores(faces).argmax(axis=1)
        return self.classes_[best]

    def as_model(self, name: str, answer_above: float | None = None) -> TowerModel:
        if answer_above is None:
            return self.model_.changed(self.model_.answer_above, name)
        return self.model_.changed(answer_above, name, answer_above_in_motion=answer_above)

    def _change(self, features: np.ndarray, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        scale = 1 / np.sqrt(np.square(features).sum(axis=1).mean())  # makes a typical row 1 long
        scaled, shape = features * scale, (features.shape[1], targets.shape[1])

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(scores + scaled @ flat.reshape(shape), axis=1)
            slope = (scaled.T @ (np.exp(logs) - targets)).ravel()
            return self.pull * flat @ flat / 2 - (targets * logs).sum(), slope + self.pull * flat

        return scale * minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B").x.reshape(shape)


def _in_motion(shipped: InMotion, moved: np.ndarray, codes: np.ndarray) -> dict[str, np.ndarray]:
    """The lean and the resting scores after a fit that `moved` each example's scores.

    Faint examples teach the last layer what the lean stands for, and that must not count twice. So the lean gives
    up what each expression has gained on neutral, halfway between the resting examples and its own.
    """
    assert shipped.usual_rest is not None
    gained = moved - moved[:, [NEUTRAL]]
    at_rest = gained[codes == NEUTRAL].mean(axis=0) if NEUTRAL in codes else np.zeros(len(EXPRESSIONS))
    shown = at_rest.copy()
    for code in np.unique(codes):
        shown[code] = gained[codes == code, code].mean()
    return {"lean": shipped.lean - (at_rest + shown) / 2, "usual_rest": shipped.usual_rest + at_rest}
