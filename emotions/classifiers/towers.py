"""The default model: score = upper face + lower face + seven shapes + bias.

The sum is exact, so it is the explanation.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from emotions.classifiers.base import InMotion, Judgement
from emotions.classifiers.files import write_model_file
from emotions.classifiers.tower_layout import FEATURES, HALVES, LAYERS
from emotions.convolutions import Convolutions, check_arrays
from emotions.expressions import AFFECT, EXPRESSIONS, JOY, NEGATIVE_CODES
from emotions.faces.crops import SIDE
from emotions.features.shapes import SHAPES, centred_shapes, seven_shapes
from emotions.probability import softmax
from emotions.threads import with_help

_TOWER_FEATURES = len(HALVES) * FEATURES
_PART_STARTS = [*range(0, _TOWER_FEATURES, FEATURES), *range(_TOWER_FEATURES, _TOWER_FEATURES + len(SHAPES))]
_PARTS = [slice(*span) for span in pairwise([*_PART_STARTS, None])]
_SHAPES: dict[str, tuple[int, ...]] = {
    "weights": (_TOWER_FEATURES + len(SHAPES), len(EXPRESSIONS)),
    "bias": (len(EXPRESSIONS),),
    "lean": (len(EXPRESSIONS),),
    "usual_rest": (len(EXPRESSIONS),),
    "answer_above_in_motion": (),
    "usual_features": (_TOWER_FEATURES,),
    "alone_weights": (len(HALVES), FEATURES, len(EXPRESSIONS)),
    "alone_bias": (len(HALVES), 1, len(EXPRESSIONS)),
}


class TowerModel:
    labels: tuple[str, ...] = EXPRESSIONS
    parts: tuple[str, ...] = (*(f"{half} face" for half in HALVES), *(shape.name for shape in SHAPES), "bias")
    reads_mesh_only = False

    def __init__(self, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        check_arrays(arrays, _SHAPES)
        self.name = str(header["name"])
        self.answer_above = float(header["answer_above"])
        self._arrays = arrays
        self.weights, self.bias = arrays["weights"], arrays["bias"]
        above = float(arrays["answer_above_in_motion"])
        self.in_motion = InMotion(np.arange(len(EXPRESSIONS)), arrays["lean"], arrays["usual_rest"], above)
        self._towers = {
            half: Convolutions(arrays, half, LAYERS, (rows.stop - rows.start, SIDE)) for half, rows in HALVES.items()
        }

    def features(self, faces: np.ndarray) -> np.ndarray:
        """What the last layer sees: each tower's channels less their usual values, then the seven shapes."""
        towers = np.hstack(with_help(lambda half: self._towers[half](faces["crop"][:, HALVES[half]]), [*HALVES]))
        return np.hstack([towers - self._arrays["usual_features"], centred_shapes(seven_shapes(faces["mesh"]))])

    def scores(self, faces: np.ndarray) -> np.ndarray:
        return self.features(faces) @ self.weights + self.bias

    def judge(self, faces: np.ndarray) -> Judgement:
        features = self.features(faces)
        # Adding the same to every score changes nothing, so scores are given as the lead over their average.
        weights, bias = self.weights - self.weights.mean(axis=1, keepdims=True), self.bias - self.bias.mean()
        probabilities = softmax(features @ weights + bias)
        parts = [features[:, part] @ weights[part] for part in _PARTS]
        terms = np.stack([*parts, np.broadcast_to(bias, probabilities.shape)], axis=1)

        by_half = features[:, :_TOWER_FEATURES].reshape(len(faces), len(HALVES), FEATURES).transpose(1, 0, 2)
        alone = softmax(by_half @ self._arrays["alone_weights"] + self._arrays["alone_bias"])
        disagreement = (alone[:, :, JOY] * alone[::-1, :, NEGATIVE_CODES].sum(axis=2)).max(axis=0)
        return Judgement(probabilities, terms, probabilities @ AFFECT, disagreement)

    def changed(self, answer_above: float, name: str, **arrays: np.ndarray | float) -> TowerModel:
        """The same towers, with some of the other arrays replaced."""
        changes = {key: np.array(array, np.float32) for key, array in arrays.items()}
        return TowerModel({"name": name, "answer_above": answer_above}, {**self._arrays, **changes})

    def save(self, path: Path, **about: Any) -> None:
        write_model_file(path, {**about, "name": self.name, "answer_above": self.answer_above}, dict(self._arrays))

    def __reduce__(self) -> tuple[type, tuple]:
        # scikit-learn copies an estimator's parameters, and a running network cannot be copied.
        return TowerModel, ({"name": self.name, "answer_above": self.answer_above}, self._arrays)
