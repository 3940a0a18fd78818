"""Doing by hand what the workers would."""

from webapp.core.jobs import claims, running
from webapp.core.jobs.models import QUEUES, Job, Lane


def claim_next(lane):
    job = running.available(lane).first()
    return job and running.take(job)


def run_jobs():
    """All but the sending of messages."""
    while claim := next(filter(None, (claim_next(lane) for lane in QUEUES if lane != Lane.SEND)), None):
        running.run(claim)


def send_all():
    """One try for each message that is due."""
    for job in list(running.available(Lane.SEND).order_by("pk")):
        if Job.objects.filter(pk=job.pk).exists():
            running.run(running.take(job))


def claim_watch(model):
    return claims.take(model.objects.get())
