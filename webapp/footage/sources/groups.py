"""A source's group is a label, such as a building or a floor, by which lists and the wall are filtered."""

from django_filters import CharFilter

from webapp.footage.sources.models import Source
from webapp.footage.sources.naming import as_read


class GroupFilter(CharFilter):
    def __init__(self, path: str) -> None:
        super().__init__(path, max_length=100, help_text="Only those of the sources in this group.")


def as_known(group: str, source: Source | None = None) -> str:
    """The spelling that other sources use, so that "north wing" joins "North wing"."""
    others = Source.objects.exclude(pk=source.pk) if source else Source.objects.all()
    known = others.values_list("group", flat=True).distinct()
    return next((name for name in known if as_read(name) == as_read(group)), group)
