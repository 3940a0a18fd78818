"""The one writer of results, for files, cameras and flagging again. Call it in a transaction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from emotions.events.coverage import Coverage
from emotions.events.flags import Flag, FlagSettings
from emotions.inference import Chunk
from emotions.readings import Readings
from webapp.accounts import audit
from webapp.accounts.models import Action
from webapp.analysis import flagging, signals
from webapp.analysis.chunks import packed, summary_of
from webapp.analysis.stored_coverage import to_stored
from webapp.footage import announce
from webapp.footage.recordings.models import Analysis, Recording
from webapp.footage.sources.models import Source


def update(analysis: Analysis, **facts: Any) -> None:
    Analysis.objects.filter(pk=analysis.pk).update(**facts)
    vars(analysis).update(facts)


def present_settings(recording: Recording) -> FlagSettings:
    """Those of its source, which cannot change before the transaction ends."""
    source = Recording.objects.values_list("source", flat=True).get(pk=recording.pk)
    return Source.objects.select_for_update(no_key=True).get(pk=source).flag_settings()


def adopt_settings(analysis: Analysis) -> FlagSettings:
    settings = present_settings(analysis.recording)
    # The column says what the flags were raised with, and those of an earlier method are not raised again.
    update(analysis, outdated=False, **({} if analysis.by_earlier_method else {"settings": asdict(settings)}))
    return settings


def add_readings(analysis: Analysis, chunk: Chunk[Readings], settings: FlagSettings) -> None:
    summary = summary_of(chunk.readings, analysis.recording.media_info(), settings)
    content = {"summary": summary, "samples": packed(chunk.samples), "readings": chunk.readings.to_bytes()}
    stored = analysis.chunks.create(start=chunk.start, end=chunk.end, **content)
    if analysis.is_shown:
        announce.readings_added(analysis.recording, [stored])


def add_flags(analysis: Analysis, flags: Sequence[Flag]) -> None:
    """New and changed ones. Those of an analysis that is not shown yet wait for `replace_flags`."""
    if analysis.is_shown:
        flagging.announce_changes(analysis.recording, flagging.store(analysis.recording, flags))


def advance(analysis: Analysis, until: float, length: float, coverage: Coverage | None) -> None:
    progress = min(until / length, 0.99) if length else 0
    update(analysis, analysed_until=until, progress=progress, coverage=coverage and to_stored(coverage))
    announce.recording_changed(analysis.recording)


def start_afresh(analysis: Analysis) -> None:
    """Event detection is cheap, so after a crash it starts again. Its flags find their rows, and so keep their ids."""
    if analysis.chunks.all().delete()[0] and analysis.is_shown:
        analysis.recording.flags.update(current=False)
        announce.results_reset(analysis.recording)


def replace_flags(recording: Recording, flags: Sequence[Flag], cause: str) -> None:
    """No flag is deleted: one that is not raised again keeps its id, and says so."""
    alerts = recording.flags.filter(alert=True, current=True).values_list("pk", flat=True)
    before, ours = set(alerts.all()), flagging.own_among(recording, flags)
    recording.flags.update(current=False, ongoing=False)
    flagging.store(recording, ours, found_later=True)
    announce.flags_replaced(recording)
    after = set(alerts.all())
    changes = {"no longer raised": before - after, "raised": after - before}
    if told := [f"alerts {what}: {', '.join(map(str, sorted(ids)))}" for what, ids in changes.items() if ids]:
        audit.record(Action.CHANGED, recording, f"{cause}; {'; '.join(told)}")


def show(analysis: Analysis) -> None:
    """Put an analysis in the place of its recording's present one."""
    recording, previous = analysis.recording, analysis.recording.current
    signals.replacing_analysis.send(Analysis, analysis=previous)
    recording.analysis, recording.next_analysis = analysis, None
    recording.save(update_fields=["analysis", "next_analysis"])
    previous.delete()
    announce.results_reset(recording)
