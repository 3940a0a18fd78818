"""The default model's scores, as a space in which other classifiers can work."""

import io
from functools import cached_property
from typing import Any

import numpy as np

from emotions.classifiers.files import DEFAULT_MODEL, unpack_model_file
from emotions.classifiers.towers import TowerModel
from emotions.expressions import EXPRESSIONS
from emotions.methods.measures import Measure


class DefaultScores(Measure):
    """Seven scores, less their mean. A saved model carries the towers along, so a new default never changes it."""

    reads_mesh_only = False
    stored = {"towers_": "bytes"}

    def transform(self, faces: np.ndarray) -> np.ndarray:
        scores = self._model.scores(faces).astype(float)
        return scores - scores.mean(axis=1, keepdims=True)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{expression} score" for expression in EXPRESSIONS])

    @cached_property
    def towers_(self) -> np.ndarray:
        return np.fromfile(DEFAULT_MODEL, np.uint8)

    @cached_property
    def _model(self) -> TowerModel:
        return TowerModel(*unpack_model_file(io.BytesIO(self.towers_.tobytes()), "The model"))
