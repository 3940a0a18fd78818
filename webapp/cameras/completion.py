"""The job that makes a kept recording's video. Its readings and flags stay those of the live watch."""

import hashlib

from webapp.analysis import coverage, event_detection, scheduling
from webapp.analysis.stored_coverage import to_stored
from webapp.core.jobs.running import Claim
from webapp.core.storage import scratch_file, storing
from webapp.footage import announce
from webapp.footage.kept_video import KeptVideo
from webapp.footage.recordings.models import Analysis, Playback, Recording, Status


def complete(claim: Claim, recording: int, analysis: int) -> None:
    row = Recording.objects.select_related("analysis").get(pk=recording)
    video = KeptVideo(row)
    if row.analysis_id == analysis:
        event_detection.store_overview(claim, row)
        covered = to_stored(coverage.coverage_of(row))
        with claim.writing():
            Analysis.objects.filter(pk=analysis).update(coverage=covered)
    with scratch_file("kept.mp4") as path:
        video.write(path)
        with path.open("rb") as file:
            row.sha256, row.size = hashlib.file_digest(file, "sha256").hexdigest(), path.stat().st_size
        with storing(path, f"{row.folder}/original-0000") as stored_as, claim.finishing():
            row.originals.create(name=row.name, sha256=row.sha256, stored_as=stored_as)
            row.playback = Playback.READY
            row.save(update_fields=["sha256", "size", "playback"])
            video.rows.delete()
            if Analysis.objects.filter(pk=analysis, status=Status.RUNNING).update(progress=1):
                scheduling.end(row, Status.DONE)
            announce.recording_changed(row)


def fail(cause: Exception, recording: int, analysis: int) -> None:
    """The kept frames stay, and with them the alert's pictures."""
    Recording.objects.filter(pk=recording).update(playback=Playback.FAILED)
    scheduling.end(Recording.objects.get(pk=recording), Status.FAILED, str(cause))
