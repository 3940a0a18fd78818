"""Text and pictures on a page, for the report and the sheet. Lengths are in millimetres."""

import io
from importlib.metadata import distribution
from pathlib import Path

from fpdf import FPDF

from webapp.exports import contents
from webapp.footage import thumbnails
from webapp.footage.recordings.models import Recording

GAP, LINE, LABEL_WIDTH = 6, 4.6, 24
INK, FAINT = (28, 32, 38), (96, 104, 116)
# DejaVu Sans, which matplotlib ships, covers the scripts of Europe and the Middle East. Unifont covers the others.
DEJAVU = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
UNIFONT = Path(__file__).with_name("fonts") / "unifont.ttf"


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

    def heading(self, recording: Recording, anonymous: bool) -> None:
        self.say(recording.name, size=16, bold=True)
        self.ln(3)
        for name, value in contents.facts(recording, anonymous).items():
            self.pen_for(name, faint=True)
            self.cell(LABEL_WIDTH, LINE, name)
            self.say(value)
            self.set_x(self.l_margin)

    def panel_width(self, columns: int) -> float:
        return (self.epw + GAP) / columns - GAP

    def storyboard(self, panels: list[contents.Panel], columns: int) -> None:
        for first in range(0, len(panels), columns):
            self._row_of(panels[first : first + columns], self.panel_width(columns))

    def _row_of(self, panels: list[contents.Panel], width: float) -> None:
        height = width * panels[0].picture.height / max(panels[0].picture.size)
        texts = ["\n".join([panel.time, panel.caption, panel.remarks]) for panel in panels]
        self.pen_for("".join(texts))
        lines = max(len(self.multi_cell(width, LINE, text, dry_run=True, output="LINES")) for text in texts)  # type: ignore[arg-type]
        self.keep_together(height + (lines + 1) * LINE)
        top = bottom = self.y
        for column, panel in enumerate(panels):
            left = self.l_margin + column * (width + GAP)
            self.image(io.BytesIO(thumbnails.jpeg(panel.picture)), left, top, h=height)
            self.set_xy(left, top + height + 1)
            self.say(panel.time, width, faint=True)
            self.say(panel.caption, width)
            self.say(panel.remarks, width, faint=True)
            bottom = max(bottom, self.y)
        self.set_xy(self.l_margin, bottom + 4)
