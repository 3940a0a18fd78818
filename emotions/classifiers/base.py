"""What an analysis needs from a classifier."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np


@dataclass(frozen=True)
class Judgement:
    """A model's answer for a batch of faces, each taken as a still picture."""

    probabilities: np.ndarray  # (n, labels)
    terms: np.ndarray  # (n, parts, labels), adding up to the scores whose softmax the probabilities are
    affect: np.ndarray  # (n, 2) valence, arousal
    disagreement: np.ndarray  # (n,) 0..1; zeros if the model does not read the halves apart

    @property
    def contributions(self) -> np.ndarray:
        """(n, parts), adding up to the score of the most probable label."""
        return self.terms[np.arange(len(self.terms)), :, self.probabilities.argmax(axis=1)]


@dataclass(frozen=True)
class InMotion:
    """How a model's scores are read in a video. Each array has one value for each label that it has `learned`."""

    learned: np.ndarray  # indices into the labels
    lean: np.ndarray  # added to the scores, since people in motion show less than those in posed photos
    usual_rest: np.ndarray | None  # the scores of an average face at rest; without them, no baseline is taken off
    answer_above: float


class Model(Protocol):
    name: str
    labels: tuple[str, ...]  # always starts with all of EXPRESSIONS; those that it never learned get probability 0
    parts: tuple[str, ...]
    answer_above: float  # a still face whose best probability is lower is `uncertain`
    in_motion: InMotion
    reads_mesh_only: bool  # if so, the mesh is fitted again at every sample instead of being carried by optical flow

    def judge(self, faces: np.ndarray) -> Judgement:
        """Judge an array of `emotions.faces.crops.FACE` records, which may be empty."""
        ...
