"""The timeline as a picture: a lane for each track, coloured second by second, under the alerts."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from emotions.events.drawing import ADDED_COLOUR, COLOURS
from emotions.events.flags import Flag
from emotions.expressions import name_of

_ALERT = "#c92a2a"


def plot_timeline(
    seconds: np.ndarray, labels: tuple[str, ...], flags: Sequence[Flag], duration: float, title: str
) -> Figure:
    """`seconds` holds TRACK_SECOND rows."""
    tracks = int(seconds["track"].max(initial=1))
    figure = Figure(figsize=(10, min(2.4 + 0.2 * tracks, 12)), dpi=120, layout="constrained")
    above, axes = figure.subplots(2, sharex=True, height_ratios=(1, min(3 + tracks, 40)))
    spans = [(flag.start, flag.end - flag.start) for flag in flags if flag.alert]
    above.broken_barh(spans, (0, 1), color=_ALERT)
    above.set_yticks([0.5], ["alerts"])
    above.tick_params(length=0)
    above.set_title(title.encode(errors="backslashreplace").decode(), loc="left", parse_math=False)

    legend = []
    for code in np.unique(seconds["expression"]).tolist():
        name = name_of(code, labels)
        colour = COLOURS.get(name, ADDED_COLOUR)
        bars = _bars(seconds[seconds["expression"] == code])
        axes.add_collection(PolyCollection(list(bars), facecolors=colour, linewidths=0, label=name))
        legend.append(Patch(color=colour, label=name))
    if legend:
        for text in figure.legend(handles=legend, loc="outside lower center", ncols=9, frameon=False).get_texts():
            text.set_parse_math(False)
    else:
        axes.text(0.5, 0.5, "No face was found.", ha="center", va="center", transform=axes.transAxes)
    axes.set(xlim=(0, duration or 1), ylim=(tracks + 0.5, 0.5), xlabel="seconds", ylabel="track")
    axes.yaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    return figure


def _bars(seconds: np.ndarray) -> np.ndarray:
    """The corners, (n, 4, 2), of one bar for each run of seconds in a track."""
    seconds = np.sort(seconds, order=["track", "second"])
    breaks = np.flatnonzero((np.diff(seconds["track"]) != 0) | (np.diff(seconds["second"]) > 1))
    first, last = seconds[np.append(0, breaks + 1)], seconds[np.append(breaks, -1)]
    across = np.column_stack([first["second"], first["second"], last["second"] + 1, last["second"] + 1])
    return np.dstack([across, first["track"][:, None] + np.array([-0.4, 0.4, 0.4, -0.4])])
