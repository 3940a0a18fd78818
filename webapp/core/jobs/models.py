from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone


class Lane(models.TextChoices):
    """Each lane has workers of its own, so that work in one never waits for work in another."""

    QUICK = "quick"  # a few seconds of work
    LONG = "long"  # the segments of long recordings
    JOIN = "join"  # follows those segments in order, and mostly waits
    COPY = "copy"  # playback copies, and the video of what cameras keep
    SEND = "send"  # messages to targets
    LIVE = "live"  # cameras and watched folders; the one lane that is no Celery queue


QUEUES = [lane.value for lane in Lane if lane != Lane.LIVE]


class Claimable(models.Model):
    """Work that one worker at a time may hold."""

    claim = models.UUIDField(null=True, help_text="Set by the worker that holds it.")
    worker = models.CharField(max_length=300, blank=True)
    heartbeat = models.DateTimeField(null=True, db_index=True)

    class Meta:
        abstract = True


class Job(Claimable):
    """
    A call of a Celery task. As a row it is queued in the caller's transaction, waits its turn by rank, and shuts out
    a stale worker. Finishing or cancelling it deletes the row.
    """

    task = models.CharField(max_length=200, help_text="The task's name.")
    arguments = models.JSONField()
    subject = models.CharField(max_length=100, db_index=True, help_text="What it works on, to find or cancel it by.")
    group = models.CharField(max_length=100, blank=True, help_text="The task's `at_once` holds for each group.")
    lane = models.CharField(max_length=16, choices=Lane)
    rank = models.FloatField(default=0, help_text="The lowest goes first.")
    due_at = models.DateTimeField(null=True, help_text="It does not start sooner.")
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["lane", "rank", "id"], condition=Q(claim=None), name="waiting_jobs")]

    def __str__(self) -> str:
        return f"{self.task}{self.arguments}"

    def placed(
        self, subject: str, rank: float = 0, lane: str = "", group: str = "", due_at: datetime | None = None
    ) -> Job:
        self.subject, self.rank, self.lane, self.group, self.due_at = subject, rank, lane or self.lane, group, due_at
        return self
