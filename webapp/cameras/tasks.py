"""Making a kept recording's video. Its readings and flags stay those of the live watch."""

import hashlib

from webapp.analysis import overview, tasks
from webapp.analysis.replaying import coverage_of
from webapp.analysis.stored_coverage import to_stored
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Lane
from webapp.core.storage import scratch_file, storing
from webapp.footage import announce
from webapp.footage.kept_video import KeptVideo
from webapp.footage.privacy.models import erase
from webapp.footage.recordings.models import Analysis, Playback, Recording, Status


def finish(recording: Recording, analysis: int) -> None:
    if Analysis.objects.filter(pk=analysis, status=Status.RUNNING).exists():
        tasks.end(tasks.load(analysis), Status.DONE)
    announce.recording_changed(recording)


def go_without_video(cause: Exception, recording: int, analysis: int) -> None:
    """The alerts stay, and so do the segments, which may still give their pictures."""
    Recording.objects.filter(pk=recording).update(playback=Playback.FAILED, playback_error=str(cause))
    finish(Recording.objects.get(pk=recording), analysis)


@task("cameras.complete_recording", Lane.COPY, go_without_video)  # at that lane's priority, the cameras go first
def complete_recording(claim: Claim, recording: int, analysis: int) -> None:
    row = Recording.objects.select_related("analysis").get(pk=recording)
    video = KeptVideo(row)
    if row.analysis_id == analysis:
        overview.store(claim, row)
        covered = to_stored(coverage_of(row))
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
            erase(video.folder)
            finish(row, analysis)
