"""Flags as rows. An event that is raised again gets its old row back, and so its id and its verdicts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta

from emotions.events import flags as engine
from emotions.events import repeats
from webapp.analysis import signals
from webapp.analysis.models import Flag
from webapp.footage import announce
from webapp.footage.recordings.models import Recording

SAME_NAME = ("number", "kind", "start", "end", "raised_at", "expression", "strength", "sentence", "tracks")
STORED = (*SAME_NAME, "box", "evidence", "alert", "ongoing", "current")
LONGEST_KEPT = timedelta(days=1)


def store(recording: Recording, flags: Sequence[engine.Flag], found_later: bool = False) -> list[Flag]:
    """Store new and changed flags, tell of those that are news, and return their rows."""
    if not flags:
        return []
    numbers = [flag.number for flag in flags]
    present = recording.flags.filter(current=True, number__range=(min(numbers), max(numbers))).defer("evidence")
    known = {row.number: row for row in present}
    span = {"start__lte": max(flag.end for flag in flags), "end__gte": min(flag.start for flag in flags)}
    earlier = list(recording.flags.filter(current=False, **span))
    pairs = repeats.pair_up([flag for flag in flags if flag.number not in known], list(map(for_engine, earlier)))
    known |= {number: earlier[place] for number, place in pairs.items()}

    stored = [known.get(flag.number) or Flag(recording=recording, found_later=found_later) for flag in flags]
    risen = [row for row, flag in zip(stored, flags, strict=True) if not row.pk or flag.strength > row.strength]
    for row, flag in zip(stored, flags, strict=True):
        for name in SAME_NAME:
            setattr(row, name, getattr(flag, name))
        row.box, row.evidence = list(flag.box), asdict(flag.evidence)
        row.alert, row.ongoing, row.current = flag.is_alert, flag.open, True
        row.save(update_fields=STORED if row.pk else None)
    signals.flags_raised.send(Flag, recording=recording, flags=risen)
    return stored


def announce_changes(recording: Recording, flags: Sequence[Flag]) -> None:
    announce.to_its_page(recording, *({"type": "flag", "id": flag.pk} for flag in flags))
    announce.to_workspace(recording, *({"type": "flag", "id": flag.pk} for flag in flags if flag.alert))


def own_among(recording: Recording, flags: Sequence[engine.Flag]) -> Sequence[engine.Flag]:
    """The margins of a kept recording may show the alerts of those beside it."""
    if not (recording.kept_live and (start := recording.started_at)):
        return flags
    near = (start - LONGEST_KEPT, start + timedelta(seconds=recording.duration))
    kept = Recording.objects.filter(source=recording.source_id, kept_live=True, started_at__range=near)
    own, others = list[engine.Flag](), list[engine.Flag]()
    for row in Flag.objects.filter(recording__in=kept, alert=True).select_related("recording"):
        offset = (row.recording.started_at - start).total_seconds()  # type: ignore[operator]
        alert = replace(for_engine(row), start=row.start + offset, end=row.end + offset)
        (own if row.recording_id == recording.pk else others).append(alert)
    return repeats.without_repeats(flags, own, others)


def for_engine(row: Flag) -> engine.Flag:
    members = tuple(engine.Member(**member) for member in row.evidence["members"])
    evidence = engine.Evidence(**{**row.evidence, "members": members})
    same = {name: getattr(row, name) for name in SAME_NAME}
    return engine.Flag(**same, box=tuple(row.box), evidence=evidence, open=row.ongoing)
