from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone

from webapp.storage import delete_folder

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


class Action(models.TextChoices):
    VIEWED = "viewed"
    EXPORTED = "exported"
    JUDGED = "judged"
    ADDED = "added"
    CHANGED = "changed"
    DELETED = "deleted"
    RAN = "ran"
    BEGAN = "began"  # a change that is under way, or that a crash cut short
    SIGNED_IN = "signed_in"
    SIGNED_OUT = "signed_out"
    WRONG_PASSWORD = "wrong_password"


class Entry(models.Model):
    """A line of the audit log. It holds names and ids, not references, and so outlives what it speaks of."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150)
    address = models.CharField(max_length=64, help_text="Where the request came from.")
    action = models.CharField(max_length=16, choices=Action)
    kind = models.CharField(max_length=64, help_text="Of the subject, such as `recording`, `source` or `key`.")
    subject = models.CharField(max_length=255, help_text="Its name at that time.")
    subject_id = models.CharField(max_length=64)
    detail = models.CharField(max_length=1000)
    searchable_text = models.TextField()
    fold = models.CharField(max_length=200, null=True, unique=True, help_text="Entries that share it are stored once.")

    class Meta:
        indexes = [models.Index(fields=["kind", "subject_id"])]
