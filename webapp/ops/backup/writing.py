"""Making a backup, while the server may run."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from webapp import __version__
from webapp.accounts import audit
from webapp.accounts.models import Action, Entry
from webapp.core import counters
from webapp.core.storage import BLOCK_BYTES, blocks_of, bucket, names_in
from webapp.footage.kept_video import KeptVideo
from webapp.footage.recordings import orphans
from webapp.footage.recordings.models import Recording
from webapp.footage.uploads import pieces, receiving
from webapp.footage.uploads.models import Upload
from webapp.ops.backup import tables

FORMAT = 2
MANIFEST, TABLES, FILES = "mien-backup.json", "tables/", "files/"


@contextmanager
def entered_in_audit_log(name: str) -> Iterator[int]:
    """No footage leaves unrecorded, so the entry comes first, as one that began."""
    entry = audit.entry_of(Action.BEGAN, audit.Subject("backup", name=name), "", audit.COMMAND_LINE, "")
    entry.save()
    try:
        yield entry.pk
    except BaseException:
        entry.delete()
        raise
    finish_entry(entry.pk)


def finish_entry(pk: int) -> None:
    Entry.objects.filter(pk=pk).update(action=Action.EXPORTED)


def write(file: IO[bytes], audit_entry: int) -> dict[str, Any]:
    """The tables are those of one moment. Stored files never change, so they can follow at leisure."""
    with ZipFile(file, "w") as archive:
        with tables.snapshot():
            migrations = sorted(MigrationRecorder(connection).applied_migrations())
            made_at, recordings, uploads = timezone.now(), folders_of_recordings(), list(receiving.unfinished())
            add_files(archive, segments := segments_of_unfinished_video())  # they go as soon as it is finished
            for table, model in tables.tables_in(apps).items():
                add(archive, f"{TABLES}{table}.jsonl", tables.lines_of(model), ZIP_DEFLATED)
        cut_off = [str(upload.pk) for upload in uploads if not add_upload(archive, upload)]
        add_files(archive, (name for name in names_in() if name not in segments and belongs(name, recordings)))
        remaining = folders_of_recordings()
        manifest = {
            "format": FORMAT,
            "version": __version__,
            "made_at": made_at.isoformat(),
            "migrations": migrations,
            "counters": counters.read(),
            "audit_entry": audit_entry,
            "secret_key": settings.SECRET_KEY,
            "recordings": len(recordings.keys() & remaining.keys()),
            # Their rows are in the tables, but their files may have gone before they were copied.
            "deleted_recordings": [pk for folder, pk in recordings.items() if folder not in remaining],
            "ended_uploads": cut_off,
        }
        add(archive, MANIFEST, [json.dumps(manifest, indent=1).encode()])
    return manifest


def segments_of_unfinished_video() -> set[str]:
    unfinished = Recording.objects.filter(kept_live=True, originals=None)
    return {name for recording in unfinished for name in names_in(KeptVideo(recording).folder)}


def belongs(name: str, recordings: dict[str, int]) -> bool:
    return "/".join(name.split("/")[:2]) in recordings or not name.startswith(
        ("recordings/", "uploads/", orphans.MARKS)
    )


def add_files(archive: ZipFile, names: Iterable[str]) -> None:
    for name in names:
        with suppress(FileNotFoundError):
            add(archive, FILES + name, blocks_of(name))


def folders_of_recordings() -> dict[str, int]:
    return {recording.folder: recording.pk for recording in Recording.objects.only("folder_name").iterator()}


def add(archive: ZipFile, name: str, blocks: Iterable[bytes], compression: int = ZIP_STORED) -> None:
    blocks = iter(blocks)
    first = next(blocks, b"")  # a file that has gone says so now, and leaves no entry
    entry = ZipInfo(name, timezone.localtime().timetuple()[:6])
    entry.compress_type = compression
    with archive.open(entry, "w", force_zip64=True) as content:
        for block in chain([first], blocks):
            content.write(block)


def add_upload(archive: ZipFile, upload: Upload) -> bool:
    """The bytes of an unfinished upload, as pieces. False if it has ended since."""
    try:
        if bucket() or not upload.path.exists():
            for name in (names := names_in(upload.folder)):
                add(archive, FILES + name, blocks_of(name))
            return not upload.offset or (bool(names) and receiving.unfinished().filter(pk=upload.pk).exists())
        add(archive, FILES + pieces.name_of(upload, 0, upload.offset), acknowledged_bytes(upload))
        for name in names_in(upload.folder):  # a restored upload, whose local file may lag
            add(archive, f"{FILES}{name}_restored", blocks_of(name))
    except FileNotFoundError:
        return False
    return True


def acknowledged_bytes(upload: Upload) -> Iterator[bytes]:
    with upload.path.open("rb") as file:
        while block := file.read(min(BLOCK_BYTES, upload.offset - file.tell())):
            yield block
