"""Taking in the files that a recorder drops into a folder. They are only ever read."""

import hashlib
import logging
import os
import stat
import time
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from emotions.errors import Fault, InputError
from emotions.media.files import open_media
from emotions.media.folders import files_under, is_side_file
from emotions.media.parts import packed_in
from webapp.cameras.models import SeenFile, WatchedFolder
from webapp.core.jobs.claims import Claim, ClaimLost
from webapp.core.outages import is_outage
from webapp.core.storage import BLOCK_BYTES, NoRoom, require_room_for, scratch_file
from webapp.footage import announce, growing, library
from webapp.footage.filing.rules import Filing
from webapp.footage.recordings.models import LONGEST_PATH
from webapp.footage.sources.models import Source

SCAN_SECONDS = 2.0
SCAN_SHARE = 0.05  # of the time, at most, goes into looking through a large folder
BY = "folder"
DOUBTFUL = 12  # a file that looks cut off or unreadable must rest this many times as long
UNFINISHED = (".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", "_", "~")

log = logging.getLogger(__name__)


def checked(text: str) -> str:
    """Whether the folder exists is for the worker to say, which may have other disks than the web server."""
    path = Path(text)
    if not path.is_absolute():
        raise InputError("Give the folder's full path on the server, such as /srv/recorder.")
    try:
        real = Path(os.path.realpath(path))
    except OSError, ValueError:
        raise InputError("This is not a path.") from None
    if real.is_relative_to(settings.DATA_DIR) or settings.DATA_DIR.is_relative_to(real):
        raise InputError("A watched folder can neither hold Mien's own data folder nor lie inside it.")
    return str(path)


def set_path(source: Source, path: str) -> None:
    """Start, restart or, with no path, stop watching."""
    folders = WatchedFolder.objects.filter(source=source)
    if path == (folders.values_list("path", flat=True).first() or ""):
        return
    folders.delete()
    if path:
        WatchedFolder.objects.create(source=source, path=path)


def mark_of(path: Path) -> str | None:
    """Changes whenever the file does. None for what is no plain file: a link could lead anywhere."""
    try:
        facts = path.lstat()
    except OSError:
        return None
    if not stat.S_ISREG(facts.st_mode) or not facts.st_size:
        return None
    return hashlib.sha256(os.fsencode(f"{path}\n{facts.st_size}\n{facts.st_mtime_ns}")).hexdigest()


class Scanner:
    def __init__(self, claim: Claim) -> None:
        self._claim, self._row, self._source = claim, claim.row(), claim.work.pk
        self._seen = set(SeenFile.objects.filter(source=self._source).values_list("mark", flat=True))
        self._unchanged_since: dict[str, float] = {}
        self._doubtful: set[str] = set()

    def scan(self) -> float:
        """Take in what is complete. Returns the seconds that it took to look."""
        began, resting = time.monotonic(), list[tuple[Path, str]]()
        if not (folder := self._row.first()):
            raise ClaimLost
        try:
            resting, closed = self._look_through(folder.path)
            error = f"The folder {name_of(closed[0], Path(folder.path))} in it cannot be read." if closed else ""
        except InputError as refusal:
            error = str(refusal)
        looked = time.monotonic() - began
        for path, mark in self._claim.through(resting):
            try:
                self._take(path, mark, Path(folder.path))
            except (OSError, NoRoom) as failure:
                error = f"{name_of(path, Path(folder.path))}: {getattr(failure, 'strerror', None) or failure}"
            except Exception as failure:
                if isinstance(failure, ClaimLost) or is_outage(failure):
                    raise
                error = f"{name_of(path, Path(folder.path))}: {Fault.of(failure)} The file will be tried again."
                if mark not in self._doubtful:
                    log.exception("Taking in %s failed", path)
                self._doubtful.add(mark)
        with self._claim.writing():
            self._row.update(error=error, scanned_at=timezone.now())
            if error != folder.error or not folder.scanned_at:
                announce.source_changed(folder.pk)
        return looked

    def _look_through(self, folder: str) -> tuple[list[tuple[Path, str]], list[Path]]:
        """The new files that have rested, by our clock since a recorder's may be wrong; and the closed folders."""
        checked(folder)
        try:
            os.scandir(folder).close()
        except OSError as error:
            raise InputError(f"The folder cannot be read: {str(error.strerror).lower()}.") from None
        now, earlier, self._unchanged_since = time.monotonic(), self._unchanged_since, {}
        resting, closed = [], []
        for path in map(Path, self._claim.through(files_under(folder, follow_links=False))):
            if path.name.lower().endswith(UNFINISHED) or is_side_file(path.name):
                continue
            if (mark := mark_of(path)) in self._seen:
                continue
            if mark:
                since = self._unchanged_since[mark] = earlier.get(mark, now)
                if now - since >= settings.FOLDER_REST_SECONDS * (DOUBTFUL if mark in self._doubtful else 1):
                    resting.append((path, mark))
            elif os.path.isdir(path) and not path.is_symlink():  # noqa: PTH112 (which never raises)
                closed.append(path)
        self._doubtful &= self._unchanged_since.keys()
        return resting, closed

    def _take(self, path: Path, mark: str, folder: Path) -> None:
        if mark not in self._doubtful and not looks_whole(path):
            self._doubtful.add(mark)
            return
        require_room_for(path.stat().st_size)
        # A copy, since the storage would make a hard link, and then change the permissions of both.
        with scratch_file("copy") as copy:
            with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as original, copy.open("wb") as target:
                digest = hashlib.sha256()
                for block in self._claim.through(iter(lambda: original.read(BLOCK_BYTES), b"")):
                    digest.update(block)
                    target.write(block)
            if mark_of(path) != mark:
                return
            file = library.Arrival(copy, name_of(path, folder), digest.hexdigest())
            if file.sha256 not in self._seen:
                self._store(file)
        with self._claim.writing():
            for seen in (mark, file.sha256):
                SeenFile.objects.get_or_create(source_id=self._source, mark=seen)
        self._seen |= {mark, file.sha256}

    def _store(self, file: library.Arrival) -> None:
        """This may take long, so it is not done in a transaction. After a crash, the digest prevents a double."""
        source, here = Source.objects.get(pk=self._source), Filing(within=[])
        earlier = source.recordings.filter(path=file.name, uploaded_by=BY, archive_sha256="", hold=None)
        if not growing.extend(file, earlier) and not library.made_from(file.sha256, source, here).exists():
            library.take_in(file, source, BY, here)


def looks_whole(path: Path) -> bool:
    try:
        return bool(packed_in(path)) or not open_media(path).info.truncated
    except InputError:
        return False


def name_of(path: Path, folder: Path) -> str:
    """Recorders often put the date in the names of folders, so those are part of it."""
    return os.fsencode(path.relative_to(folder)).decode(errors="replace")[-LONGEST_PATH:]


def watch(claim: Claim) -> None:
    scanner = Scanner(claim)
    while True:
        due = time.monotonic() + max(SCAN_SECONDS, scanner.scan() / SCAN_SHARE)
        while time.monotonic() < due:
            time.sleep(SCAN_SECONDS / 2)
            claim.note_progress()
