"""Doing by hand what the workers would."""

from webapp.core.jobs import claims, running
from webapp.core.jobs.models import QUEUES, Lane


def claim_next(lane):
    job = running.available(lane).first()
    return job and running.take(job)


def run_jobs():
    """All but the sending of messages."""
    while claim := next(filter(None, (claim_next(lane) for lane in QUEUES if lane != Lane.SEND)), None):
        running.run(claim)


def send_all():
    """One try for each message that is due."""
    for subject in list(running.available(Lane.SEND).order_by("pk").values_list("subject", flat=True)):
        if job := running.available(Lane.SEND).filter(subject=subject).first():
            running.run(running.take(job))


def claim_watch(model):
    return claims.take(model.objects.get())
