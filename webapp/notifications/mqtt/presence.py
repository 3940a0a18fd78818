"""
The lasting connection to a broker, which carries the last will and keeps the retained topics true. It is a job that
ends only with its target, so exactly one `send` worker holds it, and another takes over from one that dies.
"""

import json
import time

from django.db.models import QuerySet

from webapp.core.jobs.claims import Claim
from webapp.footage.sources.models import Source
from webapp.notifications.guard import Undeliverable
from webapp.notifications.models import Delivery, DeliveryStatus, OngoingFlag, Snooze, Target, TargetKind
from webapp.notifications.mqtt import home_assistant
from webapp.notifications.mqtt.broker import OFFLINE, ONLINE, Broker, connected

LOOK_SECONDS = 1
RECONNECT_SECONDS = 5


def wanted() -> QuerySet[Target]:
    return Target.objects.filter(kind=TargetKind.MQTT, enabled=True)


def retained_for(target: Target, broker: Broker) -> dict[str, str]:
    """The payloads of the sources that its rules name, by topic."""
    sources = Source.objects.select_related("camera")
    if not target.rules.filter(every_source=True).exists():
        sources = sources.filter(pk__in=target.rules.values("sources"))
    told = Delivery.objects.filter(flag__in=OngoingFlag.objects.values("flag")).exclude(status=DeliveryStatus.HELD)
    alerting = set(told.values_list("target", "source"))
    snoozed = set(Snooze.objects.in_force().values_list("source", flat=True))
    payloads = {}
    for source in sources:
        state = {
            "name": source.name,
            "external_id": source.external_id,
            "camera": source.camera.state if hasattr(source, "camera") else None,
            "alert": (target.pk, source.pk) in alerting,
            "snoozed": source.pk in snoozed,
        }
        payloads[broker.state_topic(source.pk)] = json.dumps(state)
        if broker.discovery:
            payloads |= home_assistant.discovery(broker, source, target.link_to(f"/sources/{source.pk}"))
    return payloads


class Presence:
    def __init__(self, claim: Claim, target: int) -> None:
        self._claim, self._row = claim, Target.objects.filter(pk=target)
        self._topics: dict[Broker, set[str]] = {}  # what each broker retains, also from earlier connections

    def keep(self) -> None:
        """Returns once the target is off, deleted or of another kind."""
        while target := self._look():
            try:
                self._stay(target)
            except Undeliverable as failure:
                self._report(target, str(failure))
                time.sleep(RECONNECT_SECONDS)

    def _look(self) -> Target | None:
        self._claim.note_progress()
        return (self._row & wanted()).first()

    def _report(self, target: Target, error: str) -> None:
        row = self._row.filter(url=target.url).exclude(connection_error=error)
        if row.exists():  # asking takes no write lock
            row.update(connection_error=error)

    def _stay(self, first: Target) -> None:
        broker, published = Broker.at(first.url), dict[str, str]()
        topics = self._topics.setdefault(broker, set())
        with connected(broker, f"mien{first.pk}t{first.created_at:%s%f}"[:23]) as connection:
            while (target := self._look()) and target.url == first.url:
                present = retained_for(target, broker) | {broker.status_topic: ONLINE}
                changed = {topic: text for topic, text in present.items() if published.get(topic) != text}
                # An empty payload removes what a topic retains.
                connection.publish(dict.fromkeys(topics - present.keys(), "") | changed, retain=True)
                published, topics = present, set(present)
                self._topics[broker] = topics
                self._report(target, "")
                connection.idle(LOOK_SECONDS)
            is_only_off = self._row.filter(url=first.url).exists()
            removed = {} if is_only_off else dict.fromkeys(topics, "")
            connection.publish(removed | {broker.status_topic: OFFLINE}, retain=True)
