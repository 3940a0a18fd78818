"""CSV that a spreadsheet opens safely."""

import codecs
import csv
import io
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.utils import timezone

CSV = "text/csv; charset=utf-8"
FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: Any) -> Any:
    """A leading apostrophe tells a spreadsheet that what follows is text and not a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode()


def heading(columns: Iterable[str]) -> bytes:
    return codecs.BOM_UTF8 + lines([columns])  # without the mark, Excel misreads all but ASCII


def clock(moment: datetime | None) -> str:
    return timezone.localtime(moment).isoformat(timespec="seconds") if moment else ""
