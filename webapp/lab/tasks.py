"""Giving the lab's heavy work to workers, and telling open pages how far it has come."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import transaction
from django.utils.module_loading import import_string

from webapp.core.events.models import SOURCE_STREAM, publish
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task as celery_task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.footage.privacy.models import erase
from webapp.footage.recordings.models import UNFINISHED, Status
from webapp.lab.models import Task, Work

T = TypeVar("T")

# By name, so that only a worker that is given one loads scikit-learn.
HANDLERS: dict[str, str] = {
    Work.IMPORT: "webapp.lab.importing.run",
    Work.COLLECTION: "webapp.lab.collecting.run",
    Work.MAP: "webapp.lab.maps.run",
    Work.COMPARISON: "webapp.lab.comparing.run",
    Work.TRIAL: "webapp.lab.trying.run",
}
EVERY_SOURCE = 0  # no source has this id, so only those with rights to all of them hear its stream
REPORT_SECONDS = 0.5
KEPT = 10  # ended tasks of each kind and source


def subject_of(task: Task) -> str:
    return f"lab:{task.pk}"


@transaction.atomic
def start(task: Task) -> Task:
    alike = Task.objects.filter(work=task.work, source=task.source_id).exclude(status__in=UNFINISHED)
    Task.objects.filter(pk__in=list(alike.order_by("-pk").values_list("pk", flat=True)[KEPT:])).only("pk").delete()
    task.save()
    lane = Lane.QUICK if task.work == Work.MAP else Lane.LONG
    enqueue([run.job(task=task.pk).placed(subject_of(task), lane=lane)])
    update(task, message="Waiting for a worker")
    return task


def update(task: Task, **changes: Any) -> None:
    Task.objects.filter(pk=task.pk).update(**changes)
    vars(task).update(changes)
    news = {"type": "lab", "task": task.pk, "status": task.status, "progress": task.progress}
    publish(f"{SOURCE_STREAM}{task.source_id or EVERY_SOURCE}", news)


def end(task: Task, status: str, message: str, **results: Any) -> None:
    update(task, status=status, message=message, **results)
    if folder := task.arguments.get("folder"):  # holds what it was given to read
        erase(folder)


@transaction.atomic
def stop(task: Task, sentence: str) -> None:
    """End a task, running or not, and drop its results."""
    Job.objects.filter(subject=subject_of(task)).delete()
    end(task, Status.CANCELLED, sentence, result=None, arrays=None)


def fail(cause: Exception, task: int) -> None:
    end(Task.objects.get(pk=task), Status.FAILED, str(cause))


class Running:
    """A task in a worker's hands."""

    def __init__(self, claim: Claim, task: Task) -> None:
        self.claim, self.task = claim, task
        self.reported_at = 0.0

    def report(self, doing: str, progress: float) -> None:
        self.claim.note_progress()
        if doing != self.task.message or time.monotonic() - self.reported_at > REPORT_SECONDS:
            with self.claim.writing():
                update(self.task, status=Status.RUNNING, message=doing, progress=round(progress, 3))
            self.reported_at = time.monotonic()

    def through(self, items: Sequence[T], doing: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(doing, done / len(items))
            yield item

    def finish(self, message: str, **results: Any) -> None:
        with self.claim.finishing():
            end(self.task, Status.DONE, message, progress=1, **results)


@celery_task("lab.run", Lane.LONG, fail)
def run(claim: Claim, task: int) -> None:
    running = Running(claim, Task.objects.get(pk=task))
    running.report("Starting", 0)
    import_string(HANDLERS[running.task.work])(running, **running.task.arguments)
