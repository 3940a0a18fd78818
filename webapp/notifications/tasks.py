"""Sending the outbox. Each waiting message has a job, which is due when its next try is."""

from datetime import datetime

from django.db import transaction
from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.notifications import sending
from webapp.notifications.models import Delivery, DeliveryStatus

SUBJECT = "delivery:"
AT_ONCE = 4  # for each target, so a slow one holds up only itself
LONG_OUTAGE = 10  # tries; after these, one message probes for all, so that a backlog costs no more than one


def try_later(cause: Exception, delivery: int) -> None:
    schedule(Delivery.objects.filter(pk=delivery), timezone.now() + sending.pause_after(LONG_OUTAGE))


@task("notifications.send", Lane.SEND, try_later, at_once=AT_ONCE)
def send(claim: Claim, delivery: int) -> None:
    row = Delivery.objects.filter(pk=delivery, status=DeliveryStatus.WAITING)
    if not (message := row.filter(target__enabled=True).select_related("target").first()):
        return
    sending.attempt(message)
    others = message.target.deliveries.exclude(pk=delivery)
    with claim.finishing():
        row.update(status=message.status, tries=message.tries, attempts=message.attempts)
        schedule(row, message.due_at)
        if message.status == DeliveryStatus.DELIVERED and message.tries > 1:
            schedule(others)
        elif message.status == DeliveryStatus.WAITING and message.tries > LONG_OUTAGE:
            schedule(others.filter(tries__gte=LONG_OUTAGE), message.due_at)


def job_for(delivery: Delivery, due_at: datetime | None = None) -> Job:
    """New messages go before repeats."""
    place = {"rank": delivery.tries, "group": str(delivery.target_id), "due_at": due_at}
    return send.job(delivery=delivery.pk).placed(f"{SUBJECT}{delivery.pk}", **place)  # type: ignore[arg-type]


@transaction.atomic
def schedule(deliveries: QuerySet[Delivery], due_at: datetime | None = None) -> None:
    """Set the next try of those that wait, by default to now. One that is being sent is left to its worker."""
    waiting = deliveries.filter(status=DeliveryStatus.WAITING)
    waiting.update(due_at=due_at or timezone.now())
    waiting = waiting.annotate(subject=Concat(Value(SUBJECT), Cast("pk", CharField())))
    Job.objects.filter(subject__in=waiting.values("subject"), claim=None).delete()
    idle = waiting.exclude(subject__in=Job.objects.filter(task=send.name).values("subject"))
    enqueue(job_for(delivery, due_at) for delivery in idle.only("tries", "target").order_by("pk"))
