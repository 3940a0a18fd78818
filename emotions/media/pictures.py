"""Image files, read with Pillow, to upright RGB pictures."""

import contextlib
import threading
import traceback
import warnings
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageFile

from emotions.errors import InputError
from emotions.media.base import blank_picture

MAX_PIXELS = 210_000_000  # the largest phone cameras take 200
DAMAGED = "This picture is damaged, or cut off before any of it can be read."
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, IndexError)  # what Pillow raises on a bad file
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "JPEG2000", "PPM")
_TOO_LARGE = f"This picture is larger than the {MAX_PIXELS // 10**6} megapixels that Mien reads."
_STRIP_PIXELS = 4_000_000
# For each EXIF orientation: whether rows are shown as columns, and which way the stored columns and rows then run.
_ORIENTATIONS = {1: (0, 1, 1), 2: (0, -1, 1), 3: (0, -1, -1), 4: (0, 1, -1)}
_ORIENTATIONS |= {5: (1, 1, 1), 6: (1, 1, -1), 7: (1, -1, -1), 8: (1, -1, 1)}

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow only warns at this size, and refuses at twice it
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# Pillow's leave to read a cut-off file is one switch for the whole process.
_reading = threading.Lock()


@contextlib.contextmanager
def refusing_damage(sentence: str = DAMAGED) -> Iterator[None]:
    """Blames the file for what Pillow cannot read. The same kinds of error from Mien's own code pass through."""
    try:
        yield
    except _DAMAGE as error:
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
        if not any(module.startswith(("PIL.", "pillow_heif.")) for module in modules):
            raise
        raise InputError(sentence) from error


def open_image(path: Path) -> Image.Image:
    """Reads only the header. Raises `UnidentifiedImageError` if the file is no picture."""
    try:
        image = Image.open(path, formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise InputError(_TOO_LARGE) from error
    if image.width * image.height > MAX_PIXELS:
        image.close()
        raise InputError(_TOO_LARGE)
    return image


def read_picture(path: Path) -> tuple[np.ndarray, bool]:
    """The picture, and whether its file was cut off."""
    with _reading:
        with contextlib.suppress(InputError), refusing_damage(), open_image(path) as image:
            return rgb_of(image), False
        ImageFile.LOAD_TRUNCATED_IMAGES = True
        try:
            with refusing_damage(), open_image(path) as image:
                return rgb_of(image), True
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = False


def rgb_of(image: Image.Image) -> np.ndarray:
    """Strip by strip, since a few whole copies of the largest pictures would not fit in memory."""
    image.load()
    sideways, across, down = _ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), _ORIENTATIONS[1])
    rgb = blank_picture((*(image.size if sideways else image.size[::-1]), 3))
    as_stored = (rgb.swapaxes(0, 1) if sideways else rgb)[::down, ::across]
    rows = max(_STRIP_PIXELS // max(image.width, 1), 1)
    boxes = [(0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows)]
    # Cameras put 10, 12 or 16 bits into deep files, so the brightest pixel sets the scale.
    brightest = max(_depths(image.crop(box)).max() for box in boxes) if image.mode.startswith(("I", "F")) else None
    for box in boxes:
        strip = image.crop(box)
        if brightest is not None:
            strip = Image.fromarray((_depths(strip) * (255 / max(brightest, 1e-6))).astype(np.uint8))
        if strip.has_transparency_data:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
        as_stored[box[1] : box[3]] = np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB"))
    return rgb


def _depths(image: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(image, np.float32)).clip(0)


def upright_size(image: Image.Image) -> tuple[int, int]:
    # Pillow's TIFF reader has already allowed for the tag.
    sideways = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (image.height, image.width) if sideways else image.size


def time_taken(image: Image.Image) -> datetime | None:
    """By the camera's own clock, with a zone only where the photo states its offset."""
    exif = image.getexif()
    details = exif.get_ifd(ExifTags.IFD.Exif)
    moment = details.get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime)
    fraction = str(details.get(ExifTags.Base.SubsecTimeOriginal, "")).strip("\0 ")[:6] or "0"
    offset = str(details.get(ExifTags.Base.OffsetTimeOriginal) or details.get(ExifTags.Base.OffsetTime)).strip("\0 ")
    for zone, form in ((offset, "%z"), ("", "")):
        with contextlib.suppress(ValueError):
            return datetime.strptime(f"{str(moment)[:19]}.{fraction}{zone}", f"%Y:%m:%d %H:%M:%S.%f{form}")
    return None
