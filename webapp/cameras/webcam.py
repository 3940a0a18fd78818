"""A browser's webcam, whose frames the web server reads itself."""

import io
import time
from contextlib import suppress
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone
from PIL import Image

from emotions.errors import InputError
from emotions.inference import SAMPLE_RATE
from emotions.media.packets import MAX_SIDE, Packet, live_size, resized
from emotions.media.pictures import refusing_damage
from emotions.media.streams import LiveClock, LiveFrame, Pace
from webapp.cameras.cameras import Health, origin_of
from webapp.cameras.models import Camera
from webapp.cameras.serializers import live_view
from webapp.cameras.wall import Moment
from webapp.cameras.watch import Watch
from webapp.footage.sources.models import Source


def picture_in(jpeg: bytes) -> np.ndarray:
    refusal = f"Each message must be a JPEG of at most {MAX_SIDE} pixels a side."
    with (
        suppress(Image.DecompressionBombError),
        refusing_damage(refusal),
        Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image,
    ):
        if max(image.size) <= MAX_SIDE:
            return np.asarray(image.convert("RGB"))
    raise InputError(refusal)


class Webcam:
    def __init__(self, source: Source | None, by: str, anonymous: bool) -> None:
        """Alerts are kept in the source, like those of its camera. Without one, nothing is stored."""
        self._origin = origin_of(source or Source(), by)._replace(name="Webcam")
        self._writing = transaction.atomic if source else None
        self._anonymous = anonymous
        self._clock, self._pace, self._health = LiveClock(), Pace(SAMPLE_RATE), Health()
        self._watch: Watch | None = None

    def take(self, jpeg: bytes) -> dict[str, Any]:
        """Returns the view of it, with no picture, which the browser has."""
        rgb, arrived = picture_in(jpeg), time.monotonic()
        size = self._watch.size if self._watch else live_size(rgb.shape[1], rgb.shape[0])
        t = self._clock.time_of(None, arrived)
        frame = LiveFrame(t, resized(rgb, size), arrived, [Packet(t, "mjpeg", True, jpeg)])
        watch = self._watch = self._watch or Watch(self._origin, frame, self._writing)
        frame.arrived = time.monotonic()  # the browser waits for each answer, so no frame is ever late
        if self._pace.takes(frame.t) and watch.take(frame):
            self._health.note(0)
        camera = Camera(last_frame_at=timezone.now(), **self._health.figures())
        return live_view(camera, Moment(watch.scene()), self._anonymous)

    def close(self) -> None:
        if self._watch:
            self._watch.close()
