"""A package's report, for a reader who has never heard of Mien."""

from datetime import datetime

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone
from PIL import Image

from webapp.accounts.models import Action, Entry
from webapp.core.jobs.progress import note_progress
from webapp.incidents import story
from webapp.incidents.models import Incident, Package, Part
from webapp.review import comments, wording
from webapp.review.clips.clip import Clip
from webapp.review.clips.rendering import renderer_at
from webapp.review.typesetting import LINE, Panel, Report

COLUMNS, PICTURE_PIXELS = 2, 900
MEANING = (
    "A flag, or an alert, means that Mien detected a change in some facial expressions. It does not say what anybody "
    "felt, meant or did, nor who they are, and it is no evidence of a threat or an offence. Mien can be wrong. It "
    "misses faces that are small, covered or turned away, so the lack of a flag does not mean that nothing happened. "
    "A verdict is a reviewer's opinion. A mark is a span that a person chose: Mien did not raise it."
)
REDACTION = (
    "In the clips and in these pictures everything is obscured, except the faces and regions that a reviewer chose. "
    "A chosen face is obscured too while Mien cannot be sure that it is the same person. The clips have no sound."
)
CHECKING = "To check that no file has changed, unpack the package and run: sha256sum -c SHA256SUMS"


def viewings(incident: Incident) -> QuerySet[Entry]:
    """The audit log's entries on who saw or exported the incident or its footage."""
    recordings = [str(recording.pk) for recording in story.recordings_of(incident.story)]
    about = Q(kind="incident", subject_id=str(incident.pk)) | Q(kind="recording", subject_id__in=recordings)
    return Entry.objects.filter(about, action__in=(Action.VIEWED, Action.EXPORTED))


def on_clock(moment: datetime | None) -> str:
    return f"{timezone.localtime(moment):{wording.CLOCK}}"


def span_of(part: Part, start: float, end: float) -> str:
    if not part.recording:
        return f"{on_clock(part.started_at)} to {on_clock(part.ended_at)}"
    span = " to ".join(wording.time_in(part.recording, t) for t in (start, end))
    return span if part.started_at else f"{span} from the first frame of {part.recording.name}"


class IncidentReport(Report):
    def part(self, number: int, part: Part) -> None:
        self.keep_together(4 * LINE)
        self.say(f"{number}. {part.source.name}, {span_of(part, part.start, part.end)}", bold=True)
        if not part.flag:
            self.say(part.sentence)
            return
        self.say(f"Flagged by Mien: {part.sentence}")
        if not part.flag.current:
            self.say("The current settings no longer raise this flag.", faint=True)
        self.review_of(part.flag)

    def clip(self, part: Part, clip: Clip, name: str) -> None:
        chosen = f"People left clear: {len(clip.people)}. Regions left clear: {len(clip.regions)}"
        self.say(f"{name}, {span_of(part, clip.start, clip.end)}. {chosen}.", faint=True)

    def footage(self, package: Package) -> None:
        for recording in story.recordings_of(package.incident.story):
            self.keep_together(9 * LINE)
            self.say(recording.name, bold=True)
            facts = wording.facts(recording, anonymous=False)
            del facts["Exported"]
            self.facts(facts)
            if len(originals := recording.originals.all()) > 1:
                self.say("\n".join(f"{original.sha256}  {original.name}" for original in originals), size=7)
            self.ln(3)

    def audit_log(self, incident: Incident) -> None:
        alike = viewings(incident).values("actor", "action", "kind", "subject", "detail")
        for entry in alike.annotate(times=Count("pk"), first=Min("at"), last=Max("at")).order_by("first"):
            detail = f" ({entry['detail']})" if entry["detail"] else ""
            again = f", {entry['times']} times until {on_clock(entry['last'])}" if entry["times"] > 1 else ""
            deed = "{actor} {action} the {kind} “{subject}”".format(**entry)
            self.say(f"{on_clock(entry['first'])}  {deed}{detail}{again}")
        if not alike.exists():
            self.say("Nobody, before this package was made.")


def panel_of(shot: story.Shot, clip: Clip, anonymous: bool) -> Panel:
    note_progress()
    frame = renderer_at(shot.recording, clip, shot.t, anonymous=anonymous, widest=PICTURE_PIXELS).still(shot.t)
    place = f"{shot.part.source.name}, {wording.time_in(shot.recording, shot.t)}"
    return Panel(Image.fromarray(frame.rgb), place, " ".join(shot.caption.split()), "")


def report(package: Package, clips: dict[Part, Clip], names: dict[Part, str]) -> bytes:
    incident = package.incident
    facts = {
        "Incident": f"Number {incident.pk}, {incident.state}",
        "Opened": f"{on_clock(incident.created_at)}, by {incident.by}",
        "Cameras": ", ".join(sorted({part.source.name for part in incident.story})) or "None",
        "Made": f"{timezone.localtime():{wording.CLOCK} %Z}",
        "Pictures": "Line drawings, with no pixel from the cameras" if package.anonymous else REDACTION,
        "Originals": "Included, and not redacted" if package.originals else "Not included; their hashes are below",
        "Checking": CHECKING,
    }
    pdf = IncidentReport(incident.name, facts)
    pdf.section("What a flag does not mean", 3 * LINE)
    pdf.say(MEANING)

    pdf.section("Time line", 4 * LINE)
    for number, part in enumerate(incident.story, 1):
        pdf.part(number, part)
        if part in clips:
            pdf.clip(part, clips[part], names[part])
        else:
            pdf.say("There is no footage of this span.", faint=True)
        pdf.ln(3)
    if written := comments.comments_on(incident):
        pdf.section("Comments", 2 * LINE)
        pdf.thread(written)

    pdf.section("Storyboard", pdf.panel_width(COLUMNS))
    shots = story.storyboard(incident.story)
    for first in range(0, len(shots), COLUMNS):  # a row at a time, so that few pictures are held
        row = shots[first : first + COLUMNS]
        pdf.storyboard([panel_of(shot, clips[shot.part], package.anonymous) for shot in row], COLUMNS)

    pdf.section("The original footage, and how it was analysed", 9 * LINE)
    pdf.footage(package)
    if package.with_audit_log:
        pdf.section("Who viewed and exported it", LINE)
        pdf.audit_log(incident)
    return bytes(pdf.output())
