"""Alerts, filters and rights show a source by its name alone, so no two may get the same."""

from rest_framework.exceptions import ValidationError

from webapp.core.search import searchable
from webapp.footage.sources.models import Source


def as_read(name: str) -> list[str]:
    return searchable(name).split()


def taken_names() -> list[list[str]]:
    """As they are read. Nobody else can take one until the transaction ends."""
    Source.objects.select_for_update(no_key=True).order_by("pk").first()
    return [as_read(name) for name in Source.objects.values_list("name", flat=True)]


def require_free(name: str, source: Source | None = None) -> None:
    """Call it in the transaction that stores the name. A source may keep one that it shares already."""
    if source and as_read(source.name) == as_read(name):
        return
    if as_read(name) in taken_names():
        raise ValidationError({"name": ["Another source already has this name."]})
