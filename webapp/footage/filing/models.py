from django.db import models

from webapp.footage.sources.models import Source


class CameraName(models.Model):
    """A person's choice of the source for the files that name this camera."""

    SOURCE_PATH = "source"

    name = models.TextField(db_index=True, help_text="As it is compared.")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    for_all = models.BooleanField(help_text="Whoever chose it had every source.")
