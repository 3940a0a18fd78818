"""The files in folders, less what operating systems leave there."""

import os
from collections.abc import Iterator

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "system volume information", "lost+found"}
_SIDE_FILES = ".txt .log .xml .json .csv .ini .cfg .idx .db .lock .smi .srt .exe .dll"


def is_side_file(path: str) -> bool:
    """By its name, what a recorder or a system leaves beside footage."""
    return path.lower().endswith(tuple(_SIDE_FILES.split())) or any(map(is_clutter, path.split("/")))


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def files_under(path: str, *, follow_links: bool = True) -> Iterator[str]:
    """A file as it is named, or those in a folder at any depth.

    A folder that cannot be listed is given as a file, so that opening it says why.
    """
    waiting, seen = [path], set()
    while waiting:
        folder = waiting.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not is_clutter(entry.name)), key=lambda e: e.name)
        except OSError:
            yield folder
            continue
        folders = []
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) or (follow_links and entry.is_symlink() and os.path.isdir(entry)):  # noqa: PTH112
                folders.append(entry.path)
            else:
                yield entry.path
        waiting += reversed(folders)
