"""Copies of the videos that browsers cannot play."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from emotions.media.copies import write_playback_copy, write_remuxed
from emotions.media.files import open_media
from webapp.analysis.chunks import FOREVER
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.core.storage import local_path, scratch_file, storing
from webapp.footage import announce, library
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import Playback, Recording

COPIES_AT_ONCE = 3  # they can take hours, so their worker has one more thread, for the video that cameras keep


def playback_subject(recording: Recording) -> str:
    return f"playback:{recording.pk}"


def fail_to_copy(cause: Exception, recording: int) -> None:
    row = Recording.objects.filter(pk=recording)
    row.update(playback_error=str(cause))
    row.exclude(playback=Playback.READY).update(playback=Playback.FAILED)  # what plays in part goes on playing
    announce.recording_changed(Recording.objects.get(pk=recording))


@task("analysis.copy_for_playback", Lane.COPY, fail_to_copy, at_once=COPIES_AT_ONCE)
def copy_for_playback(claim: Claim, recording: int) -> None:
    """A silent H.264 copy of a video that browsers cannot play, or not to its end. A remuxed one plays unchecked."""
    row = Recording.objects.get(pk=recording)
    media = open_footage(row)
    if row.playback != Playback.READY:
        with scratch_file("playback.mp4") as path:
            if write_remuxed(media, path, claim.note_progress):
                play_from(path, row, claim.writing)
    playing = open_media(local_path(row.playback_copy)) if row.playback_copy else media
    if row.playback == Playback.READY and playing.plays_through(claim.note_progress):
        with claim.finishing():
            Recording.objects.filter(pk=recording).update(playback_checked=True)
        return
    with scratch_file("playback.mp4") as path:
        write_playback_copy(media, path, claim.note_progress)
        play_from(path, row, claim.finishing)


def play_from(path: Path, recording: Recording, transaction: Callable[[], AbstractContextManager]) -> None:
    with storing(path, f"{recording.folder}/playback.mp4") as stored_as, transaction():
        library.drop_playback_copy(recording)
        recording.playback, recording.playback_copy = Playback.READY, stored_as
        recording.save(update_fields=["playback", "playback_copy"])
        announce.recording_changed(recording)


def queue_copy(recording: Recording) -> None:
    queue_if(recording, recording.duration, playback=Playback.PREPARING)


def queue_check(recording: Recording) -> None:
    """After the analysis and after the copies that people wait for, since the original plays meanwhile."""
    queue_if(recording, FOREVER, playback=Playback.READY, playback_copy="", playback_checked=False)


def queue_if(recording: Recording, rank: float, **state: object) -> None:
    subject = playback_subject(recording)
    if Recording.objects.filter(pk=recording.pk, **state).exists() and not Job.objects.filter(subject=subject).exists():
        enqueue([copy_for_playback.job(recording=recording.pk).placed(subject, rank)])


def drop_job(recording: Recording) -> None:
    Job.objects.filter(subject=playback_subject(recording)).delete()
