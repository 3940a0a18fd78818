"""The default model: score = upper face + lower face + seven shapes + bias.

The sum is exact, so it is the explanation.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from emotions.classifiers.base import Judgement
from emotions.classifiers.files import write_model_file
from emotions.classifiers.tower_graph import LOWEST, build_towers, layer_arrays
from emotions.classifiers.tower_layout import FEATURES, HALVES, INPUT_STEP, LAYERS, LEAST_SPREAD
from emotions.expressions import AFFECT, EXPRESSIONS, NEGATIVE_CODES
from emotions.features.shapes import SHAPES, centred_shapes, seven_shapes
from emotions.network import Network

_BATCH = 8
_TOWER_FEATURES = len(HALVES) * FEATURES
_PART_STARTS = [*range(0, _TOWER_FEATURES, FEATURES), *range(_TOWER_FEATURES, _TOWER_FEATURES + len(SHAPES))]
_JOY = EXPRESSIONS.index("joy")


class TowerModel:
    labels: tuple[str, ...] = EXPRESSIONS
    parts: tuple[str, ...] = (*(f"{half} face" for half in HALVES), *(shape.name for shape in SHAPES), "bias")
    reads_mesh_only = False

    def __init__(self, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        _check(arrays)
        self.name = str(header["name"])
        self.answer_above = float(header["answer_above"])
        self._arrays = arrays
        self.weights, self.bias = arrays["weights"], arrays["bias"]
        self._networks = {size: Network(build_towers(arrays, size)) for size in (1, _BATCH)}

    def features(self, faces: np.ndarray) -> np.ndarray:
        """What the last layer sees: each tower's channels less their usual values, then the seven shapes."""
        halves = [_standardised(faces["crop"][:, rows]) for rows in HALVES.values()]
        towers = np.empty((len(faces), len(HALVES), FEATURES), np.float32)
        done = 0
        while done < len(faces):
            size = _BATCH if len(faces) - done >= _BATCH else 1
            rows = slice(done, done + size)
            for half, maps in enumerate(self._networks[size](*(half[rows] for half in halves))):
                towers[rows, half] = maps.mean(axis=(1, 2), dtype=np.float32) - LOWEST
            done += size
        towers *= np.array([[self._arrays[layer_arrays(half, len(LAYERS) - 1)[-1]]] for half in HALVES])
        towers = towers.reshape(len(faces), _TOWER_FEATURES) - self._arrays["usual_features"]
        return np.concatenate([towers, centred_shapes(seven_shapes(faces["mesh"]))], axis=1)

    def scores(self, faces: np.ndarray) -> np.ndarray:
        return self.features(faces) @ self.weights + self.bias

    def judge(self, faces: np.ndarray) -> Judgement:
        features = self.features(faces)
        # Adding the same to every score changes nothing, so scores are given as the lead over their average.
        weights, bias = self.weights - self.weights.mean(axis=1, keepdims=True), self.bias - self.bias.mean()
        probabilities = softmax(features @ weights + bias)
        best = probabilities.argmax(axis=1)
        parts = np.add.reduceat(features * weights.T[best], _PART_STARTS, axis=1)

        by_half = features[:, :_TOWER_FEATURES].reshape(len(faces), len(HALVES), FEATURES).transpose(1, 0, 2)
        alone = softmax(by_half @ self._arrays["alone_weights"] + self._arrays["alone_bias"])
        disagreement = (alone[:, :, _JOY] * alone[::-1, :, NEGATIVE_CODES].sum(axis=2)).max(axis=0)
        return Judgement(probabilities, np.column_stack([parts, bias[best]]), probabilities @ AFFECT, disagreement)

    def with_last_layer(self, weights: np.ndarray, bias: np.ndarray, answer_above: float, name: str) -> "TowerModel":
        last = {"weights": weights.astype(np.float32), "bias": bias.astype(np.float32)}
        return TowerModel({"name": name, "answer_above": answer_above}, {**self._arrays, **last})

    def save(self, path: Path) -> None:
        write_model_file(path, {"name": self.name, "answer_above": self.answer_above}, dict(self._arrays))

    def __reduce__(self) -> tuple[type, tuple]:
        # scikit-learn copies an estimator's parameters, and a running network cannot be copied.
        return TowerModel, ({"name": self.name, "answer_above": self.answer_above}, self._arrays)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _standardised(halves: np.ndarray) -> np.ndarray:
    centred = halves - halves.mean(axis=(1, 2), keepdims=True, dtype=np.float32)
    spread = np.sqrt(np.square(centred).mean(axis=(1, 2), keepdims=True))
    return np.rint(centred / ((spread + LEAST_SPREAD) * INPUT_STEP)).clip(-128, 127).astype(np.int8)[..., None]


def _check(arrays: Mapping[str, np.ndarray]) -> None:
    """The arrays come from a file and go to native code, so each must be exactly what the network expects."""
    shapes: dict[str, tuple[int, ...]] = {
        "weights": (_TOWER_FEATURES + len(SHAPES), len(EXPRESSIONS)),
        "bias": (len(EXPRESSIONS),),
        "usual_features": (_TOWER_FEATURES,),
        "alone_weights": (len(HALVES), FEATURES, len(EXPRESSIONS)),
        "alone_bias": (len(HALVES), 1, len(EXPRESSIONS)),
    }
    for half in HALVES:
        inputs = 1
        for depth, (channels, _) in enumerate(LAYERS):
            shapes |= zip(
                layer_arrays(half, depth), [(channels, 3, 3, inputs), (channels,), (channels,), ()], strict=True
            )
            inputs = channels
    for name, shape in shapes.items():
        array, dtype = arrays[name], np.int8 if name.endswith("kernel") else np.float32
        in_range = array.dtype == dtype and np.isfinite(array).all() and ("step" not in name or (array > 0).all())
        if array.shape != shape or not in_range:
            raise ValueError(f"{name} does not fit the towers")
