"""Zips of labelled faces. Nothing is ever written under a name that a zip gives."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from emotions.errors import InputError
from emotions.evaluation.labels import label_of, unknown_label
from emotions.media.folders import is_clutter
from webapp.lab.examples import MOST_EXAMPLES

MOST_BYTES = 2 * 10**9  # packed or unpacked
MOST_BYTES_IN_A_FILE = 100 * 10**6
MOST_INDEX_BYTES = 20 * 10**6
TOO_MANY = f"This zip holds more than {MOST_EXAMPLES:,} files; split it into smaller ones."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)
ENCRYPTED = 1


@dataclass(frozen=True)
class Entry:
    member: zipfile.ZipInfo
    label: str | None


class BoundedFile(io.FileIO):
    """zipfile reads a zip's index in one piece, and then makes an object of every line in it."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MOST_INDEX_BYTES:
            raise InputError(TOO_MANY)
        return super().read(size)


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with BoundedFile(path) as file:
        try:
            archive = zipfile.ZipFile(file)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError("This is not a zip file, or it is damaged; zip the folder again.") from error
        check(archive.infolist())
        yield archive


def parts_of(member: zipfile.ZipInfo) -> list[str]:
    """Some Windows programs write backslashes."""
    return [part for part in re.split(r"[/\\]", member.filename) if part != "."]


def check(members: list[zipfile.ZipInfo]) -> None:
    for member in members:
        if ".." in parts_of(member) or re.match(r"[/\\]|[A-Za-z]:[/\\]", member.filename):
            raise InputError("This zip would unpack outside its folder; zip the folder again from inside it.")
        if member.flag_bits & ENCRYPTED:
            raise InputError("This zip has a password; zip the folder again without one.")
        # Only deflate is unpacked in bounded steps, whatever size a member claims.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("This zip uses an unusual compression; zip the folder again with Deflate.")
    if sum(member.file_size for member in members) > MOST_BYTES:
        raise InputError(f"This zip unpacks to more than {MOST_BYTES // 10**9} GB; split it into smaller ones.")


def entries_of(archive: zipfile.ZipFile) -> tuple[list[Entry], list[str]]:
    """The files to read, and a sentence for each folder that is left out."""
    files = [(m, parts) for m in archive.infolist() if (parts := parts_of(m)) and parts[-1]]
    files = [(member, parts[:-1]) for member, parts in files if not any(map(is_clutter, parts))]
    if len(files) > MOST_EXAMPLES:
        raise InputError(TOO_MANY)
    if not files:
        raise InputError("This zip has no images; put them in one subfolder for each label, such as joy and fear.")
    depth = depth_of_labels([folders for _, folders in files])
    entries, unknown = [], set()
    for member, folders in files:
        if depth is None or depth >= len(folders):
            entries.append(Entry(member, None))
        elif label := label_of(folders[depth]):
            entries.append(Entry(member, label))
        else:
            unknown.add(folders[depth])
    notes = [str(unknown_label(folder, "of a folder that was left out")) for folder in sorted(unknown)]
    return entries, notes if depth is not None else [
        "No folder is named after an expression, so the faces have no labels."
    ]


def depth_of_labels(paths: list[list[str]]) -> int | None:
    """Labels often lie below other folders, as in faces/train/joy. They are where most of them are named."""
    named = {(depth, folder) for folders in paths for depth, folder in enumerate(folders)}
    depths = Counter(depth for depth, folder in named if label_of(folder))
    return max(sorted(depths), key=depths.__getitem__, default=None)


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    if member.file_size > MOST_BYTES_IN_A_FILE:
        raise InputError(f"This file is larger than {MOST_BYTES_IN_A_FILE // 10**6} MB.")
    with target.open("wb") as file:
        file.writelines(blocks_of(archive, member))


def blocks_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Apart from the writing, so that a failing disk is not blamed on the zip."""
    try:
        with archive.open(member) as packed:
            while block := packed.read(2**20):
                yield block
    except DAMAGE as error:
        raise InputError("This file is damaged inside the zip.") from error
