"""How reports and tables put times, verdicts and the facts of a recording."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from emotions.events.coverage_wording import sentence_on
from emotions.events.wording import clock_time
from webapp.analysis.replaying import coverage_of
from webapp.footage.recordings.models import MediaKind, Recording, Status
from webapp.review import verdicts
from webapp.review.models import Comment, Verdict

CAUTION = "Mien reports facial expressions, not feelings, intent or threat. A flag asks a person to look."
CLOCK = "%Y-%m-%d %H:%M:%S"


def time_in(recording: Recording, t: float) -> str:
    """On the camera's clock if that is known, and else from the first frame."""
    moment = recording.clock_at(t)
    return f"{moment:{CLOCK}}.{moment.microsecond // 100_000}" if moment else clock_time(t)


def signed(deed: str, by: str, at: datetime) -> str:
    return f"{deed} by {by}, {timezone.localtime(at):{CLOCK}}"


def in_words(verdict: Verdict) -> str:
    undone = f" (undone {timezone.localtime(verdict.undone_at):{CLOCK}})" if verdict.undone_at else ""
    return signed(verdicts.DEEDS[verdict.status].capitalize(), verdict.by, verdict.at) + undone


def heading_of(comment: Comment) -> str:
    return signed("Comment", comment.by, comment.at)


def title_of(recording: Recording) -> str:
    start = recording.clock_at(0)
    return f"{recording.source.name}, {f'{start:{CLOCK}}' if start else recording.name}"


def settings_in_words(settings: dict[str, Any]) -> str:
    return (
        f"Sensitivity {settings['sensitivity']:g}, groups of {settings['group_size']} or more, "
        f"ignored zones: {len(settings['ignored_zones'])}"
    )


def facts(recording: Recording, anonymous: bool) -> dict[str, str]:
    start, settings = recording.clock_at(0), recording.current.settings
    length = "" if recording.kind == MediaKind.PHOTO else f", {clock_time(recording.duration)} long"
    reached = clock_time(recording.current.analysed_until)
    known = {
        "Source": recording.source.name,
        "Start": f"{start:{CLOCK} %Z}" if start else "Not known; times count from the first frame",
        **({"File": recording.name} if start else {}),  # else it is in the title
        "Footage": f"{recording.kind}, {recording.width}×{recording.height}{length}".capitalize()
        + (", cut short" if recording.truncated else ""),
        **({} if recording.current.status == Status.DONE else {"Analysed": f"Only the first {reached}"}),
        "Coverage": sentence_on(coverage_of(recording)),
        "SHA-256": recording.sha256,
        "Model": recording.current.model_name + ", by an earlier reading method" * recording.current.by_earlier_method,
        "Settings": settings_in_words(settings) if settings else "None yet",
        "Exported": f"{timezone.localtime():{CLOCK} %Z}",
    }
    return {**known, "View": "Anonymous: line drawings, with no pixel from the camera"} if anonymous else known
