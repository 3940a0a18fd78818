"""A file that looked finished, and to which its writer then added, stays one recording."""

from collections.abc import Iterable
from pathlib import Path

from django.db import transaction

from webapp.accounts import audit
from webapp.accounts.models import Action
from webapp.core.jobs.progress import note_progress
from webapp.core.storage import BLOCK_BYTES, local_path, storing
from webapp.footage import library, signals
from webapp.footage.recordings.models import Recording

HEADER_BYTES = 2**16  # a writer may fill in lengths there when it closes the file


def extend(file: library.Arrival, candidates: Iterable[Recording]) -> bool:
    """Gives the file to those of the recordings whose original is its beginning. False if there are none."""
    grown = [one for one in candidates if _begins_with(file.path, local_path(one.originals.get().stored_as))]
    for recording in grown:
        with storing(file.path, f"{recording.folder}/original") as stored_as, transaction.atomic():
            signals.recording_grew.send(Recording, recording=recording)
            audit.record(Action.CHANGED, recording, f"its file grew; its SHA-256 was {recording.sha256}")
            library.replace_original(recording, file, stored_as)
    return bool(grown)


def _begins_with(path: Path, beginning: Path) -> bool:
    with path.open("rb") as longer, beginning.open("rb") as shorter:
        longer.seek(shorter.seek(min(HEADER_BYTES, beginning.stat().st_size // 4)))
        while block := shorter.read(BLOCK_BYTES):
            note_progress()
            if block != longer.read(len(block)):
                return False
        return bool(longer.read(1))
