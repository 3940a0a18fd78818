"""Putting alerts and marks into an incident. Call these in a transaction that has locked it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from webapp.analysis.joins import neighbours
from webapp.analysis.models import Flag
from webapp.core.api.errors import conflict
from webapp.footage import announce, library
from webapp.footage.recordings.models import Recording
from webapp.incidents.models import Incident, Package, Part
from webapp.incidents.story import recordings_of
from webapp.review.clips.clip import LEAD_SECONDS
from webapp.review.marks.models import Mark
from webapp.review.marks.spans import recordings_under, span_in

MOST_PARTS = 500


def parts_for(flags: Iterable[Flag], marks: Iterable[Mark]) -> Iterator[Part]:
    for flag in flags:
        yield Part(source_id=flag.recording.source_id, recording=flag.recording, flag=flag)
        yield from parts_beyond(flag)
    for mark in marks:
        for recording in (recordings := recordings_under(mark)):
            start, end = span_in(mark, recording)
            yield Part(source_id=mark.source_id, recording=recording, mark=mark, span_start=start, span_end=end)
        if not recordings:
            yield Part(source_id=mark.source_id, mark=mark)


def parts_beyond(flag: Flag) -> Iterator[Part]:
    """A recorder may have cut the flag's span in two."""
    own, start, end = flag.recording, flag.start - LEAD_SECONDS, flag.end + LEAD_SECONDS
    if flag.start < 0 and (earlier := neighbours.before(own)):
        start = max(earlier.duration + start, 0)
        yield Part(source_id=own.source_id, recording=earlier, span_start=start, span_end=earlier.duration)
    if flag.end > own.duration and (later := neighbours.after(own)):
        yield Part(source_id=own.source_id, recording=later, span_end=min(end - own.duration, later.duration))


def add(incident: Incident, by: str, flags: Sequence[Flag] = (), marks: Sequence[Mark] = ()) -> None:
    """What it has already is passed over, but brings any of its footage that has arrived since."""
    present = {part.key for part in incident.parts.all()}
    offered = {part.key: part for part in parts_for(flags, marks)}
    new = [part for key, part in offered.items() if key not in present]
    if len(present) + len(new) > MOST_PARTS:
        raise conflict(f"An incident can hold at most {MOST_PARTS} alerts and marks.")
    for recording in sorted(recordings_of(new), key=lambda recording: recording.pk):
        if not library.lock(recording):
            raise conflict(f"“{recording}” has just been deleted.")
    incident.parts.filter(recording=None, mark__in=[part.mark for part in new if part.mark]).delete()
    for part in new:
        part.incident, part.by = incident, by
    Part.objects.bulk_create(new)
    announce_change(incident)


def announce_change(incident: Incident) -> None:
    for source in incident.parts.values_list("source", flat=True).distinct().order_by("source"):
        announce.source_changed(source)


def follow_recording(recording: Recording, **_: Any) -> None:
    """Its parts go with it to its new source. A mark on the old source's clock stays, so they get a copy of that."""
    for part in Part.objects.filter(recording=recording).select_related("mark"):
        if (mark := part.mark) and not mark.recording_id:
            same = {name: getattr(mark, name) for name in ("box", "text", "by", "at")}
            place = {"source": recording.source, "recording": recording, "start": part.start, "end": part.end}
            part.mark = Mark.objects.create(**same, **place)
        part.source = recording.source
        part.save()
        discard_packages(part)


def forget_choices(recording: Recording, **_: Any) -> None:
    """People and regions were chosen by their place in the old picture, where somebody else may be now."""
    for part in Part.objects.filter(recording=recording, clip__isnull=False):
        part.clip = {**(part.clip or {}), "people": [], "regions": []}
        part.save(update_fields=["clip"])


def discard_packages(instance: Part, **_: Any) -> None:
    Package.objects.filter(incident=instance.incident_id).delete()
