"""Sending the outbox. A message whose turn it is has a job, which is due when its next try is."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.notifications import sending
from webapp.notifications.models import Delivery, DeliveryStatus, Target
from webapp.notifications.mqtt import presence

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
    earlier = message.waiting_with().filter(pk__lt=delivery)
    only = reached_by_all(earlier)
    if only is not None and only <= set(message.reached):
        with claim.finishing():  # the message before it gives it a new job, unless that has just been through
            if reached_by_all(earlier.select_for_update()) != only:
                schedule(row)
        return
    sending.attempt(message, only)
    others = message.target.deliveries.exclude(pk=delivery)
    with claim.finishing():
        row.update(status=message.status, tries=message.tries, attempts=message.attempts, reached=message.reached)
        schedule(row, message.due_at)
        if message.status != DeliveryStatus.WAITING or message.reached:
            schedule(others.filter(pk__in=message.waiting_with().filter(pk__gt=delivery).values("pk")[:1]))
        if message.status == DeliveryStatus.DELIVERED and message.tries > 1:
            schedule(others)
        elif message.status == DeliveryStatus.WAITING and message.tries > LONG_OUTAGE:
            schedule(others.filter(tries__gte=LONG_OUTAGE), message.due_at)


def reached_by_all(deliveries: QuerySet[Delivery]) -> set[str] | None:
    """A recipient who is refused holds up no other. None if there are no messages."""
    reached = [set(recipients) for recipients in deliveries.values_list("reached", flat=True)]
    return set.intersection(*reached) if reached else None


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


def connect_again(cause: Exception, target: int) -> None:
    keep_connected(target, timezone.now() + timedelta(seconds=presence.RECONNECT_SECONDS))


@task("notifications.stay_connected", Lane.SEND, connect_again)
def stay_connected(claim: Claim, target: int) -> None:
    presence.Presence(claim, target).keep()
    with claim.finishing():
        keep_connected(target)  # it may have been turned on again just now


def keep_connected(target: int, due_at: datetime | None = None) -> None:
    """In a transaction. Gives an MQTT target that is on its one job."""
    subject, locked = f"broker:{target}", Target.objects.select_for_update(no_key=True).filter(pk=target)
    if locked.exists() and presence.wanted().filter(pk=target) and not Job.objects.filter(subject=subject):
        enqueue([stay_connected.job(target=target).placed(subject, due_at=due_at)])
