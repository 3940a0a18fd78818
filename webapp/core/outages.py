"""Faults of the surroundings, which pass: they are not the fault of a request or of a file."""

import errno
import sqlite3
import sys

from django.db import InterfaceError, OperationalError

DEADLOCK = "40P01"  # PostgreSQL's code
UNREACHABLE = {
    "redis.exceptions": ("ConnectionError", "TimeoutError"),
    "botocore.exceptions": ("ConnectionError", "HTTPClientError", "IncompleteReadError"),
}


def sqlite_code(error: BaseException) -> int | None:
    code = getattr(error.__cause__, "sqlite_errorcode", None)
    return code and code & 0xFF


def is_full_disk(error: BaseException) -> bool:
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or sqlite_code(error) == sqlite3.SQLITE_FULL


def is_deadlock(error: BaseException) -> bool:
    return getattr(error.__cause__, "sqlstate", None) == DEADLOCK


def is_busy_bucket(error: BaseException) -> bool:
    """S3 answers 500, 503 or 429 when it is starting or overloaded, for longer than boto3 tries."""
    reply = getattr(error, "response", None)
    status = reply.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) if isinstance(reply, dict) else 0
    return status in (429, 500, 502, 503, 504)


def is_outage(error: BaseException) -> bool:
    if isinstance(error, OperationalError | InterfaceError):
        return sqlite_code(error) in (None, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    # A library that was never imported, as in the embedded deployment, has raised nothing.
    loaded = [(sys.modules[module], names) for module, names in UNREACHABLE.items() if module in sys.modules]
    unreachable = tuple(getattr(module, name) for module, names in loaded for name in names)
    return is_full_disk(error) or is_busy_bucket(error) or isinstance(error, unreachable)
