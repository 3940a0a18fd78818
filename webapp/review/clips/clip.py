"""A span of a recording, with what is clear in it."""

from dataclasses import dataclass, field

from emotions.events.shots import NEAR_SECONDS
from emotions.results.redaction import person_in
from webapp.analysis import chunks
from webapp.analysis.models import Flag
from webapp.footage.recordings.models import MediaKind, Recording
from webapp.review.moments import ROUNDING

LEAD_SECONDS = 3
LONGEST_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Clip:
    start: float
    end: float
    people: list[dict[str, float]] = field(default_factory=list)  # each with the fields of a `Person`
    regions: list[list[float]] = field(default_factory=list)
    labels: bool = False


def length_of(recording: Recording) -> float:
    return max(recording.duration, recording.current.analysed_until, *recording.photo_times[-1:])


def photos_in(recording: Recording, start: float, end: float) -> list[float]:
    """Their times. A photo stays on show until the next."""
    times = recording.photo_times or [0.0]
    return [t for t in times if t <= start + ROUNDING][-1:] + [t for t in times if start + ROUNDING < t <= end]


def span_around(flag: Flag) -> tuple[float, float]:
    """With some seconds before and after it, or with the photo before it."""
    if flag.recording.kind != MediaKind.VIDEO:
        return max((t for t in flag.recording.photo_times if t < flag.start), default=flag.start), flag.end
    start = max(flag.start - LEAD_SECONDS, 0)
    return start, min(flag.end + LEAD_SECONDS, length_of(flag.recording) or flag.end, start + LONGEST_SECONDS)


def members_of(flag: Flag) -> list[dict[str, float]]:
    """Nobody, if the present analysis does not raise it: its tracks' numbers may be other people's by now."""
    if not flag.current:
        return []
    analysis, members = flag.recording.current, flag.evidence["members"]
    # Evidence may lie in the file before or after.
    times = {member["track"]: min(max(member["after_t"], 0), length_of(flag.recording)) for member in members}
    found = (chunks.nearest_of_track(analysis, track, t, NEAR_SECONDS) for track, t in times.items())
    return [person_in(reading.t[0], reading.box[0])._asdict() for reading in found if reading]


def clip_of(flag: Flag) -> Clip:
    return Clip(*span_around(flag), members_of(flag))
