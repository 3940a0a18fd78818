from datetime import timedelta

from django.db import models
from django.utils import timezone

from webapp.core.jobs.models import Claimable
from webapp.footage.sources.models import Source

UNWATCHED_AFTER = timedelta(seconds=30)


class CameraState(models.TextChoices):
    CONNECTING = "connecting"
    LIVE = "live"
    BEHIND = "behind"
    OFFLINE = "offline"
    UNWATCHED = "unwatched"


class Camera(Claimable):
    """A source's stream, and what its worker last said about it."""

    SOURCE_PATH = "source"

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="camera")
    url = models.TextField(help_text="It may hold a password.")
    created_at = models.DateTimeField(default=timezone.now)

    reported_state = models.CharField(max_length=16, choices=CameraState, default=CameraState.CONNECTING)
    error = models.TextField(blank=True, help_text="Why it is offline.")
    rate = models.FloatField(default=0, help_text="Frames read for faces in a second, lately.")
    dropped = models.BigIntegerField(default=0, help_text="Frames dropped to keep up, since it last connected.")
    last_frame_at = models.DateTimeField(null=True)
    silent = models.BooleanField(default=False, help_text="It has been offline long enough to raise an alert.")
    next_try_at = models.DateTimeField(null=True, help_text="Until when it waits after a refused password.")
    coverage = models.JSONField(null=True, help_text="Since it last connected, or the settings changed.")
    found_turn = models.PositiveSmallIntegerField(default=0, help_text="Degrees clockwise, as the faces have shown.")

    source_id: int

    def __str__(self) -> str:
        return str(self.source)

    @property
    def state(self) -> str:
        """What its worker said, unless that has fallen silent."""
        is_seen = self.reported_state in (CameraState.LIVE, CameraState.BEHIND)
        heard_at = self.last_frame_at if is_seen else self.heartbeat or self.created_at
        is_fresh = heard_at and timezone.now() - heard_at < UNWATCHED_AFTER
        return self.reported_state if is_fresh else CameraState.UNWATCHED


class Login(models.Model):
    """How a login has fared at one recorder, or at one address. See `logins.py`."""

    key = models.CharField(max_length=64, unique=True, help_text="A digest of the host and the login.")
    turn_until = models.DateTimeField(default=timezone.now, help_text="One channel is connecting, and the rest wait.")
    accepted_at = models.DateTimeField(null=True)
    refused_until = models.DateTimeField(null=True)
    had_worked = models.BooleanField(default=False, help_text="The channel that was refused had been let in before.")

    @property
    def is_refused(self) -> bool:
        return bool(self.refused_until and self.refused_until > timezone.now())


class WatchedFolder(Claimable):
    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="folder")
    path = models.TextField()
    error = models.TextField(blank=True, help_text="What keeps the folder, or a file in it, from being read.")
    scanned_at = models.DateTimeField(null=True)

    source_id: int


class SeenFile(models.Model):
    """A file that was dealt with. It outlives its recording, so that deleting that does not bring it in again."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    mark = models.CharField(max_length=64, help_text="A digest of its content, or of its path, size and time.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "mark"], name="a_file_is_seen_once")]
