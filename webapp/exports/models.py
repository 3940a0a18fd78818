from django.db import models

from webapp.footage.recordings.models import Recording
from webapp.review.clips.exporting import Export


class ClipExport(Export):
    SOURCE_PATH = "recording__source"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    clip = models.JSONField()

    class Meta:
        verbose_name = "clip"
