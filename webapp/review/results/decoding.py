"""Decoding for someone who waits. It is bounded, and one recording's keeps no other's waiting."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakValueDictionary

from emotions.media.base import Frame, Media
from webapp.core.api.errors import Refusal
from webapp.footage.media import open_for_viewing
from webapp.footage.recordings.models import Recording
from webapp.review.moments import time_to_seek

# A page asks for dozens of pictures at once, and each decoder holds several whole frames.
DECODERS_A_RECORDING = max(2, os.cpu_count() or 1)

_decoders = threading.Semaphore(DECODERS_A_RECORDING + 6)
_shares: WeakValueDictionary[int, threading.Semaphore] = WeakValueDictionary()
_sharing = threading.Lock()


class OutOfReach(Refusal):
    def __init__(self, recording: Recording) -> None:
        opening = "Pictures from this far into the recording come with its playback copy"
        if recording.playback_error:
            super().__init__(409, "conflict", f"{opening}, which could not be made. {recording.playback_error}")
        else:
            super().__init__(409, "preparing", f"{opening}.")


@contextmanager
def turn_at(recording: Recording) -> Iterator[None]:
    with _sharing:
        share = _shares.setdefault(recording.pk, threading.Semaphore(DECODERS_A_RECORDING))
    with share, _decoders:
        yield


def within_reach(recording: Recording, times: Sequence[float]) -> Media:
    """Some files can be read only from their start, and some have hardly a key frame."""
    media = open_for_viewing(recording, times)
    if not all(map(media.can_reach, times)):
        raise OutOfReach(recording)
    return media


def frames_at(recording: Recording, times: Sequence[float]) -> Iterator[Frame]:
    times = [time_to_seek(recording, t) for t in times]
    return within_reach(recording, times).frames_at(times)
