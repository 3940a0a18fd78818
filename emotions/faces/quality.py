"""Whether a face can be read. docs/model-card.md has the curves that the limits come from."""

import numpy as np

from emotions.readings import OBSTACLES

# For each obstacle: the measure at which a face becomes unreadable, and at which it stops being a hindrance.
_LIMITS = {
    "too small": (20, 40),  # pixels across, as if facing the camera
    "blurred": (0.13, 0.3),  # fine detail over contrast
    "turned away": (45, 15),  # degrees
    "too dark": (2.5, 15),  # contrast in grey levels
    "out of frame": (0.8, 1),  # the share of the mesh that is in view
    "covered": (0.7, 0.95),  # the probability that it is a bare face
}
_WIDTH_PER_HEIGHT = 0.83
_INNER = np.s_[:, 10:44, 9:39]  # of a crop, with no background


def measure_faces(
    faces: np.ndarray, meshes: np.ndarray, boxes: np.ndarray, poses: np.ndarray, bare: np.ndarray, size: tuple[int, int]
) -> np.ndarray:
    """(n, obstacles): the measures that the limits apply to."""
    inner = faces["crop"][_INNER].astype(np.float32)
    contrast = inner.std(axis=(1, 2))
    bends = (
        4 * inner[:, 2:-2, 2:-2] - inner[:, :-4, 2:-2] - inner[:, 4:, 2:-2] - inner[:, 2:-2, :-4] - inner[:, 2:-2, 4:]
    )
    x, y = meshes[:, :, 0], meshes[:, :, 1]
    in_view = (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1])
    width, height, yaw, pitch = boxes[:, 2], boxes[:, 3], poses[:, 0], poses[:, 1]
    measures = {
        "too small": np.maximum(width, _WIDTH_PER_HEIGHT * height),
        "blurred": bends.std(axis=(1, 2)) / 4 / (contrast + 1e-3),
        "turned away": np.hypot(yaw, pitch),
        "too dark": contrast,
        "out of frame": in_view.mean(axis=1),
        "covered": bare,
    }
    return np.column_stack([measures[name] for name in OBSTACLES[1:]])


def look_of(faces: np.ndarray, measures: np.ndarray) -> np.ndarray:
    """(n, 2): the logarithms of brightness and of sharpness, which a change of the picture moves and a grimace not."""
    brightness, sharpness = faces["crop"][_INNER].mean(axis=(1, 2)), measures[:, OBSTACLES[1:].index("blurred")]
    return np.log(np.column_stack([brightness + 5, sharpness + 0.01])).astype(np.float32)


def quality_of(measures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each face's quality from 0 to 1, which is that of its weakest side, and its obstacle."""
    worst, best = np.array([_LIMITS[name] for name in OBSTACLES[1:]]).T
    grades = (measures - worst) / (best - worst)
    failed = grades < 0
    obstacle = np.where(failed.any(axis=1), failed.argmax(axis=1) + 1, 0)
    return grades.min(axis=1).clip(0, 1).astype(np.float32), obstacle.astype(np.uint8)
