"""A socket's place in the stored events."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Min
from django.utils import timezone

from webapp.accounts.access import visible
from webapp.accounts.models import Rights
from webapp.core.events.models import RECORDING_STREAM, SOURCE_STREAM, Event, Stream
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.review.updates.messages import fill_in, source_in

EVENTS_AT_ONCE = 200
KEPT_FOR = timedelta(days=1)
LONGEST_COMMIT = timedelta(seconds=30)  # an event is dated before it can be seen, and by another machine's clock

Message = dict[str, Any]


def milliseconds_now() -> int:
    return int(timezone.now().timestamp() * 1000)


def last_numbers() -> dict[str, int]:
    """Of every source's stream."""
    return dict(Stream.objects.filter(name__startswith=SOURCE_STREAM).values_list("name", "last"))


def events_after(stream: str, seq: int) -> list[Event]:
    return list(Event.objects.filter(stream=stream, seq__gt=seq).order_by("seq")[:EVENTS_AT_ONCE])


def messages_for(events: list[Event]) -> Iterator[Message]:
    """A message holds its subject's present state, so of several events on one subject the last is enough."""
    last = {str(event.content): event for event in events}
    for event in events:
        needed = event is last[str(event.content)] or event.content["type"] == "reset"
        if needed and (message := fill_in(event)):
            yield {**message, "seq": event.seq}


class RecordingFeed:
    def __init__(self, recording: int, after: int | None) -> None:
        self.recording, self.stream = recording, f"{RECORDING_STREAM}{recording}"
        self.seq = self.latest() if after is None else after
        self.behind = False

    def latest(self) -> int:
        return Stream.objects.filter(name=self.stream).values_list("last", flat=True).first() or 0

    def is_open_to(self, actor: Rights) -> bool:
        return visible(actor, Recording.objects.filter(pk=self.recording)).exists()

    def read(self, actor: Rights) -> list[Message]:
        latest = self.latest()
        events = events_after(self.stream, self.seq)
        self.behind = len(events) == EVENTS_AT_ONCE
        if not events and latest == self.seq:
            return []
        if not events or events[0].seq != self.seq + 1:
            self.seq = latest
            return [{"type": "reset", "seq": latest}]
        self.seq = events[-1].seq
        return list(messages_for(events))


class WorkspaceFeed:
    """
    It follows many streams, and a counter that they all shared would make every writer wait for the others. So its
    `seq` is a time, in milliseconds, up to which all has been sent.
    """

    stream = SOURCE_STREAM

    def __init__(self, after: int | None = None) -> None:
        self.seq, self.places = milliseconds_now(), last_numbers()
        self.behind = self.missed_too_much = False
        if after is not None:
            self.go_back_to(after)

    def go_back_to(self, seq: int) -> None:
        ago = timedelta(milliseconds=max(self.seq - seq, 0)) + LONGEST_COMMIT
        self.missed_too_much = ago > KEPT_FOR
        if not self.missed_too_much:
            missed = Event.objects.filter(stream__name__startswith=SOURCE_STREAM, created_at__gte=timezone.now() - ago)
            self.places |= dict(missed.values_list("stream").annotate(before=Min("seq") - 1))
            self.seq = min(seq, self.seq)

    def is_open_to(self, actor: Rights) -> bool:
        return True

    def read(self, actor: Rights) -> list[Message]:
        allowed = set(visible(actor, Source.objects.all()).values_list("pk", flat=True))
        messages: list[Message] = [{"type": "reset", "seq": self.seq}] if self.missed_too_much else []
        began, self.behind, self.missed_too_much = milliseconds_now(), False, False
        for stream, last in last_numbers().items():
            if last == self.places.get(stream, 0):
                continue
            # A deleted source is in nobody's rights, and those who had all sources should still hear of it.
            if actor.every_source or int(stream.removeprefix(SOURCE_STREAM)) in allowed:
                events = events_after(stream, self.places.get(stream, 0))
                messages += [{**message, "seq": self.seq} for message in messages_for(events)]
                self.behind |= len(events) == EVENTS_AT_ONCE
                last = events[-1].seq if events else last
            self.places[stream] = last
        if not self.behind:
            self.seq = max(began, self.seq)
        return [message for message in messages if source_in(message) in (None, *allowed)]


def prune() -> None:
    Event.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
