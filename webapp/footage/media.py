"""A stored recording as the engine's media."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from emotions.media.base import Media
from emotions.media.corrections import Corrections
from emotions.media.files import open_media
from emotions.media.photos import PhotoSequence
from webapp.core.storage import local_path
from webapp.footage.kept_video import KeptVideo
from webapp.footage.recordings.models import Analysis, Recording


@lru_cache(maxsize=8)
def sequence_of(paths: tuple[Path, ...]) -> PhotoSequence:
    """Kept, because putting a sequence in order opens every photo."""
    return PhotoSequence(list(paths))


def open_footage(recording: Recording, analysis: Analysis | None = None) -> Media:
    """As it is shown, or as this analysis reads it."""
    originals = list(recording.originals.all())
    if not originals:
        return KeptVideo(recording)
    if len(originals) == 1:
        corrections = Corrections(recording.track or None, **(analysis or recording).picture)
        return open_media(local_path(originals[0].stored_as), corrections)
    return sequence_of(tuple(local_path(original.stored_as) for original in originals if not original.error))


def open_for_viewing(recording: Recording, times: Sequence[float]) -> Media:
    """The same pictures, perhaps smaller, from whichever file is quicker to find these times in."""
    media = open_footage(recording)
    if recording.playback_copy and not (media.info.seekable and all(map(media.can_reach, times))):
        return open_media(local_path(recording.playback_copy))
    return media
