"""Boxes, labels and line-drawn faces on a frame."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import ImageColor

from emotions.faces.outline import LANDMARKS, STROKES, outline_in_pixels
from emotions.readings import Readings

# After Okabe and Ito's palette, which stays distinct for colour-blind people.
COLOURS = {
    "neutral": "#9aa5b1",
    "joy": "#009e73",
    "surprise": "#56b4e9",
    "sadness": "#3b5bdb",
    "anger": "#d55e00",
    "disgust": "#b07aa1",
    "fear": "#f0b400",
    "uncertain": "#c9ced6",
    "unreadable": "#6b7280",
}
ADDED_COLOUR = "#e879f9"  # expressions that a site added
_GROUND, _FLAG = (24, 27, 33), (255, 77, 77)
_STROKES = [[LANDMARKS.index(point) for point in stroke] for stroke in STROKES.values()]
_SUBPIXEL_BITS = 4


def annotate(
    rgb: np.ndarray, readings: Readings | None, flag_box: Sequence[float] | None = None, anonymous: bool = False
) -> np.ndarray:
    """A copy with one moment's readings drawn on. An anonymous one keeps no pixel of the original."""
    canvas = rgb.copy()
    if anonymous:
        _rectangle(canvas, (0, 0, *canvas.shape[1::-1]), _GROUND, cv2.FILLED)
    weight = max(round(max(canvas.shape) / 900), 1)
    if readings:
        _draw_faces(canvas, readings, anonymous, weight)
    if flag_box is not None:
        margin = 0.025 * max(canvas.shape)
        x, y, width, height = flag_box
        _rectangle(canvas, (x - margin, y - margin, width + 2 * margin, height + 2 * margin), _FLAG, 2 * weight)
    return canvas


def _draw_faces(canvas: np.ndarray, readings: Readings, anonymous: bool, weight: int) -> None:
    outlines = outline_in_pixels(readings.outline, readings.box)
    for name, box, outline in zip(readings.names(), readings.box.tolist(), outlines, strict=True):
        colour = ImageColor.getrgb(COLOURS.get(name, ADDED_COLOUR))
        if anonymous:
            line_face(canvas, outline, colour, weight)
        else:
            _rectangle(canvas, box, colour, weight)
        _label(canvas, name, box, colour, weight)


def line_face(canvas: np.ndarray, outline: np.ndarray, colour: Sequence[int], weight: int) -> None:
    """`outline` holds the LANDMARKS, in the canvas's pixels."""
    lines = [np.rint(outline[stroke] * 2**_SUBPIXEL_BITS).astype(np.int32) for stroke in _STROKES]
    cv2.polylines(canvas, lines, False, colour, weight, cv2.LINE_AA, _SUBPIXEL_BITS)


def _rectangle(canvas: np.ndarray, box: Sequence[float], colour: Sequence[int], weight: int) -> None:
    cv2.rectangle(canvas, [round(side) for side in box], colour, weight)


def _label(canvas: np.ndarray, text: str, box: Sequence[float], colour: Sequence[int], weight: int) -> None:
    size = 0.36 * max(max(canvas.shape) / 900, 1)
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    x, y = round(box[0] + (box[2] - width) / 2), round(box[1] + box[3]) + weight
    _rectangle(canvas, (x - 2, y, width + 4, height + below + 2), colour, cv2.FILLED)
    ink = (0, 0, 0) if np.dot(colour[:3], (0.3, 0.6, 0.1)) > 125 else (255, 255, 255)
    cv2.putText(canvas, text, (x, y + height + 1), cv2.FONT_HERSHEY_SIMPLEX, size, ink, 1, cv2.LINE_AA)
