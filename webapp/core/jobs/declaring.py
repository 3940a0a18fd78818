"""Declaring a Celery task whose calls are jobs."""

import logging
from collections.abc import Callable
from typing import Any, Concatenate

from celery import Task
from django.db import Error, connection

from webapp.core.jobs import running
from webapp.core.jobs.celery import app
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.models import Job

log = logging.getLogger(__name__)


class JobTask[**P](Task):
    def job(self, *arguments: P.args, **keywords: P.kwargs) -> Job:
        """A call, with keyword arguments, to be placed and enqueued."""
        return Job(task=self.name, lane=self.lane, arguments=keywords)

    def __call__(self, job: int) -> None:
        try:
            running.run_in_turn(job)
        except Error as error:
            log.warning("A job could not be taken, and the sweeper will ask again: %s", error)
        finally:
            connection.close()


def log_failure(cause: Exception, **arguments: Any) -> None:
    log.error("Work on %s was given up, and is tried again within the hour: %s", arguments or "the library", cause)


def task[**P](
    name: str, lane: str, give_up: Callable[..., None] = log_failure, at_once: int | None = None
) -> Callable[[Callable[Concatenate[Claim, P], None]], JobTask[P]]:
    """
    name: waiting jobs are stored under it, so changing it takes a data migration
    give_up: gets the cause and the job's arguments, after bad input or the last attempt
    at_once: the most jobs of one group that a worker runs together
    """
    options = {"lane": str(lane), "give_up": staticmethod(give_up), "at_once": at_once}
    return app.task(name=name, base=JobTask, shared=False, lazy=False, **options)
