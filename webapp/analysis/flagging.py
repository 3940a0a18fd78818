"""Storing the engine's flags. When an event is raised again, it gets its old row back, and so its verdicts."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta

from emotions.events import flags as engine
from webapp.analysis import signals
from webapp.analysis.boxes import overlap
from webapp.analysis.models import Flag
from webapp.footage import announce
from webapp.footage.recordings.models import Recording

SAME_NAME = ("number", "kind", "start", "end", "raised_at", "expression", "strength", "sentence", "tracks")
STORED = (*SAME_NAME, "box", "evidence", "alert", "ongoing", "current")
SAME_PLACE = 0.5
LONGEST_KEPT = timedelta(minutes=6)


def store(recording: Recording, flags: Sequence[engine.Flag]) -> list[Flag]:
    """Store new and changed flags, tell of those that are news, and return their rows."""
    if not flags:
        return []
    rows = recording.flags.defer("evidence")
    numbers = [flag.number for flag in flags]
    known = {row.number: row for row in rows.filter(current=True, number__range=(min(numbers), max(numbers)))}
    span = {"start__lte": max(flag.end for flag in flags), "end__gte": min(flag.start for flag in flags)}
    known |= pair_up([flag for flag in flags if flag.number not in known], list(rows.filter(current=False, **span)))

    stored = [known.get(flag.number) or Flag(recording=recording) for flag in flags]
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


def without_repeats(recording: Recording, flags: Sequence[engine.Flag]) -> Sequence[engine.Flag]:
    """The margins of a kept recording may show a neighbour's event. That stays with the recording that has it."""
    start = recording.started_at
    if not (recording.kept_live and start and any(flag.is_alert for flag in flags)):
        return flags
    near = (start - LONGEST_KEPT, start + LONGEST_KEPT)
    kept = Recording.objects.filter(source=recording.source_id, kept_live=True, started_at__range=near)
    offsets = {pk: (other - start).total_seconds() for pk, other in kept.values_list("pk", "started_at")}
    rows = list(Flag.objects.filter(recording__in=offsets, alert=True).defer("evidence"))
    for row in rows:
        row.start, row.end = (t + offsets[row.recording_id] for t in (row.start, row.end))

    def is_ours(flag: engine.Flag) -> bool:
        holders = {row.recording_id for row in rows if is_same_event(flag, row)}
        return not holders or recording.pk in holders

    return list(filter(is_ours, flags))


def pair_up(flags: Sequence[engine.Flag], earlier: Sequence[Flag]) -> dict[int, Flag]:
    """For the number of each flag, the earlier row that shows the same event, if there is one. No row is used twice."""
    pairs = []
    waiting, under_way = sorted(earlier, key=lambda row: -row.start), list[Flag]()
    for flag in sorted(flags, key=lambda flag: flag.start):
        while waiting and waiting[-1].start <= flag.end:
            under_way.append(waiting.pop())
        under_way = [row for row in under_way if row.end >= flag.start]
        pairs += [(unlikeness(flag, row), flag.number, row) for row in under_way if is_same_event(flag, row)]

    paired: dict[int, Flag] = {}
    taken = set()
    for _, number, row in sorted(pairs, key=lambda pair: pair[:2]):
        if number not in paired and row.pk not in taken:
            paired[number] = row
            taken.add(row.pk)
    return paired


def is_same_event(flag: engine.Flag, row: Flag) -> bool:
    # One event gives one alert, whose kind may depend on the settings; a person can have a note of each kind.
    same_sort = flag.is_alert == row.alert and (row.alert or flag.kind == row.kind)
    same_time = flag.start <= row.end and row.start <= flag.end
    return same_sort and same_time and overlap(flag.box, row.box) >= SAME_PLACE


def unlikeness(flag: engine.Flag, row: Flag) -> tuple[bool, float, float]:
    return flag.expression != row.expression, abs(flag.start - row.start), -overlap(flag.box, row.box)


def forget_unraised(recording: Recording) -> None:
    """Delete the flags that were not raised again, except those that somebody has judged."""
    recording.flags.filter(current=False, verdict=None).delete()


def for_engine(row: Flag) -> engine.Flag:
    members = tuple(engine.Member(**member) for member in row.evidence["members"])
    evidence = engine.Evidence(**{**row.evidence, "members": members})
    same = {name: getattr(row, name) for name in SAME_NAME}
    return engine.Flag(**same, box=tuple(row.box), evidence=evidence, open=row.ongoing)
