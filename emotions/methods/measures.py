"""Transformers from `FACE` records to numbers: the first step of every published method."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from emotions.faces.mesh import LEFT_EYE_CORNER, RIGHT_EYE_CORNER
from emotions.features.shapes import SHAPES, seven_shapes
from emotions.methods.stored import StoredEstimator

SHAPE_NAMES = tuple(shape.name for shape in SHAPES)


class Measure(TransformerMixin, StoredEstimator):
    """Measures each face alone, so it learns nothing and needs no fitting."""

    reads_mesh_only = True

    def fit(self, faces: np.ndarray, y: Any = None) -> Self:
        return self

    def transform(self, faces: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return True


class SevenShapes(Measure):
    """The seven shapes of the main paper, measured after the mesh is turned to face front."""

    def transform(self, faces: np.ndarray) -> np.ndarray:
        return seven_shapes(faces["mesh"]).astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(SHAPE_NAMES)


class ThreeFeatures(Measure):
    """Shapes 3, 2 and 5. The second is negated, so that it rises as the lips stretch."""

    def transform(self, faces: np.ndarray) -> np.ndarray:
        return self.from_shapes(seven_shapes(faces["mesh"]))

    @staticmethod
    def from_shapes(shapes: np.ndarray) -> np.ndarray:
        return shapes[:, [2, 1, 4]] * np.array([1.0, -1.0, 1.0])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(["eyes", "lips", "brows"])


class CropPixels(Measure):
    """The aligned crop, with its brightness and contrast levelled so that distances compare faces and not light."""

    reads_mesh_only = False

    def transform(self, faces: np.ndarray) -> np.ndarray:
        pixels = faces["crop"].reshape(len(faces), -1).astype(float)
        pixels -= pixels.mean(axis=1, keepdims=True)
        return pixels / np.maximum(pixels.std(axis=1, keepdims=True), 1)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"pixel {row},{column}" for row in range(48) for column in range(48)])


def flat_points(meshes: np.ndarray, landmarks: tuple[int, ...]) -> np.ndarray:
    """(n, landmarks, 2): points as the camera sees them, in units of the distance between the eyes' outer corners."""
    across = meshes[:, LEFT_EYE_CORNER, :2] - meshes[:, RIGHT_EYE_CORNER, :2]
    eyes = np.linalg.norm(across, axis=1)
    return meshes[:, landmarks, :2].astype(float) / np.maximum(eyes, 1e-6)[:, None, None]
