import uuid
from pathlib import Path

from django.conf import settings
from django.db import models

from webapp.footage.recordings.models import LONGEST_PATH, Recording
from webapp.footage.sources.models import Source


class Upload(models.Model):
    """A file on its way in. Its bytes gather in a local file, because buckets cannot append."""

    SOURCE_PATH = "source"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    owner = models.CharField(max_length=64)
    name = models.CharField(max_length=LONGEST_PATH)
    external_id = models.CharField(max_length=255, blank=True)
    filing = models.JSONField(default=dict, help_text="A `Filing`.")
    metadata = models.TextField(blank=True, help_text="The client's header, which tus gives back as it was.")
    length = models.BigIntegerField()
    offset = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    for_sequence = models.BooleanField(default=False)
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    duplicate = models.BooleanField(default=False, help_text="The source had this file already, as `recording`.")
    updated_at = models.DateTimeField(auto_now=True)

    @property
    def path(self) -> Path:
        return settings.UPLOADS_DIR / str(self.id)

    @property
    def folder(self) -> str:
        """Holds its pieces in the storage."""
        return f"uploads/{self.id}"
