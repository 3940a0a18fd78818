"""The recordings in a file: itself, each of its video tracks, or the footage in a ZIP."""

import io
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from emotions.errors import InputError
from emotions.media.files import is_footage, tracks_in
from emotions.media.folders import is_clutter

MAX_MEMBERS = 20_000
MAX_UNPACKED_GB = 200
MAX_GROWTH, _ALWAYS_ALLOWED = 100, 100 * 10**6  # times the ZIP's own size, and bytes
_MOST_LISTING = 1000 * MAX_MEMBERS  # bytes
_BLOCK = 2**20

_FOOTAGE = ".mp4 .mov .mkv .avi .asf .wmv .flv .ts .mpg .dav .264 .265 .h264 .h265 .hevc .webm .jpg .jpeg .zip"
_PROGRAMS, _ARTWORK = (".exe", ".dll"), (".png", ".bmp", ".gif")
_DOCUMENTS = {"[Content_Types].xml", "mimetype"}  # an office document is a ZIP too
_VIDEO_TRACK = re.compile(rb"(?s)hdlr.{8}vide|\x86[\x85-\xa0]V_[A-Z]{2}|strh.{4}vids")  # in MP4, Matroska and AVI
_HEADERS = 8 * 2**20  # bytes, at either end of a file
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Part:
    """
    path: the file to open. A ZIP's member is a temporary file, which lasts as long as this object.
    member: its path in the ZIP, with no root and no `..`.
    track: its number, where the file has several.
    error: why it cannot be read, where that is known before it is opened.
    """

    path: Path
    member: str = ""
    track: int | None = None
    error: str = ""
    _unpacked: object = field(default=None, repr=False, compare=False)

    @property
    def suffix(self) -> str:
        """What follows the file's own name in this recording's."""
        return "".join(f"#{name}" for name in (self.member, self.track) if name)


def parts_of(
    path: Path, scratch: Path | None = None, on_progress: Callable[[], object] = lambda: None
) -> Iterator[Part]:
    """At least one, and bad input raises nothing. A ZIP's members are unpacked one by one, as they are asked for."""
    try:
        yield from _members(path, scratch, on_progress) if _is_zip(path) else _tracks(Part(path))
    except InputError as error:
        yield Part(path, error=str(error))


def packed_in(path: Path) -> list[tuple[str, int]]:
    """The path and the size of each file in a ZIP that may be footage. Nothing is unpacked."""
    if _is_zip(path):
        with suppress(InputError), _opened(path) as archive:
            return [(name, entry.file_size) for name, entry in _candidates(archive)]
    return []


def seems_to_hold_several(path: Path) -> bool:
    """A quick guess, for a process that must not run a decoder."""
    with path.open("rb") as file:
        head = file.read(_HEADERS)
        file.seek(max(path.stat().st_size - _HEADERS, len(head)))
        return _is_zip(path) or len(_VIDEO_TRACK.findall(head + file.read())) > 1


def is_named_as_footage(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _FOOTAGE.split() and not any(map(is_clutter, name.split("/")))


def holds_footage(path: Path) -> bool:
    return _is_zip(path) or is_footage(path)


def _tracks(part: Part) -> list[Part]:
    tracks = tracks_in(part.path)
    return [replace(part, track=track) for track in range(1, tracks + 1)] if tracks > 1 else [part]


def _is_zip(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
    return False


class _ShortReads(io.BufferedReader):
    """`zipfile` reads an archive's list of files in one piece, however long it claims to be."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > _MOST_LISTING:
            raise InputError("This ZIP's list of files is longer than any that Mien reads.")
        return super().read(size)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with _ShortReads(io.FileIO(path)) as file:
        try:
            archive = zipfile.ZipFile(file)
        except (*_DAMAGE, OSError) as error:
            raise InputError("This ZIP archive is damaged or cut off.") from error
        _check_limits(archive, path.stat().st_size)
        yield archive


def _members(path: Path, scratch: Path | None, on_progress: Callable[[], object]) -> Iterator[Part]:
    with _opened(path) as archive:
        found = False
        for name, entry in _candidates(archive):
            part = _unpack(archive, entry, name, scratch, on_progress)
            # What only its name calls footage is kept too, so that its refusal is heard.
            if is_named_as_footage(name) or (not part.error and is_footage(part.path)):
                found = True
                yield from [part] if part.error else _tracks(part)
    if not found:
        raise InputError("This archive holds no video and no photo that Mien reads.")


def _check_limits(archive: zipfile.ZipFile, size: int) -> None:
    unpacked = sum(entry.file_size for entry in archive.infolist())  # no member is read past its stated size
    if _DOCUMENTS.intersection(archive.namelist()):
        raise InputError("This is an office document, not a video or a photo.")
    if len(archive.infolist()) > MAX_MEMBERS:
        raise InputError(f"This ZIP holds more than the {MAX_MEMBERS:,} files that Mien reads.")
    if unpacked > MAX_UNPACKED_GB * 10**9:
        raise InputError(f"This ZIP unpacks to more than the {MAX_UNPACKED_GB} GB that Mien reads.")
    if unpacked > max(MAX_GROWTH * size, _ALWAYS_ALLOWED):
        raise InputError(f"This ZIP unpacks to more than {MAX_GROWTH} times its size, which footage does not.")


def _candidates(archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    has_player = any(name.lower().endswith(_PROGRAMS) for name in archive.namelist())
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        steps = [step for step in entry.filename.replace("\\", "/").split("/") if step not in ("", ".", "..")]
        if not steps or entry.is_dir() or any(map(is_clutter, steps)):
            continue
        last = steps[-1].lower()
        is_artwork = has_player and last.endswith(_ARTWORK) and sum(map(str.isdigit, last)) < 8  # a snapshot is dated
        if not is_artwork and not last.endswith(_PROGRAMS):
            yield "/".join(steps), entry


def _unpack(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, scratch: Path | None, on_progress: Callable[[], object]
) -> Part:
    """Never under a name that the ZIP chose."""
    file = tempfile.NamedTemporaryFile(prefix="mien-", dir=scratch)  # noqa: SIM115 (it goes with the part)
    part = Part(Path(file.name), name, _unpacked=file)
    if entry.flag_bits & 1:
        return replace(part, error="This file is locked with a password; unpack the ZIP first.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack in unbounded memory
        return replace(part, error="This file is packed in a way that Mien does not read; unpack the ZIP first.")
    if entry.file_size > shutil.disk_usage(part.path).free / 2:
        return replace(part, error="There is too little room in the temporary folder to unpack this file.")
    try:
        with archive.open(entry) as packed:
            while block := packed.read(_BLOCK):
                on_progress()
                file.write(block)
    except _DAMAGE:
        return replace(part, error="This part of the ZIP is damaged.")
    file.flush()
    return part
