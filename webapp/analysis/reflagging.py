"""Flags under new settings, from the stored readings."""

from emotions.events.flagger import Flagger
from emotions.events.flags import FlagSettings
from webapp.analysis import reasoning
from webapp.jobs.running import Claim
from webapp.recordings import chunks
from webapp.recordings.models import Recording
from webapp.review import flagging
from webapp.updates import announce


def flag_again(claim: Claim, analysis: int) -> None:
    recording = Recording.objects.select_related("analysis", "source").get(analysis=analysis)
    settings = recording.source.flag_settings()
    while True:
        apply(claim, recording, settings)
        with claim.writing():
            used, settings = settings, reasoning.present_settings(recording)
            if used == settings:
                reasoning.adopt_settings(recording)
                announce.recording_changed(recording)
                announce.source_changed(recording.source_id)
                return


def apply(claim: Claim, recording: Recording, settings: FlagSettings) -> None:
    info = recording.media_info()
    flagger = Flagger(info, settings)
    for chunk in claim.through(chunks.in_order(recording.current)):
        readings = chunks.readings_of(chunk)
        flagger.update(readings, chunk.end)
        if (summary := chunks.summary_of(readings, info, settings)) != bytes(chunk.summary):
            with claim.writing():
                chunk.summary = summary
                chunk.save(update_fields=["summary"])
    flagger.finish()
    with claim.writing():
        recording.flags.update(current=False)
        flagging.store(recording, flagging.without_repeats(recording, flagger.flags))
        flagging.forget_unraised(recording)
        announce.flags_replaced(recording)
    reasoning.store_overview(claim, recording)
