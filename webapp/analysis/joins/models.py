from django.db import models

from emotions.readings import Readings
from webapp.footage.recordings.models import Analysis, Recording


class LeadIn(models.Model):
    """The last seconds of the file before, as an analysis read them: with its own track numbers, at times below 0."""

    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True, related_name="+")
    earlier = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    content = models.BinaryField()

    earlier_id: int

    @property
    def readings(self) -> Readings:
        return Readings.from_bytes(bytes(self.content))
