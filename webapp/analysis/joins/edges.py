"""The readings just beyond a recording's ends, in its own times and track numbers."""

import math
from contextlib import suppress
from dataclasses import replace

from emotions.classifiers.base import Model
from emotions.errors import InputError
from emotions.events.history import MEMORY
from emotions.faces.tracker import renumbered
from emotions.inference import read_faces, see
from emotions.readings import FrameReadings, Readings
from webapp.analysis import chunks
from webapp.analysis.joins import neighbours
from webapp.analysis.joins.models import LeadIn
from webapp.core.jobs.progress import note_progress
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import Recording, Status

EDGE_SECONDS = 3.0  # a face that was not seen this near to a join is not followed across it


def may_have_faces(recording: Recording, start: float) -> bool:
    analysis = recording.current
    return analysis.status != Status.DONE or bool(chunks.between(analysis, start, start + EDGE_SECONDS))


def file_before(recording: Recording) -> Recording | None:
    """Unless nobody is in view when it ends."""
    earlier = neighbours.before(recording)
    return earlier if earlier and may_have_faces(earlier, earlier.duration - EDGE_SECONDS) else None


def read_end_of(earlier: Recording, model: Model) -> FrameReadings:
    """Stored readings lack what tracking needs, so its last seconds are read again."""
    end, pieces = earlier.duration, [read_faces([], model, (earlier.width, earlier.height))]
    with suppress(InputError):  # its own analysis says what is wrong with it
        for chunk in see(open_footage(earlier), model, max(math.floor(end - MEMORY), 0), end):
            note_progress()
            pieces.append(replace(chunk.readings, t=(chunk.readings.t - end).round(3)))
    return FrameReadings.join(pieces)


def lead_in(recording: Recording) -> Readings | None:
    stored = LeadIn.objects.filter(analysis=recording.analysis_id, earlier=neighbours.before(recording)).first()
    return stored.readings if stored else None


def lead_out(recording: Recording) -> Readings | None:
    """The next file's lead-in shows the same faces as this one's end, and so tells which of its tracks are which."""
    later, end = neighbours.after(recording), recording.duration
    if not (later and (shared := lead_in(later)) and (start := chunks.between(later.current, 0, MEMORY))):
        return None
    if not (own := chunks.between(recording.current, end - EDGE_SECONDS, end)):
        return None
    return replace(renumbered(start, replace(shared, t=shared.t + end), own), t=(start.t + end).round(3))


def lacks_lead_in(recording: Recording) -> bool:
    """Whether the file before it came only after it was analysed."""
    analysis = recording.current
    is_settled = analysis.status == Status.DONE and not analysis.by_earlier_method and not recording.next_analysis_id
    earlier = is_settled and may_have_faces(recording, 0) and file_before(recording)
    return bool(earlier) and not LeadIn.objects.filter(analysis=analysis, earlier=earlier).exists()


def has_alert_at_a_join(recording: Recording) -> bool:
    """One that the next file could add to, or that the file before may have raised first."""
    alerts = recording.flags.filter(alert=True, current=True)
    runs_on = alerts.filter(end__gte=recording.duration - EDGE_SECONDS).exists() and lead_out(recording)
    runs_in = alerts.filter(raised_at__lt=EDGE_SECONDS).exists() and lead_in(recording)
    return recording.current.status == Status.DONE and bool(runs_on or runs_in)
