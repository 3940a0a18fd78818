from datetime import datetime

from django.db import models
from django.utils import timezone

from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source


class Mark(models.Model):
    """A span that a person marked: in a recording, which it follows, or on a source's clock, whatever lies there."""

    SOURCE_PATH = "source"

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    start = models.FloatField(null=True)
    end = models.FloatField(null=True)
    clock_start = models.DateTimeField(null=True)
    clock_end = models.DateTimeField(null=True)
    box = models.JSONField(null=True)
    text = models.CharField(max_length=500, blank=True)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)

    source_id: int
    recording_id: int | None

    class Meta:
        indexes = [models.Index(fields=["source", "clock_start"])]

    @property
    def started_at(self) -> datetime | None:
        return self.recording.clock_at(self.start or 0) if self.recording else self.clock_start

    @property
    def ended_at(self) -> datetime | None:
        return self.recording.clock_at(self.end or 0) if self.recording else self.clock_end

    @property
    def sentence(self) -> str:
        return f"Marked by {self.by}" + (f": {self.text}" if self.text else "")
