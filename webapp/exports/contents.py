"""What the report and the sheet both show."""

from dataclasses import dataclass

from django.utils import timezone
from PIL.Image import Image

from emotions.events.coverage_wording import sentence_on
from emotions.events.wording import clock_time
from webapp.analysis.models import Flag
from webapp.analysis.replaying import coverage_of
from webapp.footage.recordings.models import MediaKind, Recording
from webapp.review import storyboards
from webapp.review.results import pictures

CAUTION = "Mien reports facial expressions, not feelings, intent or threat. A flag asks a person to look."
CLOCK = "%Y-%m-%d %H:%M:%S"


@dataclass(frozen=True)
class Panel:
    picture: Image
    time: str
    caption: str
    verdict: str


def time_in(recording: Recording, t: float) -> str:
    moment = recording.clock_at(t)
    return f"{moment:{CLOCK}} ({clock_time(t)})" if moment else clock_time(t)


def verdict_on(flag: Flag) -> str:
    if flag.verdict is None:
        return "Not yet judged"
    status = "Left open" if flag.status == "open" else flag.status.capitalize()
    return f"{status} by {flag.verdict.by}, {timezone.localtime(flag.verdict.at):{CLOCK}}"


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
    scenes = list(storyboards.scenes_of(recording).select_related("flag__verdict"))
    view = pictures.View.of(recording, width=width * recording.width // max(recording.width, recording.height))
    drawn = pictures.draw_all(view, [(s.t, s.box) for s in scenes], annotated=True, anonymous=anonymous)
    verdicts = [verdict_on(scene.flag) if scene.flag and scene.flag.verdict else "" for scene in scenes]
    return [
        Panel(picture, time_in(recording, scene.t), " ".join(scene.caption.split()), verdict)
        for scene, picture, verdict in zip(scenes, drawn, verdicts, strict=True)
    ]
