"""The PDF report."""

from emotions.events.coverage_wording import sentence_on
from webapp.analysis.models import Flag
from webapp.analysis.replaying import coverage_of
from webapp.exports import contents
from webapp.exports.typesetting import GAP, LINE, Pages
from webapp.footage.recordings.models import Recording
from webapp.review import comments, evidence, verdicts
from webapp.review.serializers import with_reviews

A4, MARGIN = (210, 297), 16
COLUMNS, PICTURE_PIXELS = 2, 900


class Report(Pages):
    def footer(self) -> None:
        self.set_y(-MARGIN)
        self.pen_for(contents.CAUTION, 7, faint=True)
        self.cell(self.epw - 10, LINE, contents.CAUTION)
        self.cell(10, LINE, str(self.page_no()), align="R")

    def section(self, title: str, first_height: float) -> None:
        self.ln(GAP)
        self.keep_together(first_height + 2 * GAP)
        self.say(title, size=12, bold=True)
        self.ln(2)

    def flag(self, flag: Flag) -> None:
        self.keep_together(4 * LINE)
        span = " to ".join(contents.time_in(flag.recording, t) for t in (flag.start, flag.end))
        self.say(flag.sentence, bold=True)
        self.say(span if flag.current else f"{span}; not raised under the present settings", faint=True)
        self.say(evidence.in_words(flag))
        in_force = verdicts.in_force(flag)
        self.say(contents.in_words(in_force) if in_force else "Not yet judged")
        for verdict in verdicts.history_of(flag):
            if verdict != in_force:
                self.say(f"No longer in force: {contents.in_words(verdict)}", faint=True)
        for comment in comments.comments_on(flag):
            self.ln(1)
            self.say(contents.heading_of(comment), faint=True)
            self.say(comment.text)
        self.ln(3)


def report(recording: Recording, anonymous: bool) -> bytes:
    pdf = Report(A4, MARGIN)
    pdf.set_title(recording.name)
    pdf.heading(recording, anonymous)

    flags = with_reviews(recording.flags.shown()).order_by("start", "pk")
    pdf.section("Alerts", LINE)
    for flag in flags.filter(alert=True):
        pdf.flag(flag)
    if not flags.filter(alert=True).exists():
        coverage = coverage_of(recording)
        pdf.say("No group was flagged. " * (coverage.level != "none") + sentence_on(coverage))
    if judged_notes := flags.filter(alert=False, verdict__isnull=False):
        pdf.section("Reviewed notes on one person", LINE)
        for flag in judged_notes:
            pdf.flag(flag)

    pdf.section("Storyboard", pdf.panel_width(COLUMNS))
    pdf.storyboard(contents.panels(recording, PICTURE_PIXELS, anonymous), COLUMNS)
    return bytes(pdf.output())
