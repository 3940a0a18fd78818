from importlib.metadata import distribution
from pathlib import Path

# DejaVu Sans, which matplotlib ships, covers the scripts of Europe and the Middle East. Unifont covers the others.
DEJAVU = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
UNIFONT = Path(__file__).parents[1] / "exports" / "fonts" / "unifont.ttf"


def font_for(text: str) -> Path:
    return DEJAVU / "DejaVuSans.ttf" if max(text, default="") < "\u0700" else UNIFONT
