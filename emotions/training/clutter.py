"""Pictures of no face, of the kinds that the detector and the mesh take for one."""

import string
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from skimage import data

from emotions.faces.crops import SIDE

_PHOTOS = (
    *("brick.png", "clock_motion.png", "coffee.png", "coins.png", "grass.png", "gravel.png", "horse.png"),
    *("hubble_deep_field.jpg", "ihc.png", "logo.png", "moon.png", "motorcycle_left.png", "page.png", "rocket.jpg"),
)  # those that scikit-image ships and that show nobody
_CANVAS = 2 * SIDE


def clutter(random: Generator) -> np.ndarray:
    """A crop. Some are made symmetric, since that is much of what passes for a face."""
    canvas = (_photo, _photo, _heap, _heap, _lettering, _figure, _strokes, _blotches)[random.integers(8)](random)
    if random.random() < 0.5:
        canvas = cv2.GaussianBlur(canvas, (0, 0), random.uniform(0.5, 3))
    crop = cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    if random.random() < 0.25:
        crop += (crop[:, ::-1] - crop) * (np.arange(SIDE) >= SIDE // 2) * random.uniform(0.6, 1)
    return 255 - crop if random.random() < 0.3 else crop


def _photo(random: Generator) -> np.ndarray:
    photo = _photos()[random.integers(len(_PHOTOS))]
    side = round(min(photo.shape) * np.exp(random.uniform(-2.2, 0)))
    top, left = (random.integers(length - side + 1) for length in photo.shape)
    part = cv2.resize(photo[top : top + side, left : left + side], (_CANVAS, _CANVAS), interpolation=cv2.INTER_AREA)
    return _turned(part, random.uniform(0, 360))


def _heap(random: Generator) -> np.ndarray:
    """Discs and bars that hide one another, which is how everyday scenes look close up."""
    canvas = _photo(random)
    for size in np.sort(np.exp(random.uniform(1, 4, random.integers(3, 25))))[::-1].tolist():
        outline, centre = np.zeros_like(canvas), random.integers(0, _CANVAS, 2).tolist()
        if random.random() < 0.5:
            axes = round(size), round(size * random.uniform(0.3, 1))
            cv2.ellipse(outline, centre, axes, random.uniform(0, 180), 0, 360, 1, int(random.choice([-1, -1, -1, 3])))
        else:
            cv2.line(outline, centre, random.integers(0, _CANVAS, 2).tolist(), 1, max(round(size / 3), 1))
        canvas = _filled(canvas, outline, random)
    return canvas


def _figure(random: Generator) -> np.ndarray:
    """One rounded thing in the middle, as a back, the back of a head or a bag is."""
    canvas, outline = _photo(random), np.zeros((_CANVAS, _CANVAS), np.uint8)
    centre, axes = random.integers(38, 58, 2).tolist(), random.integers(26, 58, 2).tolist()
    cv2.ellipse(outline, centre, axes, random.uniform(0, 180), 0, 360, 1, -1)
    canvas = _filled(canvas, outline, random, textured=0.6)
    outline[random.integers(0, 70) :] = 0
    return _filled(canvas, outline, random, textured=0.6)


def _strokes(random: Generator) -> np.ndarray:
    """Limbs, branches or the legs of furniture, lit from one side and casting shadows."""
    canvas = _filled(_photo(random), np.ones((_CANVAS, _CANVAS), np.uint8), random, textured=0.7)
    outline, start = np.zeros_like(canvas), random.integers(20, 76, 2).tolist()
    for end in random.integers(0, _CANVAS, (random.integers(2, 8), 2)).tolist():
        cv2.line(outline, start, end, 1, int(random.integers(2, 14)))
        start = end if random.random() < 0.4 else start
    shadow = cv2.GaussianBlur(np.roll(outline, random.integers(-7, 8, 2).tolist(), (0, 1)).astype(float), (0, 0), 3)
    return _filled((canvas * (1 - random.uniform(0, 0.8) * shadow)).astype(np.uint8), outline, random, textured=0.5)


def _blotches(random: Generator) -> np.ndarray:
    """Clouds, foliage, or the folds of cloth."""
    grains = (random.standard_normal(random.integers(side, 2 * side, 2).tolist()) for side in (2, 4, 8, 16))
    layers = [random.random() * cv2.resize(g, (_CANVAS, _CANVAS), interpolation=cv2.INTER_CUBIC) for g in grains]
    field: np.ndarray = np.sum(layers, axis=0)
    field = np.abs(field) if random.random() < 0.4 else np.tanh(field * random.uniform(0.3, 2))
    return _turned(cv2.normalize(field, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U), random.uniform(0, 360))


def _lettering(random: Generator) -> np.ndarray:
    ground = _photo(random) if random.random() < 0.3 else np.full((_CANVAS, _CANVAS), random.integers(256), np.uint8)
    canvas, size = Image.fromarray(ground), int(random.integers(25, 120))
    letters = random.choice(list(string.ascii_letters + string.digits + "OoOoBDGQ8e!?"), (3, 5))
    ImageDraw.Draw(canvas).text(
        (random.uniform(20, 76), random.uniform(20, 76)),
        "\n".join(map("".join, letters)),
        int(random.integers(256)),
        ImageFont.truetype(_fonts()[random.integers(len(_fonts()))], size),
        anchor="mm",
        spacing=0,
        stroke_width=int(random.integers(size // 10)),
        stroke_fill=int(random.integers(256)),
    )
    return _turned(np.asarray(canvas), random.normal(0, 20))


def _filled(canvas: np.ndarray, outline: np.ndarray, random: Generator, textured: float = 0.15) -> np.ndarray:
    shade = cv2.resize(random.normal(random.uniform(0, 255), 15, (3, 3)), canvas.shape)
    if random.random() < textured:
        shade += (_photo(random) - 128.0) * random.uniform(0.05, 0.5)
    return np.where(outline, shade.clip(0, 255), canvas).astype(np.uint8)


def _turned(canvas: np.ndarray, degrees: float) -> np.ndarray:
    turn = cv2.getRotationMatrix2D((SIDE, SIDE), degrees, 1)
    return cv2.warpAffine(canvas, turn, canvas.shape, borderMode=cv2.BORDER_REFLECT)


@cache
def _photos() -> list[np.ndarray]:
    return [np.asarray(Image.open(Path(data.__file__).with_name(name)).convert("L")) for name in _PHOTOS]


@cache
def _fonts() -> list[Path]:
    folder = Path(matplotlib.get_data_path(), "fonts/ttf")
    fonts = [*folder.glob("DejaVu*.ttf"), *folder.glob("STIXGeneral*.ttf")]
    return sorted(font for font in fonts if "Display" not in font.name)  # those hold only symbols
