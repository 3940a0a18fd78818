from django.db import models

from webapp.footage.recordings.models import Recording


class IdempotencyKey(models.Model):
    """A caller's name for an upload. It lasts as long as the recording that the upload made."""

    owner = models.CharField(max_length=64)
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64, help_text="Of the request.")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="one_upload_a_key")]
