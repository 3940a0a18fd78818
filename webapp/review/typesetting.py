"""Text and pictures on a page, for reports and sheets. Lengths are in millimetres."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

from fpdf import FPDF
from PIL.Image import Image

from webapp.analysis.models import Flag
from webapp.footage import thumbnails
from webapp.review import comments, evidence, verdicts, wording
from webapp.review.fonts import DEJAVU, UNIFONT
from webapp.review.models import Comment

GAP, LINE, LABEL_WIDTH = 6, 4.6, 24
INK, FAINT = (28, 32, 38), (96, 104, 116)
A4, MARGIN = (210, 297), 16


@dataclass(frozen=True)
class Panel:
    picture: Image
    time: str
    caption: str
    remarks: str  # what people made of it


class Pages(FPDF):
    def __init__(self, size: tuple[float, float], margin: float) -> None:
        super().__init__(format=size)
        self.add_font("text", "", DEJAVU / "DejaVuSans.ttf")
        self.add_font("text", "B", DEJAVU / "DejaVuSans-Bold.ttf")
        self.alias_nb_pages("")  # else "{nb}" in a comment would become the count of pages
        self.set_margins(margin, margin)
        self.set_auto_page_break(True, margin + GAP)
        self.c_margin = 0
        self.add_page()

    def pen_for(self, text: str, size: float = 9, *, bold: bool = False, faint: bool = False) -> None:
        self.set_font("text", "B" if bold else "", size)
        self.set_text_color(*(FAINT if faint else INK))
        self.set_text_shaping(not text.isascii())  # joins Arabic letters, and runs them from the right
        known = self.current_font.cmap  # type: ignore[union-attr]
        if "others" not in self.fonts and any(ord(sign) not in known for sign in text if sign.isprintable()):
            self.add_font("others", "", UNIFONT)  # which takes a second
            self.set_fallback_fonts(["others"], exact_match=False)

    def say(self, text: str, width: float = 0, size: float = 9, *, bold: bool = False, faint: bool = False) -> None:
        if text:
            self.pen_for(text, size, bold=bold, faint=faint)
            self.multi_cell(width, LINE * size / 9, text, align="L", new_x="LEFT", new_y="NEXT")

    def keep_together(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()

    def heading(self, title: str, facts: dict[str, str]) -> None:
        self.say(title, size=16, bold=True)
        self.ln(3)
        self.facts(facts)

    def facts(self, facts: dict[str, str]) -> None:
        for name, value in facts.items():
            self.keep_together(LINE)
            self.pen_for(name, faint=True)
            self.cell(LABEL_WIDTH, LINE, name)
            self.say(value)
            self.set_x(self.l_margin)

    def panel_width(self, columns: int) -> float:
        return (self.epw + GAP) / columns - GAP

    def storyboard(self, panels: list[Panel], columns: int) -> None:
        for first in range(0, len(panels), columns):
            self._row_of(panels[first : first + columns], self.panel_width(columns))

    def _row_of(self, panels: list[Panel], width: float) -> None:
        heights = [width * panel.picture.height / max(panel.picture.size) for panel in panels]
        height = max(heights)
        texts = ["\n".join([panel.time, panel.caption, panel.remarks]) for panel in panels]
        self.pen_for("".join(texts))
        lines = max(len(self.multi_cell(width, LINE, text, dry_run=True, output="LINES")) for text in texts)  # type: ignore[arg-type]
        self.keep_together(height + (lines + 1) * LINE)
        top = bottom = self.y
        for column, panel in enumerate(panels):
            left = self.l_margin + column * (width + GAP)
            self.image(io.BytesIO(thumbnails.jpeg(panel.picture)), left, top, h=heights[column])
            self.set_xy(left, top + height + 1)
            self.say(panel.time, width, faint=True)
            self.say(panel.caption, width)
            self.say(panel.remarks, width, faint=True)
            bottom = max(bottom, self.y)
        self.set_xy(self.l_margin, bottom + 4)


class Report(Pages):
    def __init__(self, title: str, facts: dict[str, str]) -> None:
        super().__init__(A4, MARGIN)
        self.set_title(title)
        self.heading(title, facts)

    def footer(self) -> None:
        self.set_y(-MARGIN)
        self.pen_for(wording.CAUTION, 7, faint=True)
        self.cell(self.epw - 10, LINE, wording.CAUTION)
        self.cell(10, LINE, str(self.page_no()), align="R")

    def section(self, title: str, first_height: float) -> None:
        self.ln(GAP)
        self.keep_together(first_height + 2 * GAP)
        self.say(title, size=12, bold=True)
        self.ln(2)

    def review_of(self, flag: Flag) -> None:
        self.say(evidence.in_words(flag))
        in_force = verdicts.in_force(flag)
        self.say(wording.in_words(in_force) if in_force else "Not yet judged")
        for verdict in verdicts.history_of(flag):
            if verdict != in_force:
                self.say(f"No longer in force: {wording.in_words(verdict)}", faint=True)
        self.thread(comments.comments_on(flag))

    def thread(self, written: Iterable[Comment]) -> None:
        for comment in written:
            self.ln(1)
            self.say(wording.heading_of(comment), faint=True)
            self.say(comment.text)
