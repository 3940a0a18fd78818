"""Settings from the environment, and the private folder in which Mien keeps everything."""

import os
import re
import secrets
import stat
import tempfile
import zoneinfo
from contextlib import suppress
from pathlib import Path

import tzlocal
from django.core.exceptions import ImproperlyConfigured

SECRET_KEY_FILE = "secret-key"
SCRATCH = ".mien-scratch"  # emptied at each start, so it has a name that no folder of the user's has


def whole_number(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def hosts(name: str) -> list[str]:
    return os.environ.get(name, "").lower().replace(",", " ").split()


def time_zone() -> str:
    name = os.environ.get("MIEN_TIME_ZONE") or tzlocal.get_localzone_name() or "UTC"
    try:
        return zoneinfo.ZoneInfo(name).key
    except KeyError, ValueError, OSError:
        raise ImproperlyConfigured(f"Set MIEN_TIME_ZONE to a zone such as Europe/Kyiv; {name!r} is unknown.") from None


def public_url() -> str:
    url = os.environ.get("MIEN_PUBLIC_URL", "").rstrip("/").lower()
    if url and not re.fullmatch(r"https?://[^/?#@\s]+", url):
        raise ImproperlyConfigured(f"MIEN_PUBLIC_URL must look like https://mien.example.org, not {url!r}.")
    return url


def data_path() -> Path:
    return Path(os.environ.get("MIEN_DATA_DIR") or "mien-data").expanduser().resolve()


def data_folder() -> Path:
    folder = data_path()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        mode = folder.stat().st_mode
        if mode & stat.S_ISVTX:
            raise ImproperlyConfigured(f"MIEN_DATA_DIR ({folder}) is shared by all users; name a folder inside it.")
        if mode & 0o077:
            folder.chmod(0o700)
        for name in ("files", "uploads", SCRATCH):
            (folder / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"MIEN_DATA_DIR ({folder}) cannot be used: {error.strerror}.") from error
    return folder


def secret_key(folder: Path) -> str:
    if key := os.environ.get("MIEN_SECRET_KEY"):
        return key
    path = folder / SECRET_KEY_FILE
    if not path.exists():
        # Linking a finished file lets two first starts agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, path)
    return path.read_text().strip()
