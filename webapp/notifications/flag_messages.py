"""Messages on a flag: it is raised, grows, ends and is judged."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet

from webapp.analysis.models import Flag, FlagKind
from webapp.core.api.fields import LONGEST_SECONDS
from webapp.footage.recordings.models import UNFINISHED, Analysis, Recording, Status
from webapp.notifications import outbox
from webapp.notifications.models import (
    Delivery,
    DeliveryStatus,
    FlagEvent,
    OldFootage,
    OngoingFlag,
    Snooze,
    Target,
    Topic,
)
from webapp.review.serializers import FlagSerializer, with_reviews

# Each measure only rises, so that an alert gives few updates however long it lasts or wavers.
MORE_PEOPLE = 1.2  # times as many
STRONGER_BY = 0.2


def flags_stored(recording: Recording, flags: Sequence[Flag], **_: Any) -> None:
    """
    `flags` are new, or stronger than they were, and so may only now reach a rule's strength. Those that new settings
    find in the stored readings of a finished analysis are not news.
    """
    for ongoing in OngoingFlag.objects.filter(flag__recording=recording).select_related("flag"):
        if has_grown(ongoing.flag, ongoing):
            remember(ongoing.flag, ongoing).save()
            tell(present_flags().get(pk=ongoing.pk), FlagEvent.UPDATED)
    if flags and recording.current.status in UNFINISHED and Target.objects.filter(enabled=True).exists():
        news = present_flags().filter(pk__in=[flag.pk for flag in flags])
        if old := OldFootage.objects.filter(recording=recording).first():
            news = news.filter(raised_at__gt=old.until)
        for flag in news:
            OngoingFlag.objects.bulk_create([remember(flag)], ignore_conflicts=True)
            tell(flag, FlagEvent.RAISED)
    flags_ended(recording)


def flags_ended(recording: Recording, **_: Any) -> None:
    ended = OngoingFlag.objects.filter(flag__recording=recording, flag__ongoing=False)
    if flags := list(present_flags().filter(pk__in=ended.values("flag"))):
        ended.delete()
    for flag in flags:
        tell(flag, FlagEvent.ENDED)


def flag_judged(flag: Flag, **_: Any) -> None:
    tell(present_flags().get(pk=flag.pk), FlagEvent.JUDGED)


def remember_as_old(analysis: Analysis, **_: Any) -> None:
    """For an analysis that is being replaced by another."""
    until = LONGEST_SECONDS if analysis.status == Status.DONE else analysis.analysed_until
    if until:
        OldFootage.objects.get_or_create(recording=analysis.recording, defaults={"until": until})
        OldFootage.objects.filter(recording=analysis.recording, until__lt=until).update(until=until)


def expect_more(recording: Recording, **_: Any) -> None:
    """What a file has grown by is news."""
    OldFootage.objects.filter(recording=recording, until__gt=recording.duration).update(until=recording.duration)


def present_flags() -> QuerySet[Flag]:
    """A recording may have been moved or renamed since its worker opened it."""
    return with_reviews(Flag.objects.select_related("recording__source")).order_by("raised_at", "-strength")


def remember(flag: Flag, told: OngoingFlag | None = None) -> OngoingFlag:
    told = told or OngoingFlag(people=0, strength=0, expressions=[])
    return OngoingFlag(
        flag=flag,
        people=max(len(flag.tracks), told.people),
        strength=max(flag.strength, told.strength),
        expressions=sorted({*told.expressions, flag.expression}),
    )


def has_grown(flag: Flag, told: OngoingFlag) -> bool:
    return (
        len(flag.tracks) >= told.people * MORE_PEOPLE
        or flag.strength >= told.strength + STRONGER_BY
        or flag.expression not in told.expressions
    )


def is_in_turn(event: str, sent: set[str], wanted: set[str]) -> bool:
    """Whether a target that was sent those events of a flag, and whose rules want those, can be sent this one."""
    if event == FlagEvent.RAISED:
        return not sent
    has_begun = FlagEvent.RAISED in sent or FlagEvent.RAISED not in wanted
    return event == FlagEvent.JUDGED or (has_begun and FlagEvent.ENDED not in sent)


def tell(flag: Flag, event: str) -> None:
    recording = flag.recording
    if recording.sample:
        return
    alone = flag.kind == FlagKind.HIGH_INTENSITY and not flag.alert
    topic = Topic.HIGH_INTENSITY_ALONE if alone else flag.kind
    clock = recording.clock_at(flag.raised_at)
    # Quiet periods run in the footage's time, so that an hour that is analysed in minutes is not all held back.
    happened_at = clock or recording.created_at + timedelta(seconds=flag.raised_at)
    about = {"source": recording.source, "recording": recording, "flag": flag, "happened_at": happened_at}
    path = f"/recordings/{recording.pk}?t={max(flag.start, 0):.1f}&flag={flag.pk}"
    for target, rules in outbox.rules_for(recording.source, topic, clock or flag.created_at, flag.strength).items():
        if not (asking := [rule for rule in rules if event in rule.events]):
            continue
        earlier = dict(Delivery.objects.filter(flag=flag, target=target).values_list("message__type", "status"))
        sent, wanted = {kind.removeprefix("flag.") for kind in earlier}, {e for rule in rules for e in rule.events}
        if DeliveryStatus.HELD in earlier.values() or not is_in_turn(event, sent, wanted):
            continue
        snoozed = Snooze.objects.in_force().filter(source=recording.source).exists()
        is_first = not earlier and event != FlagEvent.JUDGED
        if is_first or not (snoozed and event == FlagEvent.UPDATED):
            message = outbox.compose(f"flag.{event}", target, path, FlagSerializer(flag).data)
            delivery = Delivery(target=target, message=message, ordering_key=f"flag:{flag.pk}", **about)
            delivery.topic = topic if is_first else ""
            outbox.post(delivery, asking, snoozed=snoozed and is_first)
