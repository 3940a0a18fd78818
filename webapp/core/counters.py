"""The last id that each table gave out. Links and the audit log name ids, so none may ever be given twice."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import connection

OF_POSTGRESQL = """
    SELECT owner.relname, coalesce(pg_sequence_last_value(counter.oid), 0)
    FROM pg_class counter
    JOIN pg_depend ON objid = counter.oid AND classid = 'pg_class'::regclass AND deptype IN ('a', 'i')
    JOIN pg_class owner ON owner.oid = refobjid
    WHERE counter.relkind = 'S' AND pg_table_is_visible(owner.oid)
"""


def read() -> dict[str, int]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(OF_POSTGRESQL)
        elif cursor.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
        return dict(cursor.fetchall())


def raise_to(counters: Mapping[str, int]) -> None:
    present, tables = read(), connection.introspection.table_names()
    with connection.cursor() as cursor:
        for table, last in counters.items():
            if table not in tables or last <= present.get(table, 0):
                continue
            if connection.vendor == "postgresql":
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
            elif table in present:
                cursor.execute("UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", [last, table])
            else:
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])


@contextmanager
def kept() -> Iterator[None]:
    """To change a table in SQLite, a migration copies its rows to a new one, which counts on from the highest."""
    before = read()
    try:
        yield
    finally:
        raise_to(before)
