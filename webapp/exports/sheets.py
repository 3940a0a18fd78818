"""The storyboard as one PNG picture: a very tall page, cut off below its last line."""

import io
import threading

from pypdfium2 import PdfDocument

from webapp.exports import contents
from webapp.footage.recordings.models import Recording
from webapp.review import wording
from webapp.review.typesetting import GAP, Pages

PAGE = (300, 10_000)  # millimetres
WIDTH, COLUMNS, PICTURE_PIXELS = 2000, 3, 620

_rendering = threading.Lock()  # PDFium serves one thread at a time


def sheet(recording: Recording, anonymous: bool, redacted: bool) -> bytes:
    page, content = Pages(PAGE, GAP), io.BytesIO()
    page.heading(wording.title_of(recording), contents.facts(recording, anonymous, redacted))
    page.ln(GAP)
    page.storyboard(contents.panels(recording, PICTURE_PIXELS, anonymous, redacted), COLUMNS)
    page.say(wording.CAUTION, faint=True)
    unused = (page.h - page.y - GAP) * page.k
    with _rendering, PdfDocument(bytes(page.output())) as document:
        picture = document[0].render(WIDTH / (page.w_pt + 0.1), crop=(0, unused, 0, 0)).to_pil()
    picture.save(content, "PNG", compress_level=3)
    return content.getvalue()
