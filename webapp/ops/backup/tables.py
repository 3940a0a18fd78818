"""Any table as lines of JSON: its columns' names, and then one list of values for each row."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, models

ROWS_AT_ONCE = 100
BYTES_AT_ONCE = 2**23


def tables_in(apps: Any) -> dict[str, Any]:
    every = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if model._meta.managed and not model._meta.proxy}


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and hold up no writer. Django's own transactions take SQLite's write lock."""
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def as_text(value: Any) -> str:
    """What JSON has no type for, as the field's `to_python` reads it."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def lines_of(model: Any) -> Iterator[bytes]:
    columns = [field.attname for field in model._meta.local_concrete_fields]
    yield json.dumps(columns).encode() + b"\n"
    for row in model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE):
        yield json.dumps(row, default=as_text).encode() + b"\n"


def load(model: Any, lines: Iterable[bytes]) -> None:
    """`model` is a migration's copy, which sends no signals to the application and may be changed."""
    lines = iter(lines)
    fields = [model._meta.get_field(column) for column in json.loads(next(lines))]
    for field in fields:
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False
    rows, size = [], 0
    for line in lines:
        values = zip(fields, json.loads(line), strict=True)
        rows.append(model(**{field.attname: field.to_python(value) for field, value in values}))
        if (size := size + len(line)) > BYTES_AT_ONCE or len(rows) == 10 * ROWS_AT_ONCE:
            model._base_manager.bulk_create(rows)
            rows, size = [], 0
    model._base_manager.bulk_create(rows)
