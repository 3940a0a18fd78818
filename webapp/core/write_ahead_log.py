"""SQLite overwrites what is deleted, but earlier copies of it stay in its write-ahead log until that is emptied."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection

WAIT_SECONDS = 0.5  # writers wait as long as this does


def empty() -> None:
    """A long reader, such as a backup, still needs the log. It is then left for the next call."""
    database = connection.settings_dict["NAME"]
    if connection.vendor != "sqlite" or not Path(f"{database}-wal").exists():
        return
    with closing(sqlite3.connect(database, timeout=WAIT_SECONDS)) as own:
        _, pages, copied = own.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if pages == copied:
            own.execute("PRAGMA wal_checkpoint(TRUNCATE)")
