"""The PDF report."""

from emotions.events.coverage_wording import sentence_on
from webapp.analysis.models import Flag
from webapp.analysis.replaying import coverage_of
from webapp.exports import contents
from webapp.footage.recordings.models import Recording
from webapp.review import wording
from webapp.review.marks.spans import marks_on, span_in
from webapp.review.serializers import with_reviews
from webapp.review.typesetting import LINE, Report

COLUMNS, PICTURE_PIXELS = 2, 900


class RecordingReport(Report):
    def flag(self, flag: Flag) -> None:
        self.keep_together(4 * LINE)
        span = " to ".join(wording.time_in(flag.recording, t) for t in (flag.start, flag.end))
        self.say(flag.sentence, bold=True)
        self.say(span if flag.current else f"{span}; not raised under the present settings", faint=True)
        self.review_of(flag)
        self.ln(3)


def report(recording: Recording, anonymous: bool, redacted: bool) -> bytes:
    pdf = RecordingReport(wording.title_of(recording), contents.facts(recording, anonymous, redacted))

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

    if marks := sorted(marks_on(recording), key=lambda mark: span_in(mark, recording)):
        pdf.section("Marked by people", 2 * LINE)
        for mark in marks:
            pdf.say(mark.sentence, bold=True)
            pdf.say(" to ".join(wording.time_in(recording, t) for t in span_in(mark, recording)), faint=True)
            pdf.ln(3)

    pdf.section("Storyboard", pdf.panel_width(COLUMNS))
    pdf.storyboard(contents.panels(recording, PICTURE_PIXELS, anonymous, redacted), COLUMNS)
    return bytes(pdf.output())
