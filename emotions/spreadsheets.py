"""Writing CSV that a spreadsheet opens safely, and reading tables as spreadsheets save them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from emotions.errors import InputError

FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_TO_SEARCH = 30  # for the headings, below a title


def as_text(cell: Any) -> Any:
    """A leading apostrophe tells a spreadsheet that what follows is text and not a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")  # a file's name need not be Unicode


def cell(text: str) -> bytes:
    return lines([[text]]).removesuffix(b"\r\n")


def heading(columns: Iterable[str], marked: bool = True) -> bytes:
    """Without the byte order mark, Excel misreads all but ASCII."""
    return codecs.BOM_UTF8 * marked + lines([columns])


def plain_words(text: str) -> str:
    """The words of a name in lower case, without numbering or punctuation: "03_Happy" gives "happy"."""
    return " ".join(re.findall(r"[^\W\d_]+", text.casefold()))


class Row(NamedTuple):
    where: str  # for a message, as in "on line 3 of faces.csv"
    cells: dict[str, str]  # by role, for the columns that the table has


@dataclass(frozen=True)
class Layout:
    """The columns that one kind of table has."""

    headings: Mapping[str, Collection[str]]  # for each role, the words that may head its column
    needed: tuple[str, str]
    guess: Callable[[list[str]], dict[str, int] | None]  # each role's column, from a row of a table with no headings
    is_data: Callable[[str], bool]  # whether a cell shows that its row is no title

    def read(self, content: bytes, name: str) -> list[Row]:
        """In any usual encoding, with any usual delimiter, and below a title or not."""
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError(f"{name} is a workbook or a zip; save the workbook as CSV, or unpack the zip.")
        text = str(from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or "")
        text = text.replace("\0", "")  # with which fixed-width exports pad their cells
        for delimiter in ",;\t|":
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            try:
                rows = [(f"on line {reader.line_num} of {name}", [cell.strip() for cell in cells]) for cells in reader]
            except csv.Error:
                continue
            if (found := self._find_columns([row for row in rows if any(row[1])])) is not None:
                return found
        raise InputError(f"{name} is not a CSV with a column headed {' and one headed '.join(self.needed)}.")

    def _find_columns(self, rows: list[tuple[str, list[str]]]) -> list[Row] | None:
        for index, (where, cells) in enumerate(rows[:_ROWS_TO_SEARCH]):
            if columns := self._headed(cells, where):
                return [_by_role(*row, columns) for row in rows[index + 1 :] if row[1] != cells]
            if columns := self.guess(cells):
                above = [row for row in rows[:index] if any(map(self.is_data, row[1]))]  # so that none is lost unseen
                return [_by_role(*row, columns) for row in above + rows[index:]]
        return None

    def _headed(self, cells: list[str], where: str) -> dict[str, int] | None:
        plain = {column: plain_words(cell) for column, cell in enumerate(cells) if not self.is_data(cell)}
        found: dict[str, list[int]] = {}
        for role, words in self.headings.items():
            exact = [column for column, text in plain.items() if text == role]
            loose = [column for column, text in plain.items() if set(words) & set(text.split())]
            taken = {column for columns in found.values() for column in columns[:1]}
            found[role] = exact or [column for column in loose if column not in taken and "." not in cells[column]]
        first, second = (found[role] for role in self.needed)
        if not (first and second) or first == second:
            return None
        for role, columns in found.items():
            if len(columns) > 1:
                raise InputError(f'Several columns {where} could be the {role}; head just one of them "{role}".')
        return {role: columns[0] for role, columns in found.items() if columns}


def _by_role(where: str, cells: list[str], columns: dict[str, int]) -> Row:
    return Row(where, {role: cells[column] if column < len(cells) else "" for role, column in columns.items()})
