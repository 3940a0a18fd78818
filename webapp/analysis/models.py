"""Flags and the model registry. Each `app_label` names the app whose migrations make the table."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from webapp.footage.recordings.models import Analysis, Recording
from webapp.footage.sources.models import Source

BY_CLOCK = ["happened_at", "start", "id"]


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
    def confirmed(self) -> models.QuerySet[Flag]:
        return self.filter(status=FlagStatus.CONFIRMED)

    def shown(self) -> models.QuerySet[Flag]:
        """The others are no longer raised, and nobody has worked on them. Only their ids still find them."""
        return self.filter(Q(current=True) | Q(verdict__isnull=False) | Q(commented=True))

    def open_alerts(self) -> models.QuerySet[Flag]:
        return self.shown().filter(alert=True, status=FlagStatus.OPEN)

    def set_clocks(self, recording: int, flags: Iterable[Flag]) -> None:
        """Store `happened_at`. The start is read afresh, because a worker's copy does not know that it was changed."""
        started_at, uploaded_at = Recording.objects.values_list("started_at", "created_at").get(pk=recording)
        wrong = []
        for flag in flags:
            clock = started_at + timedelta(seconds=flag.start) if started_at else uploaded_at
            if flag.happened_at != clock:
                flag.happened_at = clock
                wrong.append(flag)
        self.bulk_update(wrong, ["happened_at"], batch_size=500)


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
    verdict = models.OneToOneField("review.Verdict", models.SET_NULL, null=True, related_name="+")
    commented = models.BooleanField(default=False)
    found_later = models.BooleanField(default=False, help_text="It was found in footage that had been analysed before.")
    created_at = models.DateTimeField(default=timezone.now)
    happened_at = models.DateTimeField(
        default=timezone.now, help_text="`started_at`, or else when its recording was uploaded."
    )
    responder = models.CharField(max_length=150, blank=True, default="", help_text="Who is on it.")
    responded_at = models.DateTimeField(null=True)

    objects: ClassVar[FlagManager] = FlagManager()
    recording_id: int
    verdicts: models.Manager[Any]
    comments: models.Manager[Any]

    class Meta:
        app_label = "review"
        indexes = [
            models.Index(fields=["status", "-strength"], condition=Q(alert=True), name="review_queue"),
            models.Index(fields=["status", *BY_CLOCK], condition=Q(alert=True), name="review_queue_by_clock"),
            models.Index(fields=BY_CLOCK, name="flags_by_clock"),
            # It holds all that `open_alerts` asks, so that they are counted without reading a row.
            models.Index(
                fields=["status", "recording", "current", "verdict", "commented", "alert"],
                condition=Q(alert=True),
                name="alerts_to_count",
            ),
            # Likewise for the library's filters.
            models.Index(
                fields=["recording", "kind", "alert", "current", "verdict", "commented"], name="flags_to_filter_by"
            ),
        ]

    @property
    def started_at(self) -> datetime | None:
        return self.recording.clock_at(self.start)

    @property
    def happening_now(self) -> bool:
        """In an upload, `ongoing` says only that the analysis has not got past it."""
        return self.ongoing and self.current and self.recording.kept_live


class VersionManager(models.Manager["ModelVersion"]):
    def in_service(self) -> models.QuerySet[ModelVersion]:
        return self.filter(retired_at=None)

    def saved(self) -> models.QuerySet[ModelVersion]:
        return self.filter(version__isnull=False)


class ModelVersion(models.Model):
    """A model file with its card. It never changes. One without a version is a draft in a comparison."""

    SOURCE_PATH = "source"

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField(null=True)
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+")
    card = models.JSONField()
    stored_as = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    holds_examples = models.BooleanField(help_text="The file contains the numbers of single faces.")
    held: models.ManyToManyField = models.ManyToManyField("lab.Example", related_name="held_by")
    by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    objects: ClassVar[VersionManager] = VersionManager()
    source_id: int | None

    class Meta:
        app_label = "lab"
        constraints = [models.UniqueConstraint(fields=["name", "version"], name="one_model_a_version")]

    def __str__(self) -> str:
        return f"{self.name} v{self.version}" if self.version else self.name

    @property
    def folder(self) -> str:
        """Holds, in the storage, its file and nothing else."""
        return self.stored_as.rpartition("/")[0]


class Assignment(models.Model):
    """One step in a source's choice of model. The latest is in force, and no model means the default."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    model = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)

    model_id: int | None

    class Meta:
        app_label = "lab"


class ModelUse(models.Model):
    """The model that an analysis began with, and keeps whatever is assigned meanwhile."""

    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True, related_name="+")
    model = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")

    class Meta:
        app_label = "lab"
