"""Whether a crop shows a bare face, a covered one, or no face at all.

The mesh will fit a shirt, a table's legs or lettering, and it draws a mouth on any mask.
"""

from functools import cache
from pathlib import Path

import numpy as np

from emotions.convolutions import Convolutions
from emotions.faces.crops import SIDE
from emotions.probability import softmax

WEIGHTS = Path(__file__).with_name("visibility.npz")
LAYERS = ((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (64, 2))
BARE, COVERED, NO_FACE = range(3)


def visibility_of(crops: np.ndarray) -> np.ndarray:
    """(n, 3): the probabilities of BARE, COVERED and NO_FACE."""
    convolutions, weights, bias = _network()
    return softmax(convolutions(crops) @ weights + bias)


@cache
def _network() -> tuple[Convolutions, np.ndarray, np.ndarray]:
    with np.load(WEIGHTS) as stored:
        arrays = dict(stored)
    return Convolutions(arrays, "visibility", LAYERS, (SIDE, SIDE)), arrays["weights"], arrays["bias"]
