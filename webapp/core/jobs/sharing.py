"""Spreads cameras evenly over the workers. A process can use little more than one core, and a camera never ends."""

import time
from collections import Counter
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from webapp.core.jobs.models import Job, Lane
from webapp.core.machines.models import Machine

CAMERA_HANDLER = "webapp.cameras.cameras.watch"
HEARD_LATELY = timedelta(seconds=15)
COURTESY_SECONDS = 3.0  # after which a camera that no idler worker has taken is taken anyway

_first_left: dict[tuple[int, int], float] = {}


def for_worker(waiting: QuerySet[Job], worker: str) -> QuerySet[Job]:
    """The waiting jobs, less the cameras that should be left to a worker that has fewer."""
    cameras = waiting.filter(handler=CAMERA_HANDLER).values_list("pk", "attempts")
    since = {camera: _first_left.get(camera, time.monotonic()) for camera in cameras}
    _first_left.clear()
    _first_left.update(since)
    if not since or has_fewest(worker):
        return waiting
    return waiting.exclude(pk__in=[pk for (pk, _), t in since.items() if time.monotonic() - t < COURTESY_SECONDS])


def has_fewest(worker: str) -> bool:
    held = Counter(Job.objects.filter(handler=CAMERA_HANDLER).exclude(claim=None).values_list("worker", flat=True))
    machines = Machine.objects.filter(seen_at__gt=timezone.now() - HEARD_LATELY)
    others = [p["name"] for machine in machines for p in machine.processes if p["role"] == Lane.LIVE and p["up"]]
    return all(held[worker] <= held[other] for other in others)
