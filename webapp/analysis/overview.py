"""What is made of a whole recording: the library's strip, and in higher layers the storyboard."""

from webapp.analysis import chunks, results, signals, strips
from webapp.core.jobs.claims import Claim
from webapp.footage.recordings.models import Recording


def store(claim: Claim, recording: Recording) -> None:
    seconds = chunks.summaries(recording.current)
    strip = strips.strip(recording, seconds)
    with claim.writing():
        results.update(recording.current, strip=strip)
    signals.overview_due.send(Recording, claim=claim, recording=recording, seconds=seconds)
