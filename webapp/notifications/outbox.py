"""Storing a message for those whose rules want it, in the transaction of its event: both are stored or neither."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from webapp.core.jobs.queueing import enqueue
from webapp.footage.sources.models import Source
from webapp.notifications import tasks
from webapp.notifications.models import GROUP_TOPICS, Delivery, DeliveryStatus, PictureChoice, Rule, Target

MESSAGE_VERSION = 1


def trial_for(target: Target) -> Delivery:
    """Not stored, and not queued."""
    data = {"sentence": "This is a test. Alerts from Mien will arrive here."}
    return Delivery(target=target, message=compose("test", target, "/", data))


def compose(kind: str, target: Target, path: str, data: dict[str, Any]) -> dict[str, Any]:
    timestamp, link = timezone.localtime().isoformat(), target.link_to(path)
    return {"type": kind, "version": MESSAGE_VERSION, "timestamp": timestamp, "data": {**data, "link": link}}


def rules_for(source: Source, topic: str, moment: datetime, strength: float = 1) -> dict[Target, list[Rule]]:
    rules = Rule.objects.filter(Q(every_source=True) | Q(sources=source), target__enabled=True)
    matching: dict[Target, list[Rule]] = {}
    for rule in rules.filter(min_strength__lte=strength).select_related("target"):
        if topic in rule.kinds and rule.covers(moment):
            matching.setdefault(rule.target, []).append(rule)
    return matching


def post(delivery: Delivery, rules: Sequence[Rule] = (), *, snoozed: bool = False) -> None:
    """Only a message with a topic starts a quiet period, or is held back by one."""
    open_rules = [rule for rule in rules if not (delivery.topic and is_in_quiet_period(delivery, rule))]
    is_held = snoozed or (rules and not open_rules)
    delivery.status = DeliveryStatus.HELD if is_held else DeliveryStatus.WAITING
    pictures = (rule.picture for rule in open_rules or rules)
    delivery.picture = max(pictures, key=PictureChoice.values.index, default=PictureChoice.NONE)
    delivery.save()
    if not is_held:
        enqueue([tasks.job_for(delivery)])


def is_in_quiet_period(delivery: Delivery, rule: Rule) -> bool:
    """Only a message of the same kind starts one, so a note on one person never holds back an alert on a group."""
    if not rule.quiet_seconds:
        return False
    quiet = timedelta(seconds=rule.quiet_seconds)
    alike = delivery.target.deliveries.filter(
        source=delivery.source,
        topic__in=GROUP_TOPICS if delivery.topic in GROUP_TOPICS else [delivery.topic],
        happened_at__gt=delivery.happened_at - quiet,
        happened_at__lt=delivery.happened_at + quiet,
    )
    return alike.exclude(status=DeliveryStatus.HELD).exists()
