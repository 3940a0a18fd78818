"""A recording's thumbnail, and the JPEG in which it and every other picture is sent."""

import io

from PIL import Image

from emotions.media.base import Frame

THUMBNAIL_WIDTH = 480


def thumbnail(frame: Frame) -> bytes:
    step = max(max(frame.rgb.shape) // (8 * THUMBNAIL_WIDTH), 1)  # so that a huge photo is never copied whole
    picture = Image.fromarray(frame.rgb[::step, ::step])
    picture.thumbnail((THUMBNAIL_WIDTH, THUMBNAIL_WIDTH))
    return jpeg(picture)


def jpeg(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=88)
    return content.getvalue()
