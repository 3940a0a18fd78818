from django.db import models
from django.db.models import Q
from django.utils import timezone


class Lane(models.TextChoices):
    """Each lane is a Celery queue with workers of its own, so that work in one never waits for work in another."""

    QUICK = "quick"  # a few seconds of work
    LONG = "long"  # the segments of long recordings
    JOIN = "join"  # follows those segments in order, and mostly waits
    COPY = "copy"  # playback copies, and the video of what cameras keep
    LIVE = "live"  # cameras and watched folders, whose jobs never end


class Job(models.Model):
    """Work that is waiting or under way. Finishing or cancelling it deletes the row."""

    URGENT = -1.0  # the rank of what may take the thread that the copy lane keeps free

    handler = models.CharField(max_length=200, help_text="A function of the job and its arguments.")
    on_failure = models.CharField(max_length=200, help_text="A function of the cause and the same arguments.")
    arguments = models.JSONField()
    subject = models.CharField(max_length=100, db_index=True, help_text="What it works on, to find or cancel it by.")
    lane = models.CharField(max_length=16, choices=Lane)
    rank = models.FloatField(default=0, help_text="The lowest goes first.")
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True, help_text="Set by the worker that holds it.")
    worker = models.CharField(max_length=300, blank=True)
    heartbeat = models.DateTimeField(null=True, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["lane", "rank", "id"], condition=Q(claim=None), name="waiting_jobs")]
