from django.db.models import Model
from rest_framework.request import Request

from webapp.accounts.access import find
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source


def recording_for(request: Request, pk: int) -> Recording:
    return find(request, Recording.objects.select_related("analysis", "source"), pk)


def whole_of(row: Model, name: str) -> Model | None:
    """In the audit log a part of a recording, such as a flag, is filed under it; what has no name, under its source."""
    if isinstance(recording := getattr(row, "recording", None), Recording):
        return recording
    return source if not name and isinstance(source := getattr(row, "source", None), Source) else None
