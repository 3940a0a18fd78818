"""Times are seconds since 1970, which no change of zone or of daylight saving time moves."""

from django.db import models

from webapp.analysis.models import Flag, FlagStatus
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source

MINUTE, QUARTER, HOUR = 60, 900, 3600


class SeriesQuerySet(models.QuerySet["Series"]):
    def overlapping(self, start: float, end: float) -> SeriesQuerySet:
        return self.filter(start__gt=start - HOUR, start__lt=end, end__gt=start)


class Series(models.Model):
    """The counts of up to an hour of consecutive seconds, of a recording or else of a live camera."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    offset = models.BigIntegerField(default=0, help_text="Seconds from the recording's first frame.")
    length = models.PositiveSmallIntegerField()
    start = models.BigIntegerField(null=True, help_text="Null while the recording's start is not known.")
    end = models.BigIntegerField(null=True)
    analysed_until = models.FloatField(default=0, help_text="How far the analysis had come when it was counted.")
    seconds = models.BinaryField()

    objects = SeriesQuerySet.as_manager()
    source_id: int
    recording_id: int | None

    class Meta:
        indexes = [models.Index(fields=["source", "start", "end"])]


class Rollup(models.Model):
    """All the series of a source in one hour, summed, so that a week is read without them."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    start = models.BigIntegerField(db_index=True)
    quarters = models.BinaryField()  # every zone's hours and days begin on one
    minutes = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "start"], name="one_rollup_an_hour")]


class PlacedAlert(models.Model):
    """When an alert that is shown began, and its status, so that a week's are counted from the index alone."""

    flag = models.OneToOneField(Flag, models.CASCADE, primary_key=True, related_name="placed")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    at = models.FloatField()
    status = models.CharField(max_length=16, choices=FlagStatus)

    class Meta:
        indexes = [models.Index(fields=["source", "at", "status"], name="alerts_by_source_and_clock")]
