"""Where the database, the broker and the stored files are: embedded by default, or on servers that machines share."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

SQLITE_FILE = "mien.sqlite3"
SHARED = ("DATABASE_URL", "REDIS_URL", "MIEN_S3_URL", "MIEN_SECRET_KEY")  # what every machine must be told


def address(name: str, form: str, example: str, library: str) -> str:
    """An address may hold a password, so no message repeats it."""
    url = os.environ.get(name, "").strip()
    if url and not re.fullmatch(form, url):
        raise ImproperlyConfigured(f"{name} must look like {example}.")
    if url and not find_spec(library):
        raise ImproperlyConfigured(f"{name} needs more libraries: install Mien with its `scaled` extra.")
    return url


def database(folder: Path) -> dict[str, Any]:
    example = "postgres://user:password@host/mien, with the password percent-encoded"
    if url := address("DATABASE_URL", r"postgres(ql)?://.+", example, "psycopg"):
        try:
            found = dj_database_url.parse(url, conn_health_checks=True)
        except ValueError:
            raise ImproperlyConfigured(f"DATABASE_URL must look like {example}.") from None
        return {**found, "OPTIONS": {"connect_timeout": 10, **found.get("OPTIONS", {})}}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(folder / SQLITE_FILE),
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864; PRAGMA secure_delete=ON",
        },
    }


def redis_url() -> str:
    return address("REDIS_URL", r"rediss?://.+", "redis://host:6379/0", "redis")


def files() -> dict[str, Any]:
    url = address("MIEN_S3_URL", r"https?://[^/@\s]+/[\w.-]+/?", "https://s3.example.org/bucket", "storages")
    if not url:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    keys = {name: os.environ.get(f"MIEN_S3_{name.upper()}") for name in ("access_key", "secret_key")}
    if not all(keys.values()):
        raise ImproperlyConfigured("MIEN_S3_URL needs MIEN_S3_ACCESS_KEY and MIEN_S3_SECRET_KEY.")
    endpoint, _, bucket = url.rstrip("/").rpartition("/")
    place = {"endpoint_url": endpoint, "bucket_name": bucket, "region_name": os.environ.get("MIEN_S3_REGION")}
    return {"BACKEND": "webapp.core.bucket.Bucket", "OPTIONS": {**place, **keys, "file_overwrite": False}}
