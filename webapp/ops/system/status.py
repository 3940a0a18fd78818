"""The state of the whole installation, for the system page and for Prometheus."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count, Min, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from webapp import __version__
from webapp.analysis.models import Flag
from webapp.cameras.models import Camera, CameraState, WatchedFolder
from webapp.core.jobs import claims, queueing
from webapp.core.jobs.models import Job, Lane
from webapp.core.machines.models import Machine
from webapp.footage.recordings.models import Recording, Status
from webapp.notifications.models import Delivery, DeliveryStatus, Target
from webapp.ops.system.readiness import services

STUCK_AFTER = timedelta(minutes=1)


def gather() -> dict[str, Any]:
    machines = describe_machines()
    lanes = describe_lanes(machines)
    cameras = list(Camera.objects.select_related("source").defer("url").order_by("source__name"))
    by_status = dict(Recording.objects.values_list("analysis__status").annotate(Count("pk")).order_by())
    answers = services()
    return {
        "version": __version__,
        "database": connection.display_name,
        "services": answers,
        "problems": problems(answers, machines, lanes) + camera_problems(cameras) + target_problems(),
        "machines": machines,
        "lanes": lanes,
        "cameras": cameras,
        "recordings": {status: by_status.get(status, 0) for status in Status.values},
        "footage_bytes": Recording.objects.aggregate(size=Sum("size", default=0))["size"],
        "open_alerts": Flag.objects.open_alerts().count(),
        "deliveries": dict(Delivery.objects.values_list("status").annotate(Count("pk")).order_by()),
    }


def describe_machines() -> list[Machine]:
    held = Counter(worker for rows in claims.claimed() for worker in rows.values_list("worker", flat=True))
    machines = list(Machine.objects.order_by("name"))
    for machine in machines:
        for process in machine.processes:
            process.update(jobs=held[process["name"]], up=process["up"] and not machine.silent)
    return machines


def describe_lanes(machines: list[Machine]) -> list[dict[str, Any]]:
    workers = Counter(process["role"] for machine in machines for process in machine.processes if process["up"])
    return [{"lane": lane, "workers": workers[lane], **work_of(lane)} for lane in Lane.values]


def work_of(lane: str) -> dict[str, float]:
    if lane == Lane.LIVE:
        held = [claim for model in (Camera, WatchedFolder) for claim in model.objects.values_list("claim", flat=True)]
        return {"waiting": held.count(None), "running": len(held) - held.count(None), "longest_wait": 0}
    now = timezone.now()
    due = queueing.due(lane).aggregate(waiting=Count("pk"), oldest=Min(Coalesce("due_at", "created_at"), default=now))
    running = Job.objects.filter(lane=lane).exclude(claim=None).count()
    return {"waiting": due["waiting"], "running": running, "longest_wait": (now - due["oldest"]).total_seconds()}


def problems(answers: dict[str, bool], machines: list[Machine], lanes: list[dict[str, Any]]) -> list[str]:
    found = [f"The {name} server does not answer." for name, answered in answers.items() if not answered]
    for machine in machines:
        if machine.silent:
            found.append(f"{machine} has stopped reporting.")
            continue
        for process in machine.processes:
            if process.get("dying") or not process["up"]:
                trouble = "keeps ending; the log says why" if process.get("dying") else "does not answer"
                found.append(f"The {process['role']} process of {machine} {trouble}.")
        if machine.disk_free < settings.RESERVED_DISK_BYTES:
            found.append(f"The disk of {machine} is full, so it takes no more footage.")
    idle = [lane["lane"] for lane in lanes if lane["waiting"] and not lane["workers"]]
    return found + [f"Jobs wait in the {lane} lane, which has no worker." for lane in idle]


def camera_problems(cameras: list[Camera]) -> list[str]:
    troubled = Counter(c.state for c in cameras if c.state not in (CameraState.LIVE, CameraState.CONNECTING))
    return [f"{n:,} {'camera is' if n == 1 else 'cameras are'} {state}." for state, n in troubled.items()]


def target_problems() -> list[str]:
    stuck = Delivery.objects.filter(status=DeliveryStatus.WAITING, created_at__lt=timezone.now() - STUCK_AFTER)
    return [
        f"Alerts are not getting through to “{target}”{'' if target.enabled else ', which is turned off'}."
        for target in Target.objects.filter(pk__in=stuck.values("target")).order_by("pk")
    ]
