"""Each camera's latest moment, on its way from a worker to the web server. The next overwrites it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
from django.core.cache import caches

from emotions.media.base import Frame
from emotions.media.packets import resized
from webapp.cameras.models import Camera, CameraState
from webapp.core.events.waking import wake

GROUP = "wall"
WIDTH, SMALL_WIDTH = 960, 320
SHOWN_SECONDS = 30
WANTED_SECONDS = 6


class Moment(NamedTuple):
    scene: dict[str, Any] | None = None
    picture: bytes | None = None
    small_picture: bytes | None = None

    def for_small_tile(self) -> Moment:
        return Moment(self.scene and {**self.scene, "timeline": []}, self.small_picture)


def picture_of(frame: Frame, widest: int = WIDTH) -> bytes:
    height, width = frame.rgb.shape[:2]
    shrink = min(widest / width, 1)
    rgb = resized(frame.rgb, (round(width * shrink), max(round(height * shrink), 1)))
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, 75))[1].tobytes()


def show(source: int, moment: Moment) -> None:
    caches["live"].set(f"moment:{source}", tuple(moment), SHOWN_SECONDS)
    wake(GROUP, source)


def clear(source: int) -> None:
    caches["live"].delete(f"moment:{source}")
    wake(GROUP, source)


def moment_of(camera: Camera) -> Moment:
    is_seen = camera.state in (CameraState.LIVE, CameraState.BEHIND)
    return Moment(*caches["live"].get(f"moment:{camera.pk}", ())) if is_seen else Moment()


def want(sources: Iterable[int]) -> None:
    """An open wall gets every frame for the next few seconds."""
    caches["live"].set_many({f"wanted:{source}": True for source in sources}, WANTED_SECONDS)


def is_wanted(source: int) -> bool:
    return caches["live"].has_key(f"wanted:{source}")
