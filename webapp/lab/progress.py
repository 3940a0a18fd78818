"""Telling open pages how far a task has come, and ending it."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db import transaction

from webapp.core.events.models import SOURCE_STREAM, publish
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.models import Job
from webapp.footage.privacy.models import erase
from webapp.footage.recordings.models import Status
from webapp.lab.models import Task

EVERY_SOURCE = 0  # no source has this id, so only those with rights to all of them hear its stream
REPORT_SECONDS = 0.5


def subject_of(task: Task) -> str:
    return f"lab:{task.pk}"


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

    def through[T](self, items: Sequence[T], doing: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(doing, done / len(items))
            yield item

    def finish(self, message: str, **results: Any) -> None:
        with self.claim.finishing():
            end(self.task, Status.DONE, message, progress=1, **results)


def carry_out(claim: Claim, task: int, work: Callable[..., None]) -> None:
    running = Running(claim, Task.objects.get(pk=task))
    running.report("Starting", 0)
    work(running, **running.task.arguments)
