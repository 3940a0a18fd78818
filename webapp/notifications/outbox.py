"""Deciding who is told. These run in the transaction that stores the event, so that both are stored or neither."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from webapp.analysis.models import Flag, FlagKind
from webapp.core.api.fields import LONGEST_SECONDS
from webapp.core.events.models import SOURCE_STREAM, publish
from webapp.core.jobs.queueing import enqueue
from webapp.footage.recordings.models import UNFINISHED, Analysis, Recording, Status
from webapp.footage.sources.models import Source
from webapp.notifications import tasks
from webapp.notifications.models import (
    GROUP_TOPICS,
    Delivery,
    DeliveryStatus,
    OldFootage,
    PictureChoice,
    Rule,
    Target,
    Topic,
)
from webapp.review.serializers import FlagSerializer, described_flags

MESSAGE_VERSION = 1


def flags_raised(recording: Recording, flags: Sequence[Flag], **_: Any) -> None:
    """
    For flags that are new, or stronger than they were, and so may only now reach a rule's strength. Those that new
    settings find in the stored readings of a finished analysis are not news.
    """
    if recording.sample:
        return
    if not flags or recording.current.status not in UNFINISHED or not Target.objects.filter(enabled=True).exists():
        return
    # Read afresh, because the recording may have been moved or renamed since the worker opened it.
    news = described_flags().filter(pk__in=[flag.pk for flag in flags]).order_by("raised_at", "-strength")
    if old := OldFootage.objects.filter(recording=recording).first():
        news = news.filter(raised_at__gt=old.until)
    for flag in news:
        tell_of(flag)


def remember_as_old(analysis: Analysis, **_: Any) -> None:
    """For an analysis that is being replaced by another."""
    until = LONGEST_SECONDS if analysis.status == Status.DONE else analysis.analysed_until
    if until:
        OldFootage.objects.get_or_create(recording=analysis.recording, defaults={"until": until})
        OldFootage.objects.filter(recording=analysis.recording, until__lt=until).update(until=until)


def tell_of(flag: Flag) -> None:
    recording = flag.recording
    alone = flag.kind == FlagKind.HIGH_INTENSITY and not flag.alert
    topic = Topic.HIGH_INTENSITY_ALONE if alone else flag.kind
    clock = recording.clock_at(flag.raised_at)
    # Quiet periods run in the footage's time, so that an hour that is analysed in minutes is not all hushed.
    happened_at = clock or recording.created_at + timedelta(seconds=flag.raised_at)
    about = {"source": recording.source, "recording": recording, "flag": flag, "happened_at": happened_at}
    path = f"/recordings/{recording.pk}?t={flag.start:.1f}&flag={flag.pk}"
    told = set(Delivery.objects.filter(flag=flag).values_list("target", flat=True))
    for target, rules in rules_for(recording.source, topic, clock or timezone.now(), flag.strength).items():
        if target.pk not in told:
            message = compose("flag.raised", target, path, FlagSerializer(flag).data)
            post(Delivery(target=target, topic=topic, message=message, **about), rules)


def camera_silent(source: Source, since: datetime, cause: str = "", **_: Any) -> None:
    sentence = f"The camera has sent no picture since {timezone.localtime(since):%H:%M:%S}. {cause}".strip()
    publish(f"{SOURCE_STREAM}{source.pk}", {"type": "camera.silent", "id": source.pk, "sentence": sentence})
    for target, rules in rules_for(source, Topic.CAMERA_SILENT, timezone.now()).items():
        message = about_camera("camera.silent", target, source, sentence)
        post(Delivery(target=target, source=source, topic=Topic.CAMERA_SILENT, message=message), rules)


def camera_back(source: Source, **_: Any) -> None:
    """Tell those whose last word of this camera was that it is silent."""
    for target in Target.objects.filter(enabled=True):
        told = target.deliveries.filter(source=source, recording=None).exclude(status=DeliveryStatus.HELD)
        if told.order_by("-pk").values_list("topic", flat=True).first() == Topic.CAMERA_SILENT:
            message = about_camera("camera.back", target, source, "The camera is sending pictures again.")
            enqueue([tasks.job_for(target.deliveries.create(source=source, message=message))])


def trial_for(target: Target) -> Delivery:
    """Not stored, and not queued."""
    data = {"sentence": "This is a test. Alerts from Mien will arrive here."}
    return Delivery(target=target, message=compose("test", target, "/", data))


def about_camera(kind: str, target: Target, source: Source, sentence: str) -> dict[str, Any]:
    data = {"sentence": sentence, "source": source.pk, "source_name": source.name}
    return compose(kind, target, f"/sources/{source.pk}", data)


def compose(kind: str, target: Target, path: str, data: dict[str, Any]) -> dict[str, Any]:
    link = (settings.PUBLIC_URL or target.site) + path
    timestamp = timezone.localtime().isoformat()
    return {"type": kind, "version": MESSAGE_VERSION, "timestamp": timestamp, "data": {**data, "link": link}}


def rules_for(source: Source, topic: str, moment: datetime, strength: float = 1) -> dict[Target, list[Rule]]:
    rules = Rule.objects.filter(Q(every_source=True) | Q(sources=source), target__enabled=True)
    matching: dict[Target, list[Rule]] = {}
    for rule in rules.filter(min_strength__lte=strength).select_related("target"):
        if topic in rule.kinds and rule.covers(moment):
            matching.setdefault(rule.target, []).append(rule)
    return matching


def post(delivery: Delivery, rules: Sequence[Rule]) -> None:
    awake = [rule for rule in rules if not is_hushed(delivery, rule)]
    delivery.status = DeliveryStatus.WAITING if awake else DeliveryStatus.HELD
    delivery.picture = max((rule.picture for rule in awake or rules), key=PictureChoice.values.index)
    delivery.save()
    if awake:
        enqueue([tasks.job_for(delivery)])


def is_hushed(delivery: Delivery, rule: Rule) -> bool:
    """Only a like message starts a quiet period: a note on one person never hushes an alert on a group."""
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
