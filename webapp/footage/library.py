"""Putting footage into the library, and taking it out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from emotions.media.parts import seems_to_hold_several
from webapp.accounts import audit
from webapp.accounts.models import Action
from webapp.core.jobs.progress import note_progress
from webapp.core.storage import BLOCK_BYTES, delete_folder, link_into_storage
from webapp.footage import announce, signals
from webapp.footage.filing.rules import Filing, telling
from webapp.footage.privacy.models import Hold, erase
from webapp.footage.recordings import orphans
from webapp.footage.recordings.models import LONGEST_NAME, Original, Playback, Recording
from webapp.footage.sources.models import Source

# Higher layers add to these: nobody can delete a recording while it has a row of the model. The sentence says why.
keepers: dict[type[Model], str] = {Hold: "This recording is on hold; an administrator must lift the hold first."}


@dataclass(frozen=True)
class Arrival:
    """A whole file on the local disk. It stays there; the caller removes it once the recording is committed."""

    path: Path
    name: str  # with its folders
    sha256: str

    @classmethod
    def of(cls, path: Path, name: str) -> Self:
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                note_progress()
                digest.update(block)
        return cls(path, name, digest.hexdigest())


def fingerprint(files: Sequence[Arrival]) -> str:
    """A file's SHA-256, or for a sequence that of its photos' digests, sorted, one to a line."""
    if len(files) == 1:
        return files[0].sha256
    return hashlib.sha256("".join(sorted(f"{file.sha256}\n" for file in files)).encode()).hexdigest()


def made_from(sha256: str, source: Source, filing: Filing) -> QuerySet[Recording]:
    """The source's recordings of the file with this digest. Those of a ZIP may be wherever this filing sends them."""
    reached = Q() if filing.within is None else Q(source__in=[source.pk, *filing.within])
    return Recording.objects.filter(Q(sha256=sha256, source=source) | Q(reached, archive_sha256=sha256)).order_by("pk")


def take_in(file: Arrival, source: Source, by: str, filing: Filing, name: str | None = None, **facts: Any) -> Recording:
    """File an upload by its names. `source` takes it unless its camera has one. A worker will look inside."""
    path = telling(name, file.name)
    waiting = {"within": filing.within, "several": seems_to_hold_several(file.path)}
    return add([file], by=by, name=name, filing=waiting, **filed(path, source, filing), **facts)


def filed(path: str, source: Source, filing: Filing) -> dict[str, Any]:
    """The columns that follow from a file's names."""
    source = filing.source_of(path, source)
    start = filing.start_of(path, source)
    return {"path": path, "source": source, "started_at": start, "start_is_read": not filing.started_at}


def add(files: Sequence[Arrival], source: Source, by: str, name: str | None = None, **facts: Any) -> Recording:
    """Store one file, or the photos of a sequence, and tell those who analyse it."""
    name = name or (files[0].name if len(files) == 1 else f"{files[0].name} and {len(files) - 1} more")
    recording = Recording(
        source=source,
        name=name[-LONGEST_NAME:],
        size=sum(file.path.stat().st_size for file in files),
        sha256=fingerprint(files),
        uploaded_by=by,
        **facts,
    )
    mark = orphans.mark(recording)
    try:
        originals = [
            Original(
                recording=recording,
                name=file.name[-LONGEST_NAME:],
                sha256=file.sha256,
                stored_as=link_into_storage(file.path, f"{recording.folder}/original-{number:04}"),
            )
            for number, file in enumerate(files)
        ]
        with transaction.atomic():
            recording.save()
            Original.objects.bulk_create(originals)
            signals.recording_added.send(Recording, recording=recording)
            delete_on_commit(mark)
    except BaseException:
        delete_folder(recording.folder)
        raise
    audit.concerns(recording)
    return recording


def replace_original(recording: Recording, file: Arrival, stored_as: str) -> None:
    """In a transaction. Only for a file that holds all of this recording's footage: itself grown, or unpacked."""
    original = recording.originals.get()
    delete_on_commit(original.stored_as)
    recording.originals.update(name=file.name[-LONGEST_NAME:], sha256=file.sha256, stored_as=stored_as)
    recording.sha256, recording.size = file.sha256, file.path.stat().st_size
    recording.save(update_fields=["sha256", "size"])
    drop_playback_copy(recording)


def drop_playback_copy(recording: Recording) -> None:
    recording.refresh_from_db(fields=["playback_copy"])
    if recording.playback_copy:
        delete_on_commit(recording.playback_copy)
    recording.playback, recording.playback_copy, recording.playback_checked = Playback.NONE, "", False
    recording.save(update_fields=["playback", "playback_copy", "playback_checked"])


def delete_on_commit(stored_as: str) -> None:
    transaction.on_commit(lambda: default_storage.delete(stored_as), robust=True)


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
