from django.db import models

from webapp.footage.sources.models import Source


class CameraName(models.Model):
    """A person's choice of the source for the files that name this camera."""

    name = models.TextField(db_index=True, help_text="As it is compared.")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    within = models.JSONField(null=True, help_text="The sources of whoever chose it, or null for all.")

    source_id: int

    def holds_for(self, within: list[int] | None) -> bool:
        """Nobody's choice draws the uploads of somebody who has sources that they lack."""
        if within is None:
            return self.within is None
        return self.source_id in within and (self.within is None or set(within) <= set(self.within))
