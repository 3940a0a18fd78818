"""The 153 distances between eighteen points of the brows, eyes and mouth.

The paper keeps five principal components for a tanh network of 12 and 30 units: `fear-network` for fear alone, and
`pca-network` for all classes. It compares that with an SVM and a network of 100 units, and with PCA or Fisher's
discriminant before either. Mien adds `linear`.
"""

from typing import Any

import numpy as np

from emotions.methods.measures import Measure, flat_points

_BROWS = (107, 105, 70, 336, 334, 300)
_EYES = (33, 159, 133, 145, 362, 386, 263, 374)
_MOUTH = (61, 0, 291, 17)
POINTS = _BROWS + _EYES + _MOUTH

_FIRST, _SECOND = np.triu_indices(len(POINTS), 1)


class Distances(Measure):
    """Measured in the picture's plane, as in the paper, so a turned head changes them."""

    def transform(self, faces: np.ndarray) -> np.ndarray:
        points = flat_points(faces["mesh"], POINTS)
        steps = points[:, _FIRST] - points[:, _SECOND]
        return np.linalg.norm(steps, axis=2)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{POINTS[a]} to {POINTS[b]}" for a, b in zip(_FIRST, _SECOND, strict=True)])
