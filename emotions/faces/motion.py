"""Tells whether anything has moved, so that a still scene, or a still part of one, need not be searched."""

import math
from collections import deque

import cv2
import numpy as np

_CHANGE = 5  # grey levels, in the mean of a block 6 to 8 pixels wide: above sensor noise, and far below a face

BLOCK_HALVINGS = 2  # of a tile's look, in which the smallest face is then about four blocks wide
_NEW_LOOK, _NEW_BLOCKS = 8, 3  # grey levels, and how many blocks must differ by them
_LOOKS_KEPT = 6
_TRUSTED_SECONDS = 9.9  # a face may be lit or turned just enough to be found, with too little change to notice
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def thumbnail_of(grey: np.ndarray, halvings: int = 3) -> np.ndarray:
    for _ in range(halvings):
        if min(grey.shape) > 1:
            grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return grey


def has_changed(before: np.ndarray, after: np.ndarray) -> bool:
    return cv2.norm(before, after, cv2.NORM_INF) > _CHANGE


class Background:
    """How one tile of a video looked at its last few searches, give or take a block, so that swaying is no news."""

    def __init__(self) -> None:
        self._ranges: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=_LOOKS_KEPT)
        self._searched_at = -math.inf

    def shows_more(self, look: np.ndarray, faces: np.ndarray, t: float) -> bool:
        """Whether it is to be searched, for showing something new outside the known faces (rows of x, y and size)."""
        if t - self._searched_at < _TRUSTED_SECONDS:
            gaps = [cv2.max(cv2.subtract(low, look), cv2.subtract(look, high)) for low, high in self._ranges]
            is_new = np.min(gaps, axis=0) > _NEW_LOOK
            centres, sizes = faces[:, :2], faces[:, 2:]
            heads = np.column_stack([centres - sizes, centres + sizes]) / 2**BLOCK_HALVINGS
            for left, top, right, bottom in heads.round().clip(0).astype(int).tolist():
                is_new[top:bottom, left:right] = False
            if is_new.sum() < _NEW_BLOCKS:
                return False
        self._ranges.append((cv2.erode(look, _NEIGHBOURS), cv2.dilate(look, _NEIGHBOURS)))
        self._searched_at = t
        return True
