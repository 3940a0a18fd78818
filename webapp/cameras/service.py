"""The service of a `live` worker: it takes its share of the cameras and folders, and watches each in a thread."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator

from django.conf import settings
from django.db import Error, connection

from webapp.cameras import cameras, folders
from webapp.cameras.models import Camera, WatchedFolder
from webapp.core.jobs import claims
from webapp.core.jobs.claims import Claim, ClaimLost
from webapp.core.jobs.models import Claimable, Lane
from webapp.core.machines.models import Machine
from webapp.core.outages import is_outage

WATCHERS: dict[type[Claimable], Callable[[Claim], None]] = {Camera: cameras.watch, WatchedFolder: folders.watch}
LOOK_SECONDS = 1.0
COURTESY_SECONDS = 3.0  # after which what no idler worker has taken is taken anyway
RESTART_PAUSE_SECONDS = 2.0

log = logging.getLogger(__name__)


def count_workers() -> int:
    """This machine's count even before they have all started."""
    up = (p for machine in Machine.objects.all() if not machine.silent for p in machine.processes if p["up"])
    return max(sum(process["role"] == Lane.LIVE for process in up), settings.CAMERA_WORKERS)


class Supervisor:
    """Cameras are spread evenly, since a process can use little more than one core."""

    def __init__(self, model: type[Claimable]) -> None:
        self._rows = model._default_manager.all()
        self._free_since: dict[int, float] = {}

    def take_share(self) -> Iterator[Claim]:
        now, free = time.monotonic(), list(self._rows.filter(claim=None))
        self._free_since = {row.pk: self._free_since.get(row.pk, now) for row in free}
        share = math.ceil(self._rows.count() / count_workers()) if free else 0
        for row in free:
            ours = sum(isinstance(claim.work, self._rows.model) for claim in claims.held.copy())
            if (ours < share or now - self._free_since[row.pk] >= COURTESY_SECONDS) and (claim := claims.take(row)):
                claims.held.add(claim)
                yield claim


def watch(claim: Claim) -> None:
    """A watch is never given up, until it is another's or no longer wanted."""
    with claim.kept_alive():
        while not claim.lost:
            try:
                claim.note_progress()
                WATCHERS[type(claim.work)](claim)
            except ClaimLost:
                break
            except Exception as error:
                log.warning("Watching source %d failed: %s", claim.work.pk, error, exc_info=not is_outage(error))
                connection.close()
                time.sleep(RESTART_PAUSE_SECONDS)
    connection.close()


def run() -> None:
    supervisors = [Supervisor(model) for model in WATCHERS]
    while True:
        try:
            for claim in (claim for supervisor in supervisors for claim in supervisor.take_share()):
                threading.Thread(target=watch, args=[claim], daemon=True).start()
        except Error as error:
            log.warning("The cameras could not be listed: %s", error)
            connection.close()
            time.sleep(RESTART_PAUSE_SECONDS)
        time.sleep(LOOK_SECONDS)
