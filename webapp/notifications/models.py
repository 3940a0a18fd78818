import base64
import secrets
from datetime import datetime
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from webapp.analysis.models import Flag
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source


class TargetKind(models.TextChoices):
    WEBHOOK = "webhook"
    APPRISE = "apprise"
    MQTT = "mqtt"


class Topic(models.TextChoices):
    """What a rule can ask for: the kinds of flag, with `high_intensity` split by the number of faces, and silence."""

    GROUP_SHIFT = "group_shift"
    HIGH_INTENSITY = "high_intensity"
    CAMERA_SILENT = "camera_silent"
    HIGH_INTENSITY_ALONE = "high_intensity_alone"
    SUDDEN_SHIFT = "sudden_shift"
    RAPID_CHANGE = "rapid_change"
    INCONSISTENCY = "inconsistency"


GROUP_TOPICS = (Topic.GROUP_SHIFT, Topic.HIGH_INTENSITY)


class FlagEvent(models.TextChoices):
    RAISED = "raised"
    UPDATED = "updated"
    ENDED = "ended"
    JUDGED = "judged"


class PictureChoice(models.TextChoices):
    NONE = "none"
    ANONYMOUS = "anonymous"
    FOOTAGE = "footage"


class DeliveryStatus(models.TextChoices):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"
    HELD = "held"  # back, by a quiet period or a snooze


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def usual_topics() -> list[str]:
    return [topic.value for topic in (*GROUP_TOPICS, Topic.CAMERA_SILENT)]


def usual_events() -> list[str]:
    return [FlagEvent.RAISED.value]


def every_day() -> list[int]:
    return list(range(1, 8))


class Target(models.Model):
    """Where messages go."""

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=TargetKind)
    url = models.TextField()
    address = models.TextField(help_text="The URL without its passwords.")
    secret = models.CharField(max_length=64, default=new_secret)
    enabled = models.BooleanField(default=True, help_text="While it is off, nothing is sent or stored for it.")
    site = models.TextField(help_text="Where its administrator reached Mien, for links if there is no public URL.")
    created_at = models.DateTimeField(default=timezone.now)
    url_changed_at = models.DateTimeField(null=True, help_text="Earlier tries say nothing of the present address.")
    connection_error = models.TextField(blank=True, default="", help_text="Why an MQTT broker is not connected.")

    rules: models.Manager[Rule]
    deliveries: models.Manager[Delivery]

    def __str__(self) -> str:
        return self.name

    def link_to(self, path: str) -> str:
        return (settings.PUBLIC_URL or self.site) + path


class Rule(models.Model):
    """What a target is told. An event that several of its rules match still gives one message."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="rules")
    every_source = models.BooleanField(default=True)
    sources = models.ManyToManyField(Source, related_name="+")
    kinds = models.JSONField(default=usual_topics)
    events = models.JSONField(default=usual_events)
    min_strength = models.FloatField(default=0)
    days = models.JSONField(default=every_day)
    from_time = models.TimeField(null=True)
    until_time = models.TimeField(null=True)
    quiet_seconds = models.PositiveIntegerField(default=0)
    picture = models.CharField(max_length=16, choices=PictureChoice, default=PictureChoice.NONE)

    class Meta:
        ordering = ["pk"]

    @property
    def source_list(self) -> list[Source]:
        return list(self.sources.all())

    def covers(self, moment: datetime) -> bool:
        """Hours that pass midnight belong to the day on which they begin."""
        local = timezone.localtime(moment)
        today, now = local.isoweekday(), local.time()
        if self.from_time is None or self.until_time is None:
            return today in self.days
        if self.from_time < self.until_time:
            return today in self.days and self.from_time <= now < self.until_time
        yesterday = today - 1 or 7
        return (today in self.days and now >= self.from_time) or (yesterday in self.days and now < self.until_time)


class Delivery(models.Model):
    """One message for one target: a row of the outbox while it waits, and of the log afterwards."""

    message_id = models.CharField(max_length=40, default=new_message_id, help_text="The `webhook-id` of every try.")
    target = models.ForeignKey(Target, models.CASCADE, related_name="deliveries")
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    flag = models.ForeignKey(Flag, models.SET_NULL, null=True, related_name="+")
    topic = models.CharField(max_length=32, blank=True)
    ordering_key = models.CharField(max_length=32, blank=True, help_text="A target gets those of one key in order.")
    happened_at = models.DateTimeField(default=timezone.now)
    message = models.JSONField()
    picture = models.CharField(max_length=16, choices=PictureChoice, default=PictureChoice.NONE)
    status = models.CharField(max_length=16, choices=DeliveryStatus, default=DeliveryStatus.WAITING)
    tries = models.PositiveIntegerField(default=0)
    attempts = models.JSONField(default=list)
    reached = models.JSONField(default=list, help_text="Those of several recipients who have it, as digests.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, help_text="The time of the next try, while it is waiting.")

    target_id: int

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(status="waiting"), name="outbox"),
            models.Index(fields=["target", "source", "happened_at"]),
            models.Index(fields=["status", "id"], name="deliveries_by_status"),
            models.Index(fields=["target", "ordering_key"], condition=Q(status="waiting"), name="outbox_in_order"),
        ]

    @property
    def delivered_at(self) -> datetime | None:
        is_delivered = self.status == DeliveryStatus.DELIVERED and self.attempts
        return datetime.fromisoformat(self.attempts[-1]["at"]) if is_delivered else None

    def waiting_with(self) -> models.QuerySet[Delivery]:
        """The waiting messages that keep their order with this one, the oldest first."""
        alike = Delivery.objects.filter(target=self.target_id, ordering_key=self.ordering_key).exclude(ordering_key="")
        return alike.filter(status=DeliveryStatus.WAITING).order_by("pk")


class OngoingFlag(models.Model):
    """A flag that was news and has not ended, with the most that its messages have said."""

    flag = models.OneToOneField(Flag, models.CASCADE, primary_key=True, related_name="+")
    people = models.PositiveIntegerField()
    strength = models.FloatField()
    expressions = models.JSONField(help_text="All that it has had.")


class OldFootage(models.Model):
    """How far earlier analyses of a recording came. What a later one finds in that part is not news."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="+")
    until = models.FloatField()


class SnoozeManager(models.Manager["Snooze"]):
    def in_force(self) -> models.QuerySet[Snooze]:
        return self.filter(until__gt=timezone.now())


class Snooze(models.Model):
    SOURCE_PATH = "source"

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="+")
    by = models.CharField(max_length=150)
    until = models.DateTimeField()

    objects: ClassVar[SnoozeManager] = SnoozeManager()


class DiskLevel(models.IntegerChoices):
    FINE = 0
    LOW = 1
    FULL = 2


class DiskWarning(models.Model):
    """The worst that was said of a machine's disk since it last recovered."""

    host = models.CharField(max_length=300, primary_key=True)
    level = models.PositiveSmallIntegerField(choices=DiskLevel, default=DiskLevel.FINE)
