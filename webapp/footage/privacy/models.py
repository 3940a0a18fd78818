from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone

from webapp.core.storage import delete_folder

LONGEST_RETENTION_DAYS = 36500


class Policy(models.Model):
    """Why a source is watched, and for how long its recordings are kept."""

    source = models.OneToOneField("sources.Source", models.CASCADE, primary_key=True, related_name="policy")
    purpose = models.CharField(max_length=1000, blank=True, help_text="Why this footage is analysed.")
    retention_days = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(LONGEST_RETENTION_DAYS)],
        help_text="Recordings are deleted this long after they came to the source; null keeps them.",
    )


class Hold(models.Model):
    """Keeps a recording from being deleted, by the retention period or by a person."""

    recording = models.OneToOneField("recordings.Recording", models.CASCADE, primary_key=True, related_name="hold")
    reason = models.CharField(max_length=500)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)


class Erasure(models.Model):
    """The files of something that was deleted. The row outlives a crash between the deletion and their removal."""

    folder = models.CharField(max_length=255)

    def carry_out(self) -> None:
        delete_folder(self.folder)
        self.delete()


def erase(folder: str) -> None:
    """Remove a stored folder once the caller's transaction is committed."""
    transaction.on_commit(Erasure.objects.create(folder=folder).carry_out, robust=True)
