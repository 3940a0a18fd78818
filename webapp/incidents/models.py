from datetime import datetime

from django.db import models
from django.utils import timezone

from webapp.analysis.models import Flag
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.review.clips.exporting import Export
from webapp.review.marks.models import Mark
from webapp.review.models import Comment


class State(models.TextChoices):
    OPEN = "open"
    CLOSED = "closed"


class Incident(models.Model):
    name = models.CharField(max_length=200)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN, db_index=True)
    by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)
    exported_at = models.DateTimeField(null=True, help_text="When a package was first fetched.")

    parts: models.Manager[Part]
    packages: models.Manager[Package]
    comments: models.Manager[IncidentComment]
    story: list[Part]  # the parts that the caller may see, in order of the clock; see `access`

    def __str__(self) -> str:
        return self.name


class Part(models.Model):
    """
    A flag or a mark in an incident. A mark on the clock is one part for each recording that lies under it. A part
    with neither is the rest of a flag's span, in the file before or after.
    """

    SOURCE_PATH = "source"

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="parts")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    recording = models.ForeignKey(Recording, models.PROTECT, null=True, related_name="+")
    flag = models.ForeignKey(Flag, models.CASCADE, null=True, related_name="+")
    mark = models.ForeignKey(Mark, models.RESTRICT, null=True, related_name="+")
    span_start = models.FloatField(default=0, help_text="Where it lay when it was added. A flag has its own.")
    span_end = models.FloatField(default=0)
    clip = models.JSONField(null=True, help_text="Null until a person changes it.")
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)

    incident_id: int
    source_id: int
    recording_id: int | None
    flag_id: int | None
    mark_id: int | None

    @property
    def start(self) -> float:
        return self.flag.start if self.flag else self.span_start

    @property
    def end(self) -> float:
        return self.flag.end if self.flag else self.span_end

    @property
    def started_at(self) -> datetime | None:
        return self.recording.clock_at(self.start) if self.recording else self.mark.clock_start  # type: ignore[union-attr]

    @property
    def ended_at(self) -> datetime | None:
        return self.recording.clock_at(self.end) if self.recording else self.mark.clock_end  # type: ignore[union-attr]

    @property
    def sentence(self) -> str:
        subject = self.flag or self.mark
        return subject.sentence if subject else "More of an alert that runs across two files"

    @property
    def key(self) -> tuple:
        """An incident has only one part with this key."""
        span = () if self.flag_id or self.mark_id else (self.span_start, self.span_end)
        return self.flag_id, self.mark_id, self.recording_id, *span


class IncidentComment(Comment):
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="comments")


class Package(Export):
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="packages")
    audience = models.CharField(max_length=64, help_text="A digest of the parts, rights and options that it is for.")
    edition = models.CharField(max_length=64, help_text="A digest of what the incident said when it was asked for.")
    parts = models.JSONField(help_text="Their ids.")
    originals = models.BooleanField()
    with_audit_log = models.BooleanField()

    incident_id: int

    class Meta:
        constraints = [models.UniqueConstraint(fields=["incident", "audience"], name="one_package_an_audience")]
