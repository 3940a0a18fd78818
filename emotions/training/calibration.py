"""Makes the probabilities true to how often the model is right, on faces that it never learned from."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from emotions.classifiers.towers import TowerModel
from emotions.expressions import EXPRESSIONS, NEGATIVE_CODES, NEUTRAL

_FIVE = [EXPRESSIONS.index(name) for name in ("neutral", "joy", "sadness", "anger", "fear")]
_RIGHT_WHEN_ANSWERED = 0.965  # above the promised 96% by the sampling error of these few faces
_CALM_READ_AS_NEGATIVE = 0.03
_BIAS_PENALTY = 4.0  # rare expressions have too few held-out faces to set their own bias freely
_AT_REST = 0.9
_LEAN = np.array([0, 3, 4.4, 1.4, 5, 1, 7.6])  # docs/model-card.md says how it was chosen


def calibrate(model: TowerModel, faces: np.ndarray, truth: np.ndarray) -> TowerModel:
    scores, rows = model.scores(faces).astype(float), np.arange(len(faces))

    def cost(guess: np.ndarray) -> float:
        sharpness, shift = guess[0], guess[1:]
        return -log_softmax(sharpness * scores + shift, axis=1)[rows, truth].sum() + _BIAS_PENALTY * shift @ shift

    sharpness, *fitted = minimize(cost, np.r_[1, np.zeros(len(EXPRESSIONS))]).x
    shift = np.array(fitted)
    # Most people on camera are calm, so calling a calm face negative is the mistake that would be made most often.
    calm = sharpness * scores[truth == NEUTRAL]
    while np.isin((calm + shift).argmax(axis=1), NEGATIVE_CODES).mean() > _CALM_READ_AS_NEGATIVE:
        shift[NEUTRAL] += 0.05
    weights, bias = model.weights * sharpness, model.bias * sharpness + shift

    five = np.isin(truth, _FIVE)
    probabilities = np.exp(log_softmax(sharpness * scores[five] + shift, axis=1))
    right = np.take(_FIVE, probabilities[:, _FIVE].argmax(axis=1)) == truth[five]
    confidence = probabilities.max(axis=1)
    limits = np.arange(0.5, 1, 0.01)
    limit = next((at for at in limits if right[confidence >= at].mean() >= _RIGHT_WHEN_ANSWERED), limits[-1])
    return for_motion(model.changed(round(float(limit), 2), model.name, weights=weights, bias=bias), faces)


def for_motion(model: TowerModel, faces: np.ndarray) -> TowerModel:
    scores = model.scores(faces)
    resting = scores[log_softmax(scores, axis=1)[:, NEUTRAL] > np.log(_AT_REST)].mean(axis=0)
    usual_rest = resting - resting[NEUTRAL]
    return model.changed(model.answer_above, model.name, lean=_LEAN, usual_rest=usual_rest, answer_above_in_motion=0.5)
