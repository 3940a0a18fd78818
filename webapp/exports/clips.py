"""A flag as a short, silent, annotated video."""

from collections.abc import Iterator

import numpy as np

from emotions.inference import SAMPLE_RATE
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from webapp.analysis import chunks
from webapp.analysis.models import Flag
from webapp.core.storage import scratch_file
from webapp.footage.media import open_for_viewing
from webapp.footage.recordings.models import MediaKind
from webapp.review.moments import nearest_moment
from webapp.review.results import pictures

LEAD_SECONDS, LONGEST_SECONDS, FRAME_RATE = 3, 30, 15
WIDEST = 1280


def clip(flag: Flag, anonymous: bool) -> bytes:
    recording = flag.recording
    view = pictures.View.of(recording, width=min(recording.width, WIDEST))
    frames = video_frames if recording.kind == MediaKind.VIDEO else photo_frames
    with scratch_file("clip.mp4") as path:
        write_h264(frames(flag, view, anonymous), path)
        return path.read_bytes()


def outline_at(flag: Flag, t: float) -> pictures.Box | None:
    return flag.box if flag.start <= t <= flag.end else None


def video_frames(flag: Flag, view: pictures.View, anonymous: bool) -> Iterator[Frame]:
    recording = flag.recording
    start = max(flag.start - LEAD_SECONDS, 0)
    end = min(flag.end + LEAD_SECONDS, start + LONGEST_SECONDS)
    readings = chunks.between(recording.current, start - 1, end + 1)

    def drawn(t: float, rgb: np.ndarray | None) -> Frame:
        return Frame(t, view.draw(rgb, nearest_moment(readings, t), outline_at(flag, t)))

    if anonymous:
        end = min(end, max(recording.duration, recording.current.analysed_until))
        return (drawn(t, None) for t in np.arange(start, end, 1 / SAMPLE_RATE).tolist())
    return (drawn(frame.t, frame.rgb) for frame in open_for_viewing(recording).frames(FRAME_RATE, start, end))


def photo_frames(flag: Flag, view: pictures.View, anonymous: bool) -> Iterator[Frame]:
    """The flag's photos and the one before them, for a second each."""
    times = flag.recording.photo_times or [0.0]
    shown = [*[t for t in times if t < flag.start][-1:], *(t for t in times if outline_at(flag, t))]
    shots = [(t, outline_at(flag, t)) for t in shown[:LONGEST_SECONDS]]
    for second, picture in enumerate(pictures.draw_all(view, shots, annotated=True, anonymous=anonymous)):
        yield Frame(second, np.asarray(picture))
        yield Frame(second + 0.95, np.asarray(picture))  # a video ends with its last frame
