"""Decoded video frames to upright RGB pictures with square pixels."""

import threading

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

_BLEND_FIELDS = np.array([[0.25], [0.5], [0.25]], np.float32)
# FFmpeg's scaler refuses other colour matrices, such as YCgCo. Read as any, they give the right grey.
_CONVERTIBLE, _UNSPECIFIED = (0, 1, 2, 4, 5, 6, 7, 9), 2


class _Converters(threading.local):
    """One is costly to set up, and crashes if two threads use it at once."""

    def __init__(self) -> None:
        self.own = VideoReformatter()


_converters = _Converters()


class Geometry:
    """How a video is shown, as its first frame says. If the frames' size changes later, this one holds."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: av.AVRational) -> None:
        aspect = float(pixel_aspect or 1)
        self.stretched = round(first.width * max(aspect, 1)), round(first.height / min(aspect, 1))
        self._is_square, self.turn = aspect == 1, np.eye(2)
        if (stored := first.side_data.get("DISPLAYMATRIX")) is not None:
            matrix = np.frombuffer(bytes(stored), np.int32).reshape(3, 3)[:2, :2].T.astype(float)
            if np.linalg.det(matrix):
                self.turn = (matrix / np.linalg.norm(matrix, axis=0)).round(4)
        self.width, self.height = np.rint(np.abs(self.turn) @ self.stretched).astype(int).tolist()

    @property
    def is_quarter_turn(self) -> bool:
        """Whether it is only turned by 0, 90, 180 or 270 degrees, which browsers do too."""
        return bool(np.linalg.det(self.turn) > 0 and np.count_nonzero(self.turn) == 2)

    @property
    def is_as_stored(self) -> bool:
        return self._is_square and np.array_equal(self.turn, np.eye(2))

    def picture_of(self, frame: av.VideoFrame) -> np.ndarray:
        if frame.colorspace not in _CONVERTIBLE:
            frame.colorspace = _UNSPECIFIED
        rgb: np.ndarray = _converters.own.reformat(frame, format="rgb24", threads=1).to_ndarray()
        if frame.interlaced_frame:
            rgb = cv2.filter2D(rgb, -1, _BLEND_FIELDS)
        if (frame.width, frame.height) != self.stretched:
            rgb = cv2.resize(rgb, self.stretched)
        return self._turned(rgb)

    def _turned(self, rgb: np.ndarray) -> np.ndarray:
        if np.count_nonzero(self.turn) > 2:
            shift = (np.array([self.width, self.height]) - 1 - self.turn @ (np.array(self.stretched) - 1)) / 2
            return cv2.warpAffine(rgb, np.column_stack([self.turn, shift]), (self.width, self.height))
        if not self.turn[0, 0]:
            rgb = cv2.transpose(rgb)
        across, down = self.turn.sum(axis=1)
        if across < 0:
            rgb = cv2.flip(rgb, 1)
        return cv2.flip(rgb, 0) if down < 0 else rgb
