from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from emotions.events.flags import FlagSettings


def between(low: float, high: float) -> list:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Source(models.Model):
    SOURCE_PATH = "pk"

    name = models.CharField(max_length=200)
    group = models.CharField(max_length=100, blank=True, default="", help_text="A label to filter by, such as a floor.")
    sensitivity = models.FloatField(default=FlagSettings.sensitivity, validators=between(0, 1))
    group_size = models.PositiveSmallIntegerField(default=FlagSettings.group_size, validators=between(2, 100))
    reach = models.FloatField(default=FlagSettings.reach, validators=between(1, 50))
    ignored_zones = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    recordings: "models.Manager[Any]"

    def __str__(self) -> str:
        return self.name

    def flag_settings(self) -> FlagSettings:
        zones = tuple(tuple((x, y) for x, y in zone) for zone in self.ignored_zones)
        return FlagSettings(self.sensitivity, self.group_size, self.reach, zones)
