from datetime import datetime
from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from webapp.recordings.models import Recording


class FlagKind(models.TextChoices):
    GROUP_SHIFT = "group_shift"
    HIGH_INTENSITY = "high_intensity"
    SUDDEN_SHIFT = "sudden_shift"
    RAPID_CHANGE = "rapid_change"
    INCONSISTENCY = "inconsistency"


class FlagStatus(models.TextChoices):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class FlagManager(models.Manager["Flag"]):
    def shown(self) -> "models.QuerySet[Flag]":
        return self.filter(Q(current=True) | Q(verdict__isnull=False))

    def open_alerts(self) -> "models.QuerySet[Flag]":
        return self.shown().filter(alert=True, status=FlagStatus.OPEN)


class Flag(models.Model):
    """An event in a recording. It outlives analyses and settings, so that its id and its verdicts do."""

    SOURCE_PATH = "recording__source"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="flags")
    current = models.BooleanField(default=True, help_text="False if the present analysis does not raise it.")
    number = models.PositiveIntegerField(help_text="The engine's number for it in the present analysis.")
    kind = models.CharField(max_length=32, choices=FlagKind)
    alert = models.BooleanField(help_text="True for a group; a flag on one person is a note.")
    start = models.FloatField()
    end = models.FloatField()
    raised_at = models.FloatField(help_text="The time in the footage by which it was known.")
    ongoing = models.BooleanField(help_text="It may still grow.")
    expression = models.CharField(max_length=100)
    strength = models.FloatField(help_text="0 to 1.")
    sentence = models.TextField()
    tracks = models.JSONField()
    box = models.JSONField()
    evidence = models.JSONField()
    status = models.CharField(max_length=16, choices=FlagStatus, default=FlagStatus.OPEN)
    verdict = models.OneToOneField("Verdict", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[FlagManager] = FlagManager()
    recording_id: int
    verdicts: "models.Manager[Verdict]"

    class Meta:
        indexes = [models.Index(fields=["status", "-strength"], condition=Q(alert=True), name="review_queue")]

    @property
    def started_at(self) -> datetime | None:
        return self.recording.clock_at(self.start)


class Verdict(models.Model):
    """One step in a flag's review. The latest is in force, and undoing it brings back the one before."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="verdicts")
    status = models.CharField(max_length=16, choices=FlagStatus)
    note = models.TextField(blank=True)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)


class Correction(models.Model):
    """A person's label for one reading. It holds the time and the box, which a new analysis finds again."""

    SOURCE_PATH = "recording__source"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="corrections")
    t = models.FloatField()
    track = models.PositiveIntegerField()
    box = models.JSONField()
    expression = models.CharField(max_length=100)
    read_as = models.CharField(max_length=100, help_text="What the model had said.")
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)


class Scene(models.Model):
    """A frame of a storyboard. Those that a person added, changed or dropped are left alone when it is made again."""

    SOURCE_PATH = "recording__source"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="scenes")
    t = models.FloatField()
    caption = models.TextField(blank=True)
    flag = models.ForeignKey(Flag, models.SET_NULL, null=True, related_name="+")
    box = models.JSONField(null=True)
    edited = models.BooleanField(default=False)
    dropped = models.BooleanField(default=False)

    flag_id: int | None
