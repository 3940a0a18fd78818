"""An incident in order of the clock."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median_low

from django.utils import timezone

from webapp.footage.recordings.models import Recording
from webapp.incidents.models import Part
from webapp.review.clips.clip import Clip, clip_of


@dataclass(frozen=True)
class Shot:
    """A frame of an incident's storyboard."""

    part: Part
    recording: Recording
    t: float
    caption: str

    @property
    def at(self) -> datetime | None:
        return self.recording.clock_at(self.t)


def place_in_story(at: datetime | None, part: Part, t: float) -> tuple:
    """What has no clock comes last, one recording after another."""
    return (0, at.timestamp(), part.pk) if at else (1, part.recording_id, t)


def in_order(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: place_in_story(part.started_at, part, part.start))


def shots_of(part: Part) -> list[Shot]:
    if not part.recording:
        return []
    moments = {(part.start + part.end) / 2: part.sentence}
    if part.flag:
        members = part.flag.evidence["members"]
        before, after = (median_low(member[time] for member in members) for time in ("before_t", "after_t"))
        # Evidence may lie in the file before or after, which the incident does not keep.
        moments = {before: "Just before"} if before >= 0 else {}
        moments[min(max(after, 0), part.recording.duration)] = part.sentence
    if part.clip:  # no picture shows what the reviewer left out
        moments = {min(max(t, part.clip["start"]), part.clip["end"]): words for t, words in moments.items()}
    return [Shot(part, part.recording, t, caption) for t, caption in moments.items()]


def storyboard(parts: Iterable[Part]) -> list[Shot]:
    shots = (shot for part in parts for shot in shots_of(part))
    return sorted(shots, key=lambda shot: place_in_story(shot.at, shot.part, shot.t))


def clip_for(part: Part) -> Clip:
    """At first an alert's members are clear, and in any other part nobody."""
    if part.clip:
        return Clip(**part.clip)
    return clip_of(part.flag) if part.flag else Clip(part.start, part.end)


def recordings_of(parts: Iterable[Part]) -> list[Recording]:
    return list({part.recording_id: part.recording for part in parts if part.recording}.values())


def overdue_since(part: Part) -> datetime | None:
    """When the retention period of its recording ended, if it has."""
    days = hasattr(part.source, "policy") and part.source.policy.retention_days
    if not (days and part.recording):
        return None
    return end if (end := part.recording.filed_at + timedelta(days=days)) < timezone.now() else None
