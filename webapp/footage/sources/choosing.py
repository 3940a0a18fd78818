"""The source that a request names, or else the caller's first."""

from typing import Any

from webapp.accounts.access import VisibleRowField, visible
from webapp.core.api.errors import conflict
from webapp.footage.sources.models import Source


class SourceField(VisibleRowField):
    def __init__(self, **options: Any) -> None:
        super().__init__(queryset=Source.objects.all(), **options)


def first_source(actor: Any) -> Source:
    """Where an upload goes that names no source."""
    if source := visible(actor, Source.objects.order_by("pk")).first():
        return source
    raise conflict("You have no source to upload to; ask an administrator for one.")
