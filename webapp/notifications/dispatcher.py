"""
Empties the outbox, from a thread of each web process. A delivery is taken under a short lease, which is renewed
while it is under way, so that it is tried again soon after a crash.
"""

import logging
import threading
import time
from collections import Counter
from datetime import timedelta

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from webapp.notifications import sending
from webapp.notifications.models import Delivery, DeliveryStatus

POLL_SECONDS = 0.1
LEASE = timedelta(seconds=10)
AT_ONCE = 4  # for each target, so a slow one holds up only itself
LONG_OUTAGE = 10  # tries; after these, one message probes for all, so that a backlog costs no more than one

log = logging.getLogger(__name__)


def waiting() -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=DeliveryStatus.WAITING)


def due() -> QuerySet[Delivery]:
    now = timezone.now()
    return waiting().filter(Q(leased_until=None) | Q(leased_until__lt=now), due_at__lte=now)


def hurry(deliveries: QuerySet[Delivery]) -> None:
    """End their back-off, when there is reason to think that the next try will work."""
    deliveries.filter(status=DeliveryStatus.WAITING, due_at__gt=timezone.now()).update(due_at=timezone.now())


def take_next(busy_targets: list[int]) -> Delivery | None:
    """New messages go before repeats."""
    free = due().filter(target__enabled=True).exclude(target__in=busy_targets).order_by("tries", "pk")
    while delivery := free.select_related("target").first():
        if due().filter(pk=delivery.pk, tries=delivery.tries).update(leased_until=timezone.now() + LEASE):
            return delivery
    return None


def deliver(delivery: Delivery) -> None:
    sending.attempt(delivery)
    outcome = {name: getattr(delivery, name) for name in ("status", "tries", "attempts", "due_at")}
    waiting().filter(pk=delivery.pk).update(**outcome, leased_until=None)
    if delivery.status == DeliveryStatus.DELIVERED and delivery.tries > 1:
        hurry(delivery.target.deliveries.all())
    elif delivery.status == DeliveryStatus.WAITING and delivery.tries > LONG_OUTAGE:
        waiting().filter(target=delivery.target, tries__gte=LONG_OUTAGE).update(due_at=delivery.due_at)


def deliver_in_thread(delivery: Delivery) -> None:
    try:
        deliver(delivery)
    finally:
        connection.close()


class Dispatcher:
    def __init__(self) -> None:
        self.under_way: dict[threading.Thread, Delivery] = {}
        self.renewed_at = timezone.now()

    def busy_targets(self) -> list[int]:
        counts = Counter(delivery.target_id for delivery in self.under_way.values())
        return [target for target, count in counts.items() if count >= AT_ONCE]

    def renew_leases(self) -> None:
        now = timezone.now()
        if now - self.renewed_at > LEASE / 4:
            ours = [delivery.pk for delivery in self.under_way.values()]
            Delivery.objects.filter(pk__in=ours, leased_until__isnull=False).update(leased_until=now + LEASE)
            self.renewed_at = now

    def step(self) -> None:
        self.under_way = {thread: delivery for thread, delivery in self.under_way.items() if thread.is_alive()}
        if self.under_way:
            self.renew_leases()
        while due().exists() and (delivery := take_next(self.busy_targets())):
            thread = threading.Thread(target=deliver_in_thread, args=[delivery], daemon=True)
            thread.start()
            self.under_way[thread] = delivery


def run() -> None:
    dispatcher = Dispatcher()
    while True:
        try:
            dispatcher.step()
        except Exception as error:
            log.warning("The outbox could not be read: %s", error)
            connection.close()
            time.sleep(1)
        time.sleep(POLL_SECONDS)


def start() -> None:
    threading.Thread(target=run, name="dispatcher", daemon=True).start()
