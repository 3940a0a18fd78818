"""A camera cannot wait, so its watch goes on while the database is away or the disk is full."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import close_old_connections

from webapp.core.jobs.claims import ClaimLost
from webapp.core.jobs.progress import note_progress
from webapp.core.outages import is_outage

PAUSE_SECONDS = 3.0

log = logging.getLogger(__name__)


class BackOff:
    def __init__(self) -> None:
        self._next_try = 0.0

    def attempt(self, work: Callable[[], None]) -> bool:
        """Whether it was done. After a failure nothing is tried for a while, since a try may block."""
        if time.monotonic() < self._next_try:
            return False
        try:
            work()
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("A live watch goes on through an outage: %s", error)
            close_old_connections()
            self._next_try = time.monotonic() + PAUSE_SECONDS
            return False
        return True

    def insist(self, work: Callable[[], None]) -> None:
        while not self.attempt(work):
            time.sleep(PAUSE_SECONDS)
            with suppress(ClaimLost):
                note_progress()
