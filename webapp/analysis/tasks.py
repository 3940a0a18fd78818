"""The work of an analysis, in its order, and what follows from its end."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from django.utils import timezone

from emotions.errors import Fault
from emotions.inference import Chunk, see
from emotions.inference import segments as segments_of
from emotions.media.copies import write_playback_copy, write_remuxed
from emotions.media.files import open_media
from webapp.analysis import chunks, event_detection, opening, overview, results, segments, signals
from webapp.analysis.batches import in_batches
from webapp.analysis.classifier import model_of_analysis
from webapp.analysis.joins import edges, neighbours
from webapp.analysis.opening import playback_subject
from webapp.analysis.replaying import coverage_of
from webapp.analysis.sample import script
from webapp.analysis.segments import subject_of
from webapp.analysis.stored_coverage import to_stored
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.core.storage import local_path, scratch_file, storing
from webapp.footage import announce, library
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import Analysis, Playback, Recording, Status

QUICK_SECONDS = 60
QUICK_PIXEL_SECONDS = 30 * 1920 * 1080
QUICK_PHOTOS = 30
QUICK_UNPACKING_BYTES = 10**9
QUICK_BYTES = 10**7  # for a file that does not state its length
AFTER_NEW_FOOTAGE = chunks.FOREVER  # as a job's rank
COPIES_AT_ONCE = 3  # they can take hours, so their worker has one more thread, for the video that cameras keep


def load(analysis: int) -> Analysis:
    row = Analysis.objects.select_related("recording__source").get(pk=analysis)
    if row.is_shown:
        row.recording.analysis = row
    return row


def fail(cause: Exception, analysis: int, **_: Any) -> None:
    sentence = f"{cause} The file is kept, and can be analysed again." if isinstance(cause, Fault) else str(cause)
    end(load(analysis), Status.FAILED, sentence)


def fail_to_copy(cause: Exception, recording: int) -> None:
    row = Recording.objects.filter(pk=recording)
    row.update(playback_error=str(cause))
    row.exclude(playback=Playback.READY).update(playback=Playback.FAILED)  # what plays in part goes on playing
    announce.recording_changed(Recording.objects.get(pk=recording))


@task("analysis.open", Lane.QUICK, fail)
def open_file(claim: Claim, analysis: int) -> None:
    """Analyses a short recording itself, and splits a long one."""
    row = load(analysis)
    media = opening.open_recording(claim, row)
    if row.recording.sample:
        detect_events(claim, row, in_batches(claim.through(script.chunks(model_of_analysis(row)))))
        return
    if is_quick(row.recording):
        detect_events(claim, row, in_batches(claim.through(see(media, model_of_analysis(row)))))
        return
    starts = [start for start, _ in segments_of(media.info)] if media.info.seekable else [0.0]
    with claim.finishing():
        split(row, starts)


@task("analysis.infer_segment", Lane.LONG, fail)
def infer_segment(claim: Claim, analysis: int, segment: int, start: float, end: float | None) -> None:
    segments.infer(claim, load(analysis), segment, start, end)


@task("analysis.join_segments", Lane.JOIN, fail)
def join_segments(claim: Claim, analysis: int, count: int) -> None:
    seen = (chunk for segment in range(count) for chunk in segments.follow(claim, analysis, segment))
    detect_events(claim, load(analysis), seen)


@task("analysis.flag_again", Lane.QUICK, fail)
def flag_again(claim: Claim, analysis: int) -> None:
    event_detection.detect_again(claim, load(analysis))


@task("analysis.measure_coverage", Lane.LONG)
def measure_coverage(claim: Claim, analysis: int) -> None:
    recording = load(analysis).recording
    coverage = coverage_of(recording)
    with claim.finishing():
        Analysis.objects.filter(pk=analysis, coverage__isnull=True).update(coverage=to_stored(coverage))
        announce.coverage_added(recording)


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


def begin(recording: Recording, for_lead_in: bool = False) -> None:
    """Results that the recording has stay in use until the new ones are complete."""
    analysis = Analysis.objects.create(recording=recording, for_lead_in=for_lead_in)
    column = "next_analysis" if recording.analysis_id else "analysis"
    setattr(recording, column, analysis)
    recording.save(update_fields=[column])
    if recording.next_analysis and not recording.current.chunks.exists():
        drop_jobs_of(recording.analysis_id)
        results.show(analysis)
    queue_opening(recording, analysis)


def queue_opening(recording: Recording, analysis: Analysis) -> None:
    """What holds several recordings goes first, since its uploader waits to hear of them."""
    several = recording.is_being_unpacked
    is_long = recording.originals.count() > QUICK_PHOTOS or (several and recording.size > QUICK_UNPACKING_BYTES)
    job, rank = open_file.job(analysis=analysis.pk), -1 if several else float(analysis.for_lead_in)
    enqueue([job.placed(subject_of(analysis.pk), rank, Lane.LONG if is_long else Lane.QUICK)])
    announce.recording_changed(recording)


def is_quick(recording: Recording) -> bool:
    if recording.kind != "video":
        return len(recording.photo_times) <= QUICK_PHOTOS
    if not recording.duration:
        return recording.size <= QUICK_BYTES
    pixel_seconds = recording.duration * recording.width * recording.height
    return recording.duration <= QUICK_SECONDS and pixel_seconds <= QUICK_PIXEL_SECONDS


def split(analysis: Analysis, starts: Sequence[float]) -> None:
    """Shorter recordings go first, and every first segment before them, so that each shows results soon."""
    pk, length = analysis.pk, analysis.recording.duration
    jobs = [join_segments.job(analysis=pk, count=len(starts)).placed(subject_of(pk), length)]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        job = infer_segment.job(analysis=pk, segment=number, start=start, end=end)
        jobs.append(job.placed(subject_of(pk, number), length if number else 0))
    enqueue(jobs)
    queue_playback_copy(analysis.recording)


def detect_events(claim: Claim, analysis: Analysis, seen: Iterable[Chunk]) -> None:
    recording, turned, thumbnail = analysis.recording, None, None
    if analysis.picture != recording.picture:  # the old picture stays on show as long as the old results do
        turned = open_footage(recording, analysis)
        recording.width, recording.height = turned.info.width, turned.info.height
        thumbnail = opening.thumbnail_for(analysis, turned)
    pipeline = event_detection.detect(claim, analysis, seen)
    with claim.writing():
        if not analysis.is_shown:
            drop_jobs_of(recording.analysis_id)
        if turned:
            opening.describe(analysis, turned, thumbnail)
        event_detection.conclude(analysis, pipeline)
    overview.store(claim, analysis.recording)
    with claim.finishing():
        end(analysis, Status.DONE)


def end(analysis: Analysis, status: str, error: str = "") -> None:
    """One that ends before it is shown goes, and leaves the old results in use."""
    recording = analysis.recording
    drop_jobs_of(analysis.pk)
    if analysis.is_shown:
        analysis.sightings.all().delete()
        recording.flags.filter(ongoing=True).update(ongoing=False)
        signals.flags_ended.send(Recording, recording=recording)
        progress = {"progress": 1} if status == Status.DONE else {}
        results.update(analysis, status=status, error=error, finished_at=timezone.now(), **progress)
        if Analysis.objects.filter(pk=analysis.pk, status=Status.DONE, outdated=True).exists():
            enqueue([flagging_job(recording)])
        if status == Status.DONE:
            mend_joins(recording)
    else:
        analysis.delete()
        if error:
            results.update(recording.current, error=f"Analysing it again failed, so these results stay. {error}")
    queue_playback_copy(recording)
    queue_playback_check(recording)
    announce.recording_changed(recording)


def mend_joins(recording: Recording) -> None:
    """Whichever of two consecutive files comes second brings the other up to date."""
    recording = Recording.objects.select_related("analysis").get(pk=recording.pk)
    for one in filter(None, [neighbours.before(recording), recording, neighbours.after(recording)]):
        if edges.lacks_lead_in(one):
            begin(one, for_lead_in=True)
        elif edges.has_alert_at_a_join(one):
            enqueue([flagging_job(one)])


def flagging_job(recording: Recording) -> Job:
    lane = Lane.QUICK if is_quick(recording) else Lane.LONG
    return flag_again.job(analysis=recording.analysis_id).placed(
        subject_of(recording.analysis_id), AFTER_NEW_FOOTAGE, lane
    )


def queue_playback_copy(recording: Recording) -> None:
    subject, needed = (
        playback_subject(recording),
        Recording.objects.filter(pk=recording.pk, playback=Playback.PREPARING),
    )
    if needed.exists() and not Job.objects.filter(subject=subject).exists():
        enqueue([copy_for_playback.job(recording=recording.pk).placed(subject, recording.duration)])


def queue_playback_check(recording: Recording) -> None:
    """After the analysis and after the copies that people wait for, since the original plays meanwhile."""
    unchecked = Recording.objects.filter(playback=Playback.READY, playback_copy="", playback_checked=False)
    subject = playback_subject(recording)
    if unchecked.filter(pk=recording.pk).exists() and not Job.objects.filter(subject=subject).exists():
        enqueue([copy_for_playback.job(recording=recording.pk).placed(subject, AFTER_NEW_FOOTAGE)])


def drop_jobs_of(analysis: int) -> None:
    Job.objects.filter(subject__startswith=subject_of(analysis)).delete()
