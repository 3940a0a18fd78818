"""Which recordings run on into each other."""

from datetime import timedelta

from django.db.models import QuerySet

from webapp.footage.recordings.models import MediaKind, Recording, Status

SLACK = timedelta(seconds=2)  # names give whole seconds, and a recorder may drop a few frames
LONGEST_FILE = timedelta(hours=72)
CANDIDATES = 10


def alike(recording: Recording) -> QuerySet[Recording]:
    """What a camera kept has its own margins, and was flagged as one stream."""
    if recording.kind != MediaKind.VIDEO or recording.kept_live:
        return Recording.objects.none()
    same = {name: getattr(recording, name) for name in ("source_id", "camera", "track", "width", "height")}
    others = Recording.objects.filter(**same, kind=MediaKind.VIDEO, kept_live=False, duration__gt=SLACK.total_seconds())
    return others.exclude(pk=recording.pk).exclude(analysis__status=Status.FAILED).select_related("analysis")


def the_one(candidates: list[Recording]) -> Recording | None:
    """Several different ones are several cameras in one source, and there is no telling which is ours."""
    return min(candidates, key=lambda one: one.pk) if len({one.sha256 for one in candidates}) == 1 else None


def before(recording: Recording) -> Recording | None:
    if not (start := recording.started_at):
        return None
    earlier = alike(recording).filter(started_at__range=(start - LONGEST_FILE, start)).exclude(started_at=start)
    latest = earlier.order_by("-started_at")[:CANDIDATES]
    return the_one([one for one in latest if (end := one.clock_at(one.duration)) and abs(end - start) <= SLACK])


def after(recording: Recording) -> Recording | None:
    if not (end := recording.clock_at(recording.duration)):
        return None
    later = the_one(list(alike(recording).filter(started_at__range=(end - SLACK, end + SLACK))[:CANDIDATES]))
    return later if later and before(later) == recording else None


def moment_of(recording: Recording, t: float) -> tuple[Recording, float]:
    """A flag's evidence may lie in the file before or after."""
    if t < 0 and (earlier := before(recording)):
        return earlier, t + earlier.duration
    if t >= recording.duration and (later := after(recording)):
        return later, t - recording.duration
    return recording, t
