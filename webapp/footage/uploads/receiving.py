"""Gathering an upload's pieces, and turning the whole into a recording."""

import fcntl
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from io import BufferedRandom, BytesIO
from pathlib import Path
from typing import Any, Protocol
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from webapp.accounts.access import visible
from webapp.core.api.errors import Refusal, conflict
from webapp.core.storage import BLOCK_BYTES, delete_folder, names_in, require_room_for
from webapp.footage import library
from webapp.footage.filing.rules import Filing
from webapp.footage.recordings.models import Recording, Status
from webapp.footage.sources.models import Source
from webapp.footage.uploads import pieces
from webapp.footage.uploads.models import Upload

KEPT_FOR = timedelta(days=7)
MOST_HASHES = 1000

# The hash so far of each upload under way, so that the last piece of a large file does not wait for a pass over all.
_hashes: dict[tuple[UUID, int], Any] = {}


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def owner_name(actor: Any) -> str:
    return f"{actor._meta.model_name}:{actor.pk}"


def uploads_of(actor: Any) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=owner_name(actor))


def begin(actor: Any, length: int, **facts: Any) -> Upload:
    require_room_for(length)
    upload = Upload.objects.create(owner=owner_name(actor), length=length, **facts)
    return upload if length else append(upload, 0, BytesIO(), str(actor))


def append(upload: Upload, offset: int, piece: Readable, by: str) -> Upload:
    if upload.sha256 and offset == upload.length and not piece.read(1):
        return upload
    require_offset(upload, offset)
    with local_file(upload) as file:
        upload = get_object_or_404(Upload, pk=upload.pk)
        require_offset(upload, offset)
        pieces.catch_up(upload, file)
        try:
            digest = write_piece(upload, file, piece)
        except BaseException:
            file.truncate(offset)
            raise
        if upload.offset < upload.length or upload.for_sequence:
            pieces.share(upload, file, offset)
        with transaction.atomic():
            # The file's lock holds only on this machine.
            require_offset(get_object_or_404(Upload.objects.select_for_update(), pk=upload.pk), offset)
            if upload.offset == upload.length:
                complete(upload, digest.hexdigest(), by)
            else:
                upload.save(update_fields=["offset", "updated_at"])
        if upload.recording:
            drop_bytes(upload.path, upload.folder)
        elif not upload.sha256:
            remember(upload, digest)
    return upload


def require_offset(upload: Upload, offset: int) -> None:
    if offset != upload.offset or upload.sha256:
        raise conflict(f"This upload continues at byte {upload.offset}, not {offset}.")


@contextmanager
def local_file(upload: Upload) -> Iterator[BufferedRandom]:
    with os.fdopen(os.open(upload.path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file


def write_piece(upload: Upload, file: BufferedRandom, piece: Readable) -> Any:
    """Returns the hash of the file so far."""
    digest = _hashes.pop((upload.pk, upload.offset), None) or hashlib.file_digest(file, "sha256")
    file.seek(upload.offset)
    while block := piece.read(BLOCK_BYTES):
        upload.offset += len(block)
        if upload.offset > upload.length:
            raise Refusal(413, "too_large", "This piece goes past the upload's length.")
        file.write(block)
        digest.update(block)
    file.flush()
    os.fsync(file.fileno())
    return digest


def remember(upload: Upload, digest: Any) -> None:
    if len(_hashes) >= MOST_HASHES:
        _hashes.clear()
    _hashes[upload.pk, upload.offset] = digest


def arrival_of(upload: Upload) -> library.Arrival:
    return library.Arrival(upload.path, upload.name, upload.sha256)


def complete(upload: Upload, sha256: str, by: str) -> None:
    upload.sha256 = sha256
    if not upload.for_sequence:
        filing, facts = Filing(**{"within": [], **upload.filing}), {"external_id": upload.external_id}
        same = library.made_from(sha256, upload.source, filing).filter(**facts if upload.external_id else {})
        upload.recording = same.exclude(analysis__status__in=(Status.FAILED, Status.CANCELLED)).first()
        upload.duplicate = upload.recording is not None
        upload.recording = upload.recording or library.take_in(arrival_of(upload), upload.source, by, filing, **facts)
    upload.save()


def by_name(photo: Upload) -> str:
    """The order of photos that do not say when they were taken: 2.jpg comes before 10.jpg."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), photo.name.casefold())


@transaction.atomic
def make_sequence(
    actor: Any,
    uploads: Sequence[UUID],
    source: Source | None = None,
    name: str | None = None,
    started_at: datetime | None = None,
    external_id: str = "",
) -> Recording:
    finished = visible(actor, uploads_of(actor)).filter(for_sequence=True).exclude(sha256="")
    photos = sorted(finished.filter(pk__in=uploads).select_for_update(of=["self"]), key=by_name)
    if len(photos) != len(set(uploads)):
        raise ValidationError({"uploads": "Each must be a finished upload of yours, with `sequence` in its metadata."})
    for photo in photos:
        with local_file(photo) as file:
            pieces.catch_up(photo, file)
    files, source, by = [*map(arrival_of, photos)], source or photos[0].source, str(actor)
    if len(files) == 1:
        filing = Filing.of(actor, source, started_at)
        recording = library.take_in(files[0], source, by, filing, name, external_id=external_id)
    else:
        recording = library.add(files, source, by, name, started_at=started_at, external_id=external_id)
    for photo in photos:
        discard(photo)
    return recording


def discard(upload: Upload) -> None:
    path, folder = upload.path, upload.folder
    upload.delete()
    transaction.on_commit(lambda: drop_bytes(path, folder))


def drop_bytes(path: Path, folder: str) -> None:
    path.unlink(missing_ok=True)
    delete_folder(folder)


def discard_abandoned() -> None:
    for upload in Upload.objects.filter(updated_at__lt=timezone.now() - KEPT_FOR):
        discard(upload)
    stored = {name.rpartition("/")[0] for name in names_in("uploads")}
    for folder in stored - {upload.folder for upload in unfinished()}:
        delete_folder(folder)


def unfinished() -> QuerySet[Upload]:
    return Upload.objects.filter(recording=None)


def drop_stale_copies() -> None:
    """This machine's files of uploads that ended elsewhere, or just before a crash."""
    local = set(settings.UPLOADS_DIR.iterdir())
    for path in local - {upload.path for upload in unfinished()}:
        if re.fullmatch(r"[0-9a-f-]{36}", path.name):  # the data folder may have been the user's before it was ours
            path.unlink(missing_ok=True)
