from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from emotions.events.flags import FlagSettings
from emotions.media.corrections import RATES

LONGEST_OFFSET = 40 * 366 * 86400  # seconds; a recorder whose battery has died may start again in 2000


def between(low: float, high: float) -> list:
    return [MinValueValidator(low), MaxValueValidator(high)]


class DateOrder(models.TextChoices):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


class Source(models.Model):
    SOURCE_PATH = "pk"

    name = models.CharField(max_length=200)
    external_id = models.CharField(max_length=255, blank=True, db_index=True, help_text="Its id in another system.")
    group = models.CharField(max_length=100, blank=True, default="", help_text="A label to filter by, such as a floor.")
    sensitivity = models.FloatField(default=FlagSettings.sensitivity, validators=between(0, 1))
    group_size = models.PositiveSmallIntegerField(default=FlagSettings.group_size, validators=between(2, 100))
    reach = models.FloatField(default=FlagSettings.reach, validators=between(1, 50))
    ignored_zones = models.JSONField(default=list, blank=True)
    clock_offset = models.IntegerField(
        default=0,
        validators=between(-LONGEST_OFFSET, LONGEST_OFFSET),
        help_text="Seconds to add to the times in its files and their names. It applies to footage that arrives later.",
    )
    date_order = models.CharField(
        max_length=3,
        choices=DateOrder,
        null=True,
        help_text="How a name such as 03-04-2026 is read. While it is null, such a file gets no start.",
    )
    turn = models.PositiveSmallIntegerField(
        choices=[(turn, turn) for turn in (0, 90, 180, 270)],
        null=True,
        help_text="Degrees clockwise. While this and `stretch` are null, the faces tell both.",
    )
    stretch = models.FloatField(null=True, validators=between(0.5, 2), help_text="Times the picture's width.")
    frame_rate = models.FloatField(null=True, validators=between(*RATES), help_text="Of raw streams that state none.")
    created_at = models.DateTimeField(default=timezone.now)

    recordings: models.Manager[Any]

    def __str__(self) -> str:
        return self.name

    def flag_settings(self) -> FlagSettings:
        zones = tuple(tuple((x, y) for x, y in zone) for zone in self.ignored_zones)
        return FlagSettings(self.sensitivity, self.group_size, self.reach, zones)
