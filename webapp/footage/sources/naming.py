"""Alerts, filters and rights show a source by its name alone, so no two may get the same."""

from rest_framework.exceptions import ValidationError

from webapp.core.search import searchable
from webapp.footage.sources.models import Source


def as_read(name: str) -> list[str]:
    return searchable(name).split()


def require_free(name: str, source: Source | None = None) -> None:
    """Call it in the transaction that stores the name. A source may keep one that it shares already."""
    if source and as_read(source.name) == as_read(name):
        return
    Source.objects.select_for_update(no_key=True).order_by("pk").first()  # so that those who name one take turns
    if as_read(name) in map(as_read, Source.objects.values_list("name", flat=True)):
        raise ValidationError({"name": ["Another source has this name already."]})
