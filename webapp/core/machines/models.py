from datetime import timedelta

from django.db import models
from django.utils import timezone

SILENT_AFTER = timedelta(seconds=30)


class Machine(models.Model):
    """What a launcher last said of itself. One that stops cleanly removes its row."""

    name = models.CharField(max_length=300, unique=True, help_text="The host and the launcher's process number.")
    processes = models.JSONField(help_text="The role, worker's name, state and restarts of each.")
    cores = models.PositiveIntegerField()
    load = models.FloatField(help_text="How many processes wanted a core, on average, in the last minute.")
    disk_free = models.BigIntegerField()
    disk_total = models.BigIntegerField()
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def silent(self) -> bool:
        return self.seen_at < timezone.now() - SILENT_AFTER
