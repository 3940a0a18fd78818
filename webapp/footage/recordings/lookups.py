from typing import Any

from django.db.models import Model
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from webapp.accounts.access import find, visible
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source


def recording_for(request: Request, pk: int) -> Recording:
    return find(request, Recording.objects.select_related("analysis", "source"), pk)


def require_right_to_original(actor: Any, recording: Recording) -> None:
    """A file with several tracks, or a ZIP that is still whole, also holds the footage of other recordings."""
    parts = Recording.objects.filter(sha256=recording.sha256, track__gt=0) if recording.track else recording.others
    if (recording.track or recording.filing) and visible(actor, parts.all()).count() < parts.count():
        raise PermissionDenied(f"The file of “{recording}” also holds footage from a source that you may not see.")


def whole_of(row: Model, name: str) -> Model | None:
    """In the audit log a part of a recording, such as a flag, is filed under it; what has no name, under its source."""
    if isinstance(recording := getattr(row, "recording", None), Recording):
        return recording
    return source if not name and isinstance(source := getattr(row, "source", None), Source) else None
