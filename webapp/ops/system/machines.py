"""Each launcher keeps a row about its machine, so that any web server can show them all."""

import os
import shutil
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from webapp.core.jobs.claims import worker_name
from webapp.core.machines.models import Machine

FORGOTTEN_AFTER = timedelta(hours=1)


def report(processes: list[dict[str, Any]]) -> None:
    disk = shutil.disk_usage(settings.DATA_DIR)
    facts = {
        "processes": processes,
        "cores": os.cpu_count() or 1,
        "load": os.getloadavg()[0],
        "disk_free": disk.free,
        "disk_total": disk.total,
        "seen_at": timezone.now(),
    }
    Machine.objects.update_or_create(facts, name=worker_name(os.getpid()))


def leave() -> None:
    Machine.objects.filter(name=worker_name(os.getpid())).delete()


def forget_silent() -> None:
    Machine.objects.filter(seen_at__lt=timezone.now() - FORGOTTEN_AFTER).delete()
