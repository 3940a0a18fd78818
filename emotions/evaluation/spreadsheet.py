"""A CSV of paths, labels and perhaps subjects, as spreadsheets save it."""

import os
import unicodedata
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from emotions.errors import InputError
from emotions.evaluation.labels import label_of, unknown_label
from emotions.spreadsheets import Layout, Row

MOST_BYTES = 50 * 2**20
_HEADINGS = {
    "path": {"path", "file", "filename", "filepath", "image", "img", "photo", "picture"},
    "label": {"label", "expression", "emotion", "class", "category"},
    "subject": {"subject", "person", "participant", "actor", "track"},
}


class Entry(NamedTuple):
    path: Path
    label: str
    subject: str | None


def read_spreadsheet(path: Path, added: Collection[str] = ()) -> list[Entry]:
    """Paths count from the file's own folder. A row that repeats an earlier one is taken once."""
    entries = dict[Path, Entry]()
    for where, row in _read_rows(path, added):
        if empty := [role for role, cell in row.items() if not cell]:
            raise InputError(f"There is no {empty[0]} {where}.")
        if (label := label_of(row["label"], added)) is None:
            raise unknown_label(row["label"], where, added)
        if (image := _locate(row["path"], path.parent)) is None:
            raise InputError(f'The file "{row["path"]}" {where} was not found in {path.parent.absolute()}.')
        entry = Entry(image, label, row["subject"].casefold() if "subject" in row else None)
        if entries.setdefault(image, entry) != entry:
            raise InputError(f'The file "{row["path"]}" {where} is also listed earlier, with another label or subject.')
    if not entries:
        raise InputError(f"{path.name} lists no images.")
    return list(entries.values())


def _read_rows(path: Path, added: Collection[str]) -> list[Row]:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path.name} is larger than {MOST_BYTES // 2**20} MB, which is the most for a CSV.")
    layout = Layout(_HEADINGS, ("path", "label"), partial(_guess_columns, added), _names_a_file)
    return layout.read(path.read_bytes(), path.name)


def _guess_columns(added: Collection[str], cells: list[str]) -> dict[str, int] | None:
    labels = [column for column, cell in enumerate(cells) if label_of(cell, added)]
    paths = [column for column, cell in enumerate(cells) if column not in labels and _names_a_file(cell)]
    return {"path": paths[0], "label": labels[0]} if len(labels) == len(paths) == 1 else None


def _names_a_file(cell: str) -> bool:
    return Path(cell).suffix[1:].isalpha()


def _locate(written: str, folder: Path) -> Path | None:
    """Windows writes backslashes, and macOS spells accents apart from their letters."""
    portable = written.replace("\\", "/")
    spellings = (portable, *(unicodedata.normalize(form, portable) for form in ("NFC", "NFD")))
    # Unlike Path.is_file, this says no to a name that is too long instead of raising.
    return next((folder / name for name in spellings if os.path.isfile(folder / name)), None)  # noqa: PTH113
