"""Stored files, in the data folder or in a bucket. This is the one place that turns them into local paths."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO
from urllib.parse import quote, unquote

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from webapp.core.jobs import progress
from webapp.core.jobs.progress import note_progress
from webapp.core.outages import is_outage

BLOCK_BYTES = 2**20
COPY_KEPT_SECONDS = 3600
COPY_IN_USE_SECONDS = 600


class NoRoom(Exception):
    """A file cannot be taken in."""


class OverLimit(NoRoom):
    pass


class MovableFile(File):
    """A local file that the storage may move instead of copying it."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self._note_progress = progress.listener.get()  # boto3 reads in threads of its own

    def read(self, size: int = -1) -> bytes:
        self._note_progress()
        return self.file.read(size)  # type: ignore[union-attr]

    def temporary_file_path(self) -> str:
        return self.file.name  # type: ignore[union-attr]


def bucket() -> Any:
    """The storage if it is a `Bucket`, else None."""
    return None if isinstance(default_storage, FileSystemStorage) else default_storage


def names_in(folder: str = "") -> list[str]:
    """The stored files in a folder, to any depth."""
    if bucket():
        return list(bucket().names(folder and f"{folder}/"))
    root = Path(default_storage.path(""))
    return [str(Path(parent, name).relative_to(root)) for parent, _, names in os.walk(root / folder) for name in names]


def blocks_of(name: str) -> Iterator[bytes]:
    if bucket():
        yield from bucket().blocks(name, BLOCK_BYTES)
    else:
        with default_storage.open(name) as file:
            yield from file.chunks(BLOCK_BYTES)


def local_path(name: str) -> Path:
    """Where the decoders can read a stored file. One in a bucket is fetched once for all processes of a machine."""
    if not bucket():
        return Path(default_storage.path(name))
    copy = copy_path(name)
    try:
        os.utime(copy)
    except FileNotFoundError:
        fetch(name, copy)
    return copy


def copy_path(name: str) -> Path:
    return settings.SCRATCH_DIR / f"copy-{quote(name, safe='')}"


def fetch(name: str, copy: Path) -> None:
    lock = copy.with_name(f"lock-{copy.name}")
    with lock.open("ab") as file:
        while not try_lock(file):
            note_progress()
            time.sleep(0.1)
        try:
            if not copy.exists():
                download(name, copy)
        finally:
            lock.unlink(missing_ok=True)


def try_lock(file: Any) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def download(name: str, copy: Path) -> None:
    with scratch_file("draft") as draft:
        with draft.open("wb") as file:
            for block in blocks_of(name):
                note_progress()
                file.write(block)
        draft.replace(copy)


def drop_stale_copies() -> None:
    """This machine's copies of files that were deleted or are not in use, the least recently used first."""
    copies = []
    for copy in settings.SCRATCH_DIR.glob("copy-*"):
        with suppress(FileNotFoundError):
            copies.append((time.time() - copy.stat().st_mtime, copy, unquote(copy.name.removeprefix("copy-"))))
    stored = {name for folder in {name.rpartition("/")[0] for *_, name in copies} for name in names_in(folder)}
    for idle, copy, name in sorted(copies, reverse=True):
        disk = shutil.disk_usage(settings.SCRATCH_DIR)
        if name not in stored or idle > (COPY_IN_USE_SECONDS if disk.free < disk.total / 5 else COPY_KEPT_SECONDS):
            copy.unlink(missing_ok=True)


def link_into_storage(path: Path, name: str) -> str:
    """Store a local file and leave it in place. On the same disk this takes no time, whatever its size."""
    with scratch_file("link") as link:
        try:
            link.hardlink_to(path)
        except OSError:
            shutil.copyfile(path, link)
        with link.open("rb") as file:
            return default_storage.save(name, MovableFile(file))


@contextmanager
def storing(path: Path, name: str) -> Iterator[str]:
    """Store a file before the transaction that records it, which must not wait for a bucket. It goes if that fails."""
    stored_as = link_into_storage(path, name)
    try:
        yield stored_as
    except Exception as error:
        if not is_outage(error):  # in which the transaction may have been committed after all
            default_storage.delete(stored_as)
        raise


def delete_folder(folder: str) -> None:
    for name in names_in(folder):
        default_storage.delete(name)
        copy_path(name).unlink(missing_ok=True)
    if not bucket():
        with suppress(FileNotFoundError):
            shutil.rmtree(default_storage.path(folder))


@contextmanager
def scratch_file(name: str) -> Iterator[Path]:
    with TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        yield Path(folder) / name


def room() -> int:
    """Bytes that footage may still take on this machine's disk. The reserve is for alerts, verdicts and deletion."""
    return shutil.disk_usage(settings.DATA_DIR).free - settings.RESERVED_DISK_BYTES


def require_room_for(size: int) -> None:
    """Refuse an upload that is too large, or that would leave the database no room to work."""
    if size > settings.MAX_UPLOAD_BYTES:
        raise OverLimit(f"The upload is over the limit of {settings.MAX_UPLOAD_BYTES // 10**6:,} MB.")
    if size > room():
        raise NoRoom("The server's disk has no room for this upload.")
