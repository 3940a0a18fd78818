"""The expressions that Mien reports."""

import numpy as np

EXPRESSIONS = ("neutral", "joy", "surprise", "sadness", "anger", "disgust", "fear")
NEGATIVE = ("sadness", "anger", "disgust", "fear")
NEUTRAL, JOY, SURPRISE = (EXPRESSIONS.index(name) for name in ("neutral", "joy", "surprise"))
NEGATIVE_CODES = [EXPRESSIONS.index(name) for name in NEGATIVE]

# A reading holds an index into its model's labels, or one of these states.
UNCERTAIN = -1
UNREADABLE = -2

# Valence and arousal of each expression, in the order above.
AFFECT = np.array(
    [(0, 0), (0.95, 0.14), (0.2, 0.9), (-0.81, -0.4), (-0.4, 0.79), (-0.67, 0.49), (-0.12, 0.79)], dtype=np.float32
)


def name_of(code: int, labels: tuple[str, ...] = EXPRESSIONS) -> str:
    return (*labels, "unreadable", "uncertain")[code]


def label_of(probabilities: np.ndarray, answer_above: float | np.ndarray) -> np.ndarray:
    """The code of each row's most probable label, or UNCERTAIN."""
    return np.where(probabilities.max(axis=1) >= answer_above, probabilities.argmax(axis=1), UNCERTAIN).astype(np.int8)
