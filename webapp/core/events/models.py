from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models import F
from django.utils import timezone

from webapp.core.events.waking import wake

RECORDING_STREAM = "recording:"
SOURCE_STREAM = "source:"


class Stream(models.Model):
    """
    Counts the events of one recording or source. Its row stays locked until the event is committed, so events
    become visible in the order of their numbers, which a shared auto-increment id does not promise.
    """

    name = models.CharField(max_length=64, primary_key=True)
    last = models.IntegerField(default=0)


class Event(models.Model):
    """A note that something changed. It holds ids, never results; a socket looks those up when it sends it."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="events")
    seq = models.IntegerField()
    content = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "seq"], name="one_event_a_number")]


def group_of(stream: str) -> str:
    """The channel layer's group for a stream's readers. Those of one source's follow all."""
    return "sources" if stream.startswith(SOURCE_STREAM) else stream.replace(":", ".")


@transaction.atomic(savepoint=False)
def publish(name: str, *contents: dict[str, Any]) -> None:
    if not contents:
        return
    stream = Stream.objects.filter(name=name)
    if not stream.update(last=F("last") + len(contents)):
        Stream.objects.bulk_create([Stream(name=name)], ignore_conflicts=True)
        stream.update(last=F("last") + len(contents))
    first = stream.get().last - len(contents) + 1
    Event.objects.bulk_create(Event(stream_id=name, seq=seq, content=c) for seq, c in enumerate(contents, first))
    transaction.on_commit(partial(wake, group_of(name)))
