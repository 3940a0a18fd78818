"""Five triangles between eight markers and the face's centre.

The markers are the ends of each brow and the mouth's corners, top and bottom; the centre is the tip of the nose. An
analysis takes them from the face mesh, where the paper follows them by optical flow (see `markers`). One-way ANOVA
then picks the features that the classifier gets.
"""

from typing import Any

import numpy as np

from emotions.methods.measures import Measure, flat_points

# The ends of each brow, the mouth's corners, top and bottom, and the tip of the nose, as Face Mesh landmarks.
MARKERS = {"e1": 70, "e2": 107, "e3": 336, "e4": 300, "m1": 61, "m2": 291, "m3": 0, "m4": 17, "C": 1}
TRIANGLES = (("e1", "e2", "C"), ("e3", "e4", "C"), ("m1", "m2", "C"), ("m1", "m3", "m4"), ("m2", "m3", "m4"))
FEATURES = ("area", "circumference", "circle-area")

_CORNERS = [[list(MARKERS).index(marker) for marker in triangle] for triangle in TRIANGLES]


def measure_triangles(corners: np.ndarray) -> dict[str, np.ndarray]:
    """Each of FEATURES for (..., 3, 2) corners. The last two are those of the inscribed circle."""
    sides = corners - np.roll(corners, 1, axis=-2)
    area = np.abs(sides[..., 0, 0] * sides[..., 1, 1] - sides[..., 0, 1] * sides[..., 1, 0]) / 2
    radius = area / np.maximum(np.linalg.norm(sides, axis=-1).sum(axis=-1) / 2, 1e-12)
    return dict(zip(FEATURES, (area, 2 * np.pi * radius, np.pi * radius**2), strict=True))


class Triangles(Measure):
    """feature: one of FEATURES, for five numbers, or "all", for fifteen."""

    def __init__(self, feature: str = "circle-area") -> None:
        self.feature = feature

    def transform(self, faces: np.ndarray) -> np.ndarray:
        return self.from_markers(flat_points(faces["mesh"], tuple(MARKERS.values())))

    def from_markers(self, markers: np.ndarray) -> np.ndarray:
        """The features of (n, 9, 2) points in the order of MARKERS."""
        measured = measure_triangles(markers[:, _CORNERS])
        return np.hstack([measured[feature] for feature in self._features()])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{feature} {' '.join(corners)}" for feature in self._features() for corners in TRIANGLES])

    def _features(self) -> tuple[str, ...]:
        return FEATURES if self.feature == "all" else (self.feature,)
