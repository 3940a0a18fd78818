"""CSV that a spreadsheet opens safely."""

import codecs
import csv
import io
from collections.abc import Iterable
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@")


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
