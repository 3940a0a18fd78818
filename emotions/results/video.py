"""A copy of the footage with every face's box and label drawn on, and a frame around each alert."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from emotions.events.drawing import annotate
from emotions.events.flags import Flag
from emotions.media.base import Frame, Media, tick_of
from emotions.media.copies import write_h264
from emotions.readings import Readings, runs_of
from emotions.results.numbering import SAME_TIME


def write_video(path: Path, media: Media, readings: Iterable[Readings], flags: Sequence[Flag], rate: float) -> None:
    write_h264(_annotated(media, readings, [flag for flag in flags if flag.alert], rate), path)


def _annotated(media: Media, readings: Iterable[Readings], alerts: Sequence[Flag], rate: float) -> Iterator[Frame]:
    """A sample's faces stay until the next sample is due."""
    samples = (piece[rows] for piece in readings for rows in runs_of(piece.t))
    latest, coming = None, next(samples, None)
    for frame in media.frames(None):
        while coming and coming.t[0] <= frame.t + SAME_TIME:
            latest, coming = coming, next(samples, None)
        faces = latest if latest and tick_of(latest.t[0], rate) == tick_of(frame.t, rate) else None
        boxes = [alert.box for alert in alerts if alert.start <= frame.t <= alert.end]
        picture = annotate(frame.rgb, faces)
        for box in boxes:
            picture = annotate(picture, None, box)
        yield Frame(frame.t, picture)
