"""Things drawn over an aligned crop: those that hide an expression, and those that do not."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from emotions.faces.crops import SIDE

_Y, _X = np.mgrid[:SIDE, :SIDE].astype(np.float32)
_MIDDLE, _EYE_ROW, _EYE_OFFSET = 23.5, 18.5, 9.0  # in an aligned crop

Texture = Callable[[Generator], np.ndarray]


def cover(crop: np.ndarray, random: Generator, texture: Texture) -> np.ndarray:
    """The mouth or both eyes are hidden."""
    if random.random() < 0.2:
        return _laid(crop, _lenses(random, random.uniform(1, 1.3)), _dark_glass(random), random)
    outline = (_mask, _mask, _muzzle, _muzzle, _scarf, _blindfold)[random.integers(6)](random)
    return _laid(crop, outline, _cloth(crop, random, texture), random)


def slip(crop: np.ndarray, random: Generator) -> np.ndarray:
    """The crop has slid off the face, or closed in on a part of it."""
    placement = cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), random.normal(0, 12), random.uniform(0.8, 1.7))
    direction = random.uniform(0, 2 * np.pi)
    placement[:, 2] = placement[:, 2] + random.uniform(11, 19) * np.array([np.cos(direction), np.sin(direction)])
    return cv2.warpAffine(crop, placement, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)


def adorn(crop: np.ndarray, random: Generator, texture: Texture) -> np.ndarray:
    """Spectacles, a beard, a fringe, a hat, a collar or something at one side. The expression can still be read."""
    kind = random.integers(6)
    if kind == 0:
        lenses = _lenses(random, random.uniform(0.9, 1.25)).astype(np.uint8)
        frame = cv2.morphologyEx(lenses, cv2.MORPH_GRADIENT, np.ones((2, 2))) * random.uniform(0.5, 1)
        tinted = _laid(crop, lenses * random.uniform(0, 0.3), _shading(random) * random.uniform(0, 255), random)
        return _laid(tinted, frame, np.full_like(crop, random.choice([10, 30, 60, 200])), random)
    if kind == 1:
        jaw = random.uniform(30, 34) - np.abs(_X - _MIDDLE) * random.uniform(0, 0.4) < _Y
        lips = cv2.GaussianBlur(_oval(_MIDDLE, 37, 9, 3.5).astype(np.float32), (0, 0), 1)
        hair = crop * random.uniform(0.2, 0.7) + _blobs(random, 24) * random.uniform(2, 12)
        return _laid(crop, cv2.GaussianBlur(jaw.astype(np.float32), (0, 0), 1.5) * (1 - lips), hair, random)
    if kind == 5:
        strands = cv2.resize(random.standard_normal((1, 24), np.float32), (SIDE, SIDE))
        fringe = _Y + strands < random.uniform(11, 15) + (_X - _MIDDLE) ** 2 * random.uniform(0, 0.01)
        return _laid(crop, fringe, np.median(crop) * random.uniform(0.1, 0.7) + strands * 6, random)
    across = (_X - _MIDDLE) * random.choice([-1, 1])
    edges = random.uniform(3, 11) - _Y, _Y - random.uniform(44, 47), across - random.uniform(14, 20)
    return _laid(crop, edges[kind - 2] > 0, _cloth(crop, random, texture), random)


def _mask(random: Generator) -> np.ndarray:
    across = np.abs(_X - _MIDDLE - random.normal(0, 2))
    top = random.uniform(21.5, 31) + np.minimum(across, random.uniform(6, 20)) * random.uniform(-0.1, 0.4)
    return (top < _Y) & _oval(_MIDDLE + random.normal(0, 1), 27, random.uniform(17, 26), random.uniform(19, 28))


def _muzzle(random: Generator) -> np.ndarray:
    return _oval(random.normal(_MIDDLE, 1.5), random.uniform(34, 39), random.uniform(12, 23), random.uniform(8, 15))


def _scarf(random: Generator) -> np.ndarray:
    below = _Y - random.uniform(24, 32) + (_X - _MIDDLE) * random.normal(0, 0.1)
    return (below > 0) & (below < random.uniform(18, 40)) & (np.abs(_X - _MIDDLE) < random.uniform(14, 35))


def _blindfold(random: Generator) -> np.ndarray:
    """A band across the eyes, or a cap pulled over them."""
    above = random.uniform(22, 27) - _Y + (_X - _MIDDLE) * random.normal(0, 0.05)
    height = random.uniform(10, 16) if random.random() < 0.65 else SIDE
    return (above > 0) & (above < height) & (np.abs(_X - _MIDDLE) < random.uniform(16, 30))


def _lenses(random: Generator, size: float) -> np.ndarray:
    x, y = np.abs(_X - random.normal(_MIDDLE, 0.7)), _Y - random.normal(_EYE_ROW + 0.7, 0.7)
    width, height, corners = size * random.uniform(6, 7), size * random.uniform(3.8, 5.5), random.uniform(2, 5)
    lenses = np.abs((x - _EYE_OFFSET - 0.5) / width) ** corners + np.abs(y / height) ** corners < 1
    return lenses | ((np.abs(y + 2) < random.uniform(0.5, 1.3)) & (x < 20))


def _oval(x: float, y: float, width: float, height: float) -> np.ndarray:
    return np.hypot((_X - x) / width, (_Y - y) / height) < 1


def _dark_glass(random: Generator) -> np.ndarray:
    return random.uniform(0, 40) * _shading(random) + (_blobs(random, 12) - 1.3).clip(0) * random.uniform(0, 90)


def _cloth(crop: np.ndarray, random: Generator, texture: Texture) -> np.ndarray:
    """Plain, pleated or patterned, or of the skin's own tone with the stripes of fingers."""
    kind, skin = random.integers(5), float(np.median(crop[22:32, 12:36]))
    tone = skin * random.uniform(0.8, 1.2) if kind == 3 or random.random() < 0.2 else random.uniform(5, 250)
    angle = random.uniform(-1.5, 1.5) if kind == 3 else random.normal(0, 0.15)
    along = _Y * np.cos(angle) + _X * np.sin(angle) + (_X - _MIDDLE) ** 2 * random.uniform(-0.01, 0.01)
    stripes = np.abs(np.sin(along * np.pi / random.uniform(4, 8) + random.uniform(0, np.pi))) ** 0.5 - 0.8
    if kind == 0:
        return np.full_like(crop, tone)
    if kind == 4:
        return cv2.addWeighted(texture(random).astype(np.float32), 0.6, np.full_like(crop, tone), 0.4, 0)
    folds = _blobs(random, 7) * random.uniform(0, 0.1) + (kind > 1) * stripes * random.uniform(0.05, 0.5)
    return tone * (_shading(random) + folds)


def _shading(random: Generator) -> np.ndarray:
    return 1 + _blobs(random, 3) * 0.1 - ((_X - _MIDDLE) / _MIDDLE) ** 2 * random.uniform(0, 0.4)


def _blobs(random: Generator, count: int) -> np.ndarray:
    return cv2.resize(random.standard_normal((count, count), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _laid(crop: np.ndarray, opacity: np.ndarray, thing: np.ndarray, random: Generator) -> np.ndarray:
    soft = cv2.GaussianBlur(opacity.astype(np.float32), (0, 0), random.uniform(0.3, 0.9))
    return (crop + (thing - crop) * soft).clip(0, 255).astype(np.float32)
