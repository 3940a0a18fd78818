from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.footage import retention
from webapp.footage.privacy.models import Erasure, Policy

SUBJECT = "retention"


@task("footage.enforce_retention", Lane.COPY)
def enforce_retention(claim: Claim) -> None:
    for source, days in Policy.objects.exclude(retention_days=None).values_list("source", "retention_days"):
        for recording in claim.through(retention.due(source, days).order_by("pk")):
            retention.delete_if_due(recording)
    for erasure in claim.through(Erasure.objects.all()):
        erasure.carry_out()


def schedule_retention() -> None:
    """A backlog can take long to delete, so a worker does it. One that is under way may not know of a new period."""
    has_work = Policy.objects.exclude(retention_days=None).exists() or Erasure.objects.exists()
    if has_work and not Job.objects.filter(subject=SUBJECT, claim=None).exists():
        enqueue([enforce_retention.job().placed(SUBJECT, rank=-1)])
