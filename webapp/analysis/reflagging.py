"""Flags, timelines and coverage under new settings, from the stored readings."""

from emotions.events.flagger import Flagger
from emotions.events.flags import FlagSettings
from webapp.analysis import chunks, coverage, event_detection, flagging, strips
from webapp.analysis.stored_coverage import to_stored
from webapp.core.jobs.running import Claim
from webapp.footage import announce
from webapp.footage.recordings.models import Analysis, Recording


def flag_again(claim: Claim, analysis: int) -> None:
    recording = Recording.objects.select_related("analysis", "source").get(analysis=analysis)
    settings = recording.source.flag_settings()
    while True:
        summarise(claim, recording, settings)
        if not recording.current.by_earlier_method:
            raise_flags(claim, recording, settings)
        with claim.writing():
            used, settings = settings, event_detection.present_settings(recording)
            if used == settings:
                event_detection.adopt_settings(recording)
                announce.recording_changed(recording)
                announce.source_changed(recording.source_id)
                return
        recording.refresh_from_db(fields=["source"])


def summarise(claim: Claim, recording: Recording, settings: FlagSettings) -> None:
    for chunk in claim.through(chunks.in_order(recording.current)):
        summary = chunks.summary_of(chunks.readings_of(chunk), recording.media_info(), settings)
        if summary != bytes(chunk.summary):
            with claim.writing():
                chunk.summary = summary
                chunk.save(update_fields=["summary"])
    strip = strips.strip(recording, chunks.summaries(recording.current))
    covered = to_stored(coverage.measure(recording, settings))
    with claim.writing():
        Analysis.objects.filter(pk=recording.analysis_id).update(strip=strip, coverage=covered)


def raise_flags(claim: Claim, recording: Recording, settings: FlagSettings) -> None:
    flagger = Flagger(recording.media_info(), settings)
    for chunk in claim.through(chunks.in_order(recording.current)):
        flagger.update(chunks.readings_of(chunk), chunk.end)
    flagger.finish()
    with claim.writing():
        recording.flags.update(current=False)
        flagging.store(recording, flagging.without_repeats(recording, flagger.flags))
        flagging.forget_unraised(recording)
        announce.flags_replaced(recording)
    event_detection.store_overview(claim, recording)
