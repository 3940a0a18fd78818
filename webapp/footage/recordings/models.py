import uuid
from datetime import datetime, timedelta
from typing import Any

from django.db import models
from django.utils import timezone

from emotions.expressions import EXPRESSIONS, UNCERTAIN, UNREADABLE, name_of
from emotions.media.base import MediaInfo
from emotions.media.names import AMBIGUOUS
from emotions.versions import METHOD_VERSION
from webapp.core.search import searchable
from webapp.footage.sources.models import Source


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)
LONGEST_NAME, LONGEST_PATH = 255, 1000
PLAUSIBLE_YEARS = range(1900, 2200)


class MediaKind(models.TextChoices):
    VIDEO = "video"
    PHOTO = "photo"
    SEQUENCE = "sequence"


class Playback(models.TextChoices):
    NONE = "none"
    PREPARING = "preparing"
    READY = "ready"
    FAILED = "failed"


class Recording(models.Model):
    SOURCE_PATH = "source"

    source = models.ForeignKey(Source, models.PROTECT, related_name="recordings")
    name = models.CharField(max_length=255)
    external_id = models.CharField(max_length=255, blank=True, db_index=True, help_text="Its id in another system.")
    searchable_name = models.TextField()
    folder_name = models.UUIDField(default=uuid.uuid4)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    uploaded_by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)
    filed_at = models.DateTimeField(default=timezone.now, help_text="When it came to its present source.")
    kept_live = models.BooleanField(default=False, help_text="It was kept from a camera, and may overlap others.")
    sample = models.BooleanField(default=False, help_text="It is the drawn sample, which sends no message.")
    analysis = models.OneToOneField("Analysis", models.SET_NULL, null=True, related_name="+")
    next_analysis = models.OneToOneField(
        "Analysis",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="It will replace `analysis`.",
    )

    # Where it is from.
    path = models.TextField(blank=True, default="", help_text="The names, with folders, that tell camera and time.")
    start_is_read = models.BooleanField(default=False, help_text="`started_at` is from the file, and not stated.")
    filing = models.JSONField(null=True, help_text="How to file what else its file holds, until that is done.")
    came_with = models.ForeignKey("self", models.SET_NULL, null=True, related_name="others")
    part = models.TextField(blank=True, default="", help_text="Which of its upload's several recordings it is.")
    track = models.PositiveSmallIntegerField(default=0, help_text="From 1, where its original has several.")
    archive_sha256 = models.CharField(max_length=64, blank=True, default="", help_text="Of the ZIP that held it.")

    # Known once a worker has opened the file.
    kind = models.CharField(max_length=16, choices=MediaKind, null=True)
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    duration = models.FloatField(default=0)
    truncated = models.BooleanField(default=False)
    started_at = models.DateTimeField(null=True, blank=True)
    camera = models.CharField(max_length=255, blank=True, default="")
    picture = models.JSONField(default=dict, help_text="That of the analysis which is shown.")
    remarks = models.JSONField(default=list)
    photo_times = models.JSONField(default=list)
    thumbnail = models.CharField(max_length=255, blank=True)
    playback = models.CharField(max_length=16, choices=Playback, default=Playback.NONE)
    playback_error = models.TextField(blank=True, default="", help_text="Why there is no playback copy.")
    playback_checked = models.BooleanField(default=False, help_text="The original plays to its end.")
    playback_copy = models.CharField(max_length=255, blank=True)
    video_loss = models.TextField(blank=True, default="", help_text="Why some or all of a camera's video was not kept.")

    source_id: int
    analysis_id: int
    next_analysis_id: int | None
    others: Any
    originals: models.Manager[Original]
    # Rows of higher layers, whose types cannot be named here.
    flags: Any
    corrections: models.Manager[Any]
    scenes: models.Manager[Any]

    class Meta:
        indexes = [
            models.Index(fields=fields)
            for fields in (
                *(["sha256", "source"], ["archive_sha256"], ["source", "started_at"]),
                *(["started_at"], ["duration"], ["created_at"]),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.searchable_name = searchable(self.name)
        super().save(**options)

    @property
    def current(self) -> Analysis:
        """The analysis whose results are shown. The column is empty only while the recording is being created."""
        assert self.analysis is not None
        return self.analysis

    @property
    def latest(self) -> Analysis:
        """The analysis whose status and progress are shown."""
        return self.next_analysis or self.current

    @property
    def is_being_unpacked(self) -> bool:
        """Its file seems to hold more recordings than have been made of it so far."""
        return bool(self.filing and self.filing["several"]) and self.latest.status in UNFINISHED

    @property
    def folder(self) -> str:
        """Holds, in the storage, every file of this recording and nothing else."""
        return f"recordings/{self.folder_name}"

    def clock_at(self, t: float) -> datetime | None:
        """The camera's clock at a time in the footage, if the start is known."""
        return timezone.localtime(self.started_at + timedelta(seconds=t)) if self.started_at else None

    def media_info(self) -> MediaInfo:
        return MediaInfo(
            kind=self.kind or "video",  # type: ignore[arg-type]
            width=self.width,
            height=self.height,
            duration=self.duration,
            truncated=self.truncated,
            started_at=self.started_at,
            camera=self.camera or None,
            remarks=tuple(remark for remark in self.remarks if remark != AMBIGUOUS or not self.started_at),
        )


class Original(models.Model):
    """An uploaded file, never changed. A recording has one, or one for each photo of a sequence."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="originals")
    name = models.CharField(max_length=255)
    stored_as = models.CharField(max_length=255)  # empty for a clip that was taken out of a sequence
    sha256 = models.CharField(max_length=64)
    error = models.TextField(blank=True, help_text="Why this photo was left out of its sequence.")

    class Meta:
        ordering = ["pk"]


class Analysis(models.Model):
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="analyses")
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    model_name = models.CharField(max_length=200, blank=True)
    labels = models.JSONField(default=list)
    settings = models.JSONField(default=dict)
    picture = models.JSONField(default=dict, help_text="The turn, stretch and rate at which it reads the file.")
    outdated = models.BooleanField(default=False, help_text="The source's settings have changed since.")
    for_lead_in = models.BooleanField(default=False, help_text="Mien began it, since the file before came late.")
    analysed_until = models.FloatField(default=0)
    strip = models.JSONField(default=list)
    coverage = models.JSONField(null=True, help_text="Of the part that is analysed, under the source's settings.")
    method_version = models.PositiveSmallIntegerField(default=METHOD_VERSION, help_text="Of the reading method.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    recording_id: int
    chunks: models.Manager[Chunk]
    sightings: models.Manager[Sighting]

    class Meta:
        indexes = [models.Index(fields=["status", "method_version", "outdated"], name="analyses_to_count")]

    @property
    def is_shown(self) -> bool:
        return self.recording.analysis_id == self.pk

    @property
    def by_earlier_method(self) -> bool:
        """The present rules would misjudge such readings, so their flags stay as they were raised."""
        return self.method_version < METHOD_VERSION

    @property
    def names(self) -> list[str]:
        """The labels and then the two states, so that a reading's code, negative for a state, indexes its name."""
        labels = tuple(self.labels or EXPRESSIONS)
        return [*labels, name_of(UNREADABLE), name_of(UNCERTAIN)]


class Chunk(models.Model):
    """The readings of a few seconds, in the engine's columnar format, and their summary by second."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="chunks")
    start = models.FloatField()
    end = models.FloatField()
    summary = models.BinaryField()  # before the readings, so that SQLite need not pass over them to reach it
    samples = models.BinaryField(default=b"", help_text="Empty in chunks of 0.1.0, which did not note them.")
    readings = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["analysis", "start", "end"])]


class Sighting(models.Model):
    """What a worker saw in part of a split recording. Kept, as a checkpoint, until the analysis ends."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="sightings")
    segment = models.PositiveIntegerField()
    start = models.FloatField()
    end = models.FloatField()
    truncated = models.BooleanField()
    samples = models.BinaryField(default=b"")
    readings = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["analysis", "segment", "start"], name="sightings_in_order")]
