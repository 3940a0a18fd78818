"""Putting footage into the library, and taking it out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q
from django.utils import timezone

from webapp.accounts import audit
from webapp.accounts.models import Action
from webapp.core.storage import delete_folder, link_into_storage
from webapp.footage import announce, signals
from webapp.footage.privacy.models import Hold, erase
from webapp.footage.recordings import orphans
from webapp.footage.recordings.models import Original, Recording
from webapp.footage.sources.models import Source

# Higher floors add to these: nobody can delete a recording while it has a row of the model. The sentence says why.
keepers: dict[type[Model], str] = {Hold: "This recording is on hold; an administrator must lift the hold first."}


@dataclass(frozen=True)
class Arrival:
    """A whole file on the local disk. It stays there; the caller removes it once the recording is committed."""

    path: Path
    name: str
    sha256: str


def fingerprint(files: Sequence[Arrival]) -> str:
    """A file's SHA-256, or for a sequence that of its photos' digests, sorted, one to a line."""
    if len(files) == 1:
        return files[0].sha256
    return hashlib.sha256("".join(sorted(f"{file.sha256}\n" for file in files)).encode()).hexdigest()


def add(
    files: Sequence[Arrival],
    source: Source,
    by: str,
    name: str | None = None,
    started_at: datetime | None = None,
    external_id: str = "",
) -> Recording:
    """Store one file, or the photos of a sequence, and tell those who analyse it."""
    recording = Recording(
        source=source,
        name=name or (files[0].name if len(files) == 1 else f"{files[0].name[:200]} and {len(files) - 1} more"),
        size=sum(file.path.stat().st_size for file in files),
        sha256=fingerprint(files),
        uploaded_by=by,
        started_at=started_at,
        external_id=external_id,
    )
    mark = orphans.mark(recording)
    try:
        originals = [
            Original(
                recording=recording,
                name=file.name,
                sha256=file.sha256,
                stored_as=link_into_storage(file.path, f"{recording.folder}/original-{number:04}"),
            )
            for number, file in enumerate(files)
        ]
        with transaction.atomic():
            recording.save()
            Original.objects.bulk_create(originals)
            signals.recording_added.send(Recording, recording=recording)
            transaction.on_commit(lambda: default_storage.delete(mark), robust=True)
    except BaseException:
        delete_folder(recording.folder)
        raise
    audit.concerns(recording)
    return recording


@transaction.atomic
def move(recording: Recording, source: Source) -> bool:
    if recording.source == source:
        return False
    announce.recording_left(recording)
    recording.source, recording.filed_at = source, timezone.now()
    recording.save(update_fields=["source", "filed_at"])
    signals.recording_moved.send(Recording, recording=recording)
    announce.recording_changed(recording)
    announce.flags_replaced(recording)
    return True


def lock(recording: Recording) -> bool:
    """Keeps others from holding or deleting it until the transaction ends. False if it is gone."""
    return Recording.objects.select_for_update().filter(pk=recording.pk).exists()


def unkept() -> Q:
    """The condition on recordings that can be deleted."""
    return Q(*(~Exists(model._default_manager.filter(recording=OuterRef("pk"))) for model in keepers))


def why_kept(recording: Recording) -> str:
    return " ".join(
        why for model, why in keepers.items() if model._default_manager.filter(recording=recording).exists()
    )


@transaction.atomic
def delete(recording: Recording, reason: str = "") -> bool:
    """Remove a recording with every row and file made from it. False if something keeps it."""
    if not lock(recording) or why_kept(recording):
        return False
    signals.deleting_recording.send(Recording, recording=recording)
    announce.recording_deleted(recording)
    audit.record(Action.DELETED, recording, reason)
    recording.delete()
    erase(recording.folder)
    return True
