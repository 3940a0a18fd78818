"""Opens a file as footage, judging by its content, or says what else it is."""

import re
from contextlib import suppress
from pathlib import Path

import av
from PIL import UnidentifiedImageError

from emotions.errors import InputError
from emotions.media.base import Frame, Media
from emotions.media.corrections import Corrected, Corrections
from emotions.media.demuxing import count_tracks
from emotions.media.photos import Animation, Photo
from emotions.media.pictures import DAMAGED, open_image, refusing_damage
from emotions.media.video import Video

_NOT_FOOTAGE = {
    rb"(?is)\W*<(!doctype html|html|head|body|title|meta|script)": "This is a web page, not a video or a photo.",
    rb"(?s)\W*(ffconcat|EXTM3U|playlist\]|ASX |.*<MPD)": "This is a playlist that points to other files, not a video.",
    rb"%PDF": "This is a PDF document, not a video or a photo.",
    rb"PK\x03\x04|Rar!|7z\xbc\xaf|\x1f\x8b": "This is an archive or an office document, not a video or a photo.",
    rb"\xff\xd8\xff|\x89PNG|GIF8|(?s:RIFF....WEBP|....ftyp(avif|hei[cx]|mif1))": DAMAGED,
    rb"(?s)....(ftyp|mdat|wide|moov)": (
        "This video's index is missing or damaged, as happens when a recording or a copy is cut off."
    ),
    rb"(?s)\x1a\x45\xdf\xa3|RIFF....AVI |\x30\x26\xb2\x75|FLV": "This video is damaged, or cut off at its start.",
    rb"\x00+\Z": "This file starts with nothing but zeros, as happens when a copy fails.",
    rb"[^\x00-\x08\x0e-\x1f]+\Z": "This is a text file, not a video or a photo.",
}


def open_media(path: Path, corrections: Corrections = Corrections()) -> Media:
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError("This is a pipe or a device, not a file.")
        with path.open("rb") as file:
            head = file.read(1 << 22)
    except OSError as error:
        raise InputError(f"This cannot be opened: {str(error.strerror).lower()}.") from error
    if not head:
        raise InputError("This file is empty.")
    causes = (cause for pattern, cause in _NOT_FOOTAGE.items() if re.match(pattern, head[:512]))
    refusal = next(causes, "This is not a video or a photo in any format that Mien reads.")
    try:
        with refusing_damage(refusal):
            media = _open_picture(path, head) or Video(path, corrections.track, corrections.rate)
    except av.FFmpegError as error:
        raise InputError(refusal) from error
    return Corrected(media, corrections) if corrections.change_picture else media


def tracks_in(path: Path) -> int:
    """How many video tracks a file has. What is no video has none."""
    with suppress(OSError, av.FFmpegError, InputError):
        if path.is_file() and not _is_picture(path):
            return count_tracks(path)
    return 0


def _is_picture(path: Path) -> bool:
    with suppress(InputError), refusing_damage(), open_image(path):
        return True
    return False


def read_photo(path: Path) -> Frame:
    media = open_media(path)
    if media.info.kind != "photo":
        raise InputError("This is a video, not a photo.")
    return next(media.frames(None))


def is_footage(path: Path) -> bool:
    try:
        open_media(path)
    except InputError:
        return False
    return True


def _open_picture(path: Path, head: bytes) -> Media | None:
    try:
        image = open_image(path)
    except UnidentifiedImageError:
        return None
    with image:
        # A camera's Motion JPEG is photos end to end. A phone's photo may hold a few too, such as a depth map.
        if image.format == "JPEG" and head.count(b"\xff\xd9\xff\xd8") > 3:
            return None
        animated = image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False)
    return Animation(path) if animated else Photo(path)
