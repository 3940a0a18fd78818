"""Composes crowds with known truth: FER+ faces on drawn heads, over photos that scikit-image ships."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from skimage import data as photos

from emotions.faces.cutouts import frame_of_cutout, locate_cutout
from emotions.faces.mesh import boxes_of
from emotions.media.base import Frame
from emotions.training.examples import training_faces

SHARED = Path(__file__).parents[2] / "shared"
FERPLUS = SHARED / "data/ferplus.npz"
_FACE_WIDTH = 80  # in a sprite
_SPRITE, _FACE_CENTRE = (200, 330), np.array([100, 95])


@cache
def held_out_faces() -> tuple[np.ndarray, np.ndarray]:
    """The images and expressions of the `Training` faces that the shipped model never learned from."""
    faces = training_faces(FERPLUS)
    rows = faces["held_out"] & (faces["votes"].max(axis=1) > 0.5)
    return faces["images"][rows], faces["votes"][rows].argmax(axis=1)


def backdrop(size: tuple[int, int], number: int = 0) -> np.ndarray:
    photo = (photos.rocket, photos.coffee, photos.immunohistochemistry, photos.hubble_deep_field)[number % 4]()
    return cv2.resize(photo, size)


def sprite_of(image: np.ndarray, seed: int, covered: str = "") -> np.ndarray:
    """An RGBA head and shoulders with this face, which is always the same width and at the same place."""
    random = np.random.default_rng(seed)
    tint = np.array([1.12, 0.95, 0.84]) + random.normal(0, 0.02, 3)
    skin = (np.median(image[18:36, 12:36]) * tint).clip(0, 255).tolist()
    sprite = np.zeros((*_SPRITE[::-1], 4), np.uint8)
    cv2.ellipse(sprite, (100, 250), (85, 85), 0, 0, 360, [*random.integers(20, 200, 3).tolist(), 255], -1, cv2.LINE_AA)
    cv2.rectangle(sprite, (78, 120), (122, 172), [*skin, 255], -1)
    cv2.ellipse(
        sprite, (100, 72), (52, 56), 0, 0, 360, [*(random.uniform(15, 90) * tint).tolist(), 255], -1, cv2.LINE_AA
    )
    cv2.ellipse(sprite, (100, 93), (44, 56), 0, 0, 360, [*skin, 255], -1, cv2.LINE_AA)

    x, y, width, height = boxes_of(locate_cutout(frame_of_cutout(image))[0])
    scale = _FACE_WIDTH / np.clip(width, 28, 50)
    to_sprite = np.column_stack([np.eye(2) * scale, _FACE_CENTRE - scale * np.array([x + width / 2, y + height / 2])])
    face = cv2.warpAffine(image, to_sprite, _SPRITE, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.ellipse(np.zeros(_SPRITE[::-1], np.float32), (100, 95), (42, 52), 0, 0, 360, 1, -1)
    mask = cv2.GaussianBlur(mask, (0, 0), 2.5)[:, :, None]
    sprite[:, :, :3] = (mask * face[:, :, None] * tint + (1 - mask) * sprite[:, :, :3]).clip(0, 255)
    if covered == "eyes":
        for x in (82, 118):
            cv2.ellipse(sprite, (x, 78), (17, 12), 0, 0, 360, (25, 25, 30, 255), -1, cv2.LINE_AA)
    if covered == "mouth":
        cv2.ellipse(sprite, (100, 118), (42, 30), 0, 0, 360, (150, 190, 215, 255), -1, cv2.LINE_AA)
    return sprite


def paste(canvas: np.ndarray, sprite: np.ndarray, centre: Sequence[float], width: float) -> None:
    scale = width / _FACE_WIDTH
    corner = np.array(centre) - scale * _FACE_CENTRE
    left, top = np.floor(corner).clip(0).astype(int)
    area = canvas[top : max(int(corner[1] + scale * _SPRITE[1]), 0), left : max(int(corner[0] + scale * _SPRITE[0]), 0)]
    if area.size:
        smooth = cv2.GaussianBlur(sprite, (0, 0), 0.35 / scale) if scale < 1 else sprite
        placed = cv2.warpAffine(smooth, np.column_stack([np.eye(2) * scale, corner - (left, top)]), area.shape[1::-1])
        area[:] = (placed[:, :, :3] + area * (1 - placed[:, :, 3:] / 255)).clip(0, 255)


@dataclass(frozen=True)
class Person:
    width: float
    centre_at: Callable[[float], Sequence[float]]
    sprite_at: Callable[[float], np.ndarray]


def film(
    people: Sequence[Person], ground_at: Callable[[float], np.ndarray], seconds: float, rate: float = 25
) -> Iterator[Frame]:
    """Later people stand in front of earlier ones."""
    for t in (np.arange(round(seconds * rate)) / rate).tolist():
        canvas = ground_at(t).copy()
        for person in people:
            paste(canvas, person.sprite_at(t), person.centre_at(t), person.width)
        yield Frame(t, canvas)
