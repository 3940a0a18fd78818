"""What the report and the sheet both show."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from PIL.Image import Image

from emotions.events.coverage_wording import sentence_on
from emotions.events.wording import clock_time
from webapp.analysis.replaying import coverage_of
from webapp.footage.recordings.models import MediaKind, Recording
from webapp.review import corrections, storyboards, verdicts
from webapp.review.models import Comment, Scene, Verdict
from webapp.review.results import pictures

CAUTION = "Mien reports facial expressions, not feelings, intent or threat. A flag asks a person to look."
CLOCK = "%Y-%m-%d %H:%M:%S"


@dataclass(frozen=True)
class Panel:
    picture: Image
    time: str
    caption: str
    remarks: str  # what people made of it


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


def remarks_on(recording: Recording, scene: Scene) -> Iterator[str]:
    if scene.flag and (verdict := verdicts.in_force(scene.flag)):
        yield in_words(verdict)
    for correction in corrections.shown_at(recording, scene.t):
        deed = f"The model read {correction.read_as}; corrected to {correction.expression}"
        yield signed(deed, correction.by, correction.at)


def facts(recording: Recording, anonymous: bool) -> dict[str, str]:
    start, settings = recording.clock_at(0), recording.current.settings
    length = "" if recording.kind == MediaKind.PHOTO else f", {clock_time(recording.duration)} long"
    known = {
        "Source": recording.source.name,
        "Start": f"{start:{CLOCK} %Z}" if start else "Not known; times count from the first frame",
        "Footage": f"{recording.kind}, {recording.width}×{recording.height}{length}".capitalize()
        + (", cut short" if recording.truncated else ""),
        "Coverage": sentence_on(coverage_of(recording)),
        "SHA-256": recording.sha256,
        "Model": recording.current.model_name + ", by an earlier reading method" * recording.current.by_earlier_method,
        "Settings": f"Sensitivity {settings['sensitivity']:g}, groups of {settings['group_size']} or more, "
        f"ignored zones: {len(settings['ignored_zones'])}",
        "Exported": f"{timezone.localtime():{CLOCK} %Z}",
    }
    return {**known, "View": "Anonymous: line drawings, with no pixel from the camera"} if anonymous else known


def panels(recording: Recording, width: int, anonymous: bool) -> list[Panel]:
    """The storyboard, with pictures that fit into a square of this width."""
    scenes = list(storyboards.scenes_of(recording).prefetch_related("flag__verdicts"))
    view = pictures.View.of(recording, width=width * recording.width // max(recording.width, recording.height))
    drawn = pictures.draw_all(view, [(s.t, s.box) for s in scenes], annotated=True, anonymous=anonymous)
    return [
        Panel(
            picture,
            time_in(recording, scene.t),
            " ".join(scene.caption.split()),
            "\n".join(remarks_on(recording, scene)),
        )
        for scene, picture in zip(scenes, drawn, strict=True)
    ]
