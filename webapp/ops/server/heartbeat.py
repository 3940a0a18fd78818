"""A file that the launcher touches while all is well, for the health check of a machine that serves no pages."""

import time
from pathlib import Path

from webapp.core.environment import SCRATCH, data_path

STALE_SECONDS = 30


def path() -> Path:
    return data_path() / SCRATCH / "heartbeat"


def is_beating() -> bool:
    try:
        return time.time() - path().stat().st_mtime < STALE_SECONDS
    except OSError:
        return False
