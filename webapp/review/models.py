from django.db import models
from django.utils import timezone

from webapp.analysis.models import Flag, FlagStatus
from webapp.footage.recordings.models import Recording


class Verdict(models.Model):
    """One step in a flag's review. The latest that was not undone is in force."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="verdicts")
    status = models.CharField(max_length=16, choices=FlagStatus)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, help_text="When its author took it back.")

    class Meta:
        ordering = ["pk"]


class Comment(models.Model):
    """What a person wrote about something. A subclass adds the key to it, with `comments` as the related name."""

    text = models.TextField()
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["pk"]


class FlagComment(Comment):
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="comments")


class Correction(models.Model):
    """A person's label for one reading. It holds the time and the box, which a new analysis finds again."""

    SOURCE_PATH = "recording__source"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="corrections")
    t = models.FloatField()
    track = models.PositiveIntegerField()
    box = models.JSONField()
    expression = models.CharField(max_length=100)
    read_as = models.CharField(max_length=100, help_text="What the model had said.")
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)


class Scene(models.Model):
    """A frame of a storyboard. Those that a person added, changed or dropped are left alone when it is made again."""

    SOURCE_PATH = "recording__source"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="scenes")
    t = models.FloatField()
    caption = models.TextField(blank=True)
    flag = models.ForeignKey(Flag, models.SET_NULL, null=True, related_name="+")
    box = models.JSONField(null=True)
    edited = models.BooleanField(default=False)
    dropped = models.BooleanField(default=False)

    flag_id: int | None
