"""The storyboards of several recordings as one, in the order of the clock."""

from datetime import datetime, timedelta
from itertools import islice

from django.db.models import Exists, OuterRef, QuerySet

from webapp.footage.recordings.models import Recording
from webapp.review.clock import ending_after
from webapp.review.models import Scene

FRAMES_AT_ONCE, RECORDINGS_AT_ONCE = 120, 100


def described(scenes: QuerySet[Scene]) -> QuerySet[Scene]:
    """Scenes with all that PanelSerializer reads."""
    return scenes.select_related("recording__source", "flag").defer("recording__photo_times", "flag__evidence")


def within(
    recordings: QuerySet[Recording], scenes: QuerySet[Scene], after: datetime, before: datetime
) -> tuple[list[Scene], datetime | None]:
    """The first frames of a span, and the time of the next if there are more."""
    filmed = ending_after(recordings.filter(started_at__lte=before), after)
    filmed = filmed.filter(Exists(scenes.filter(recording=OuterRef("pk")))).order_by("started_at")
    coming = iter(filmed.values_list("pk", "started_at"))
    first: list[tuple[datetime, int]] = []
    while starts := dict(islice(coming, RECORDINGS_AT_ONCE)):
        if len(first) > FRAMES_AT_ONCE and min(starts.values()) > first[-1][0]:
            break
        rows = scenes.filter(recording__in=starts).values_list("pk", "recording", "t")
        timed = ((starts[recording] + timedelta(seconds=t), pk) for pk, recording, t in rows)
        first = sorted([*first, *((at, pk) for at, pk in timed if after <= at <= before)])[: FRAMES_AT_ONCE + 1]
    ids = [pk for _, pk in first[:FRAMES_AT_ONCE]]
    found = described(Scene.objects.all()).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found], first[-1][0] if len(first) > FRAMES_AT_ONCE else None
