"""The trained student as the 8-bit arrays that the engine runs."""

import numpy as np
import torch
from torch import Tensor

from emotions.classifiers.tower_layout import FEATURES, HALVES
from emotions.training.layers import quantised
from emotions.training.student import Student, halves_of


@torch.no_grad()
def export_arrays(student: Student, crops: Tensor) -> dict[str, np.ndarray]:
    """`crops` are ordinary faces, which show the range of each layer's outputs."""
    student.eval()
    arrays: dict[str, Tensor] = {}
    usual = []
    for half, tower, maps in zip(HALVES, student.towers, halves_of(crops), strict=True):
        arrays |= quantised(tower, half, maps)
        usual.append(tower(maps).mean((0, 2, 3)))

    # Features are measured from their usual values, so that an average face gets nothing from either tower.
    by_half = student.last.weight.T[: len(HALVES) * FEATURES].reshape(len(HALVES), FEATURES, -1)
    usual_shares = torch.stack(usual)[:, None] @ by_half
    arrays |= {
        "usual_features": torch.cat(usual),
        "weights": student.last.weight.T,
        "bias": student.last.bias + usual_shares.sum((0, 1)),
        "lean": torch.zeros_like(student.last.bias),  # until it is calibrated
        "usual_rest": torch.zeros_like(student.last.bias),
        "answer_above_in_motion": torch.zeros(()),
        "alone_weights": by_half * student.alone_scale,
        "alone_bias": student.alone_bias + usual_shares * student.alone_scale,
    }
    return {name: array.detach().cpu().numpy() for name, array in arrays.items()}
