"""Starting and ending analyses, and choosing the lane and the turn of their jobs."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from emotions.errors import Fault
from webapp.analysis import signals
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.footage import announce
from webapp.footage.recordings.models import UNFINISHED, Analysis, Playback, Recording, Status

QUICK_SECONDS = 60
QUICK_PIXEL_SECONDS = 30 * 1920 * 1080
QUICK_PHOTOS = 30
QUICK_BYTES = 10**7  # for a file that does not state its length


def is_quick(recording: Recording) -> bool:
    if recording.kind != "video":
        return len(recording.photo_times) <= QUICK_PHOTOS
    if not recording.duration:
        return recording.size <= QUICK_BYTES
    pixel_seconds = recording.duration * recording.width * recording.height
    return recording.duration <= QUICK_SECONDS and pixel_seconds <= QUICK_PIXEL_SECONDS


def subject_of(analysis: int, segment: int | None = None) -> str:
    return f"analysis:{analysis}:" if segment is None else f"analysis:{analysis}:{segment}"


def analysis_job(handler: str, recording: Recording, lane: str, rank: float, **more: Any) -> Job:
    return Job(
        handler=f"webapp.analysis.{handler}",
        on_failure="webapp.analysis.scheduling.fail",
        arguments={"analysis": recording.analysis_id, **more},
        subject=subject_of(recording.analysis_id, more.get("segment")),
        lane=lane,
        rank=rank,
    )


def start(recording: Recording, **_: Any) -> None:
    recording.analysis = Analysis.objects.create(recording=recording)
    recording.save(update_fields=["analysis"])
    lane = Lane.QUICK if recording.originals.count() <= QUICK_PHOTOS else Lane.LONG
    enqueue([analysis_job("opening.analyse", recording, lane, 0)])
    announce.recording_changed(recording)


def split(recording: Recording, starts: Sequence[float]) -> None:
    """Shorter recordings go first, and every first segment before them, so that each shows results soon."""
    jobs = [analysis_job("segments.join", recording, Lane.JOIN, recording.duration, count=len(starts))]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        rank = recording.duration if number else 0
        jobs.append(analysis_job("segments.see_one", recording, Lane.LONG, rank, segment=number, start=start, end=end))
    enqueue(jobs)
    copy_for_playback(recording)


def flag_again(recordings: QuerySet[Recording]) -> None:
    """Apply their source's new settings, to the newest first. An analysis under way gets them when it ends."""
    up_to_date = recordings.filter(analysis__outdated=False)
    finished = list(up_to_date.filter(analysis__status=Status.DONE).order_by("-pk"))
    Analysis.objects.filter(pk__in=up_to_date.values("analysis")).update(outdated=True)
    enqueue([flagging_job(recording) for recording in finished])


def flag_in_new_source(recording: Recording, **_: Any) -> None:
    flag_again(Recording.objects.filter(pk=recording.pk))


def flagging_job(recording: Recording) -> Job:
    return analysis_job("reflagging.flag_again", recording, Lane.QUICK if is_quick(recording) else Lane.LONG, 1)


def copy_for_playback(recording: Recording) -> None:
    subject = f"playback:{recording.pk}"
    needed = Recording.objects.filter(pk=recording.pk, playback=Playback.PREPARING)
    if needed.exists() and not Job.objects.filter(subject=subject).exists():
        handlers = {"handler": "webapp.analysis.playback.copy", "on_failure": "webapp.analysis.playback.fail"}
        arguments = {"recording": recording.pk}
        enqueue([Job(**handlers, arguments=arguments, subject=subject, lane=Lane.COPY, rank=recording.duration)])


def drop_analysis_jobs(analysis: int) -> None:
    Job.objects.filter(subject__startswith=subject_of(analysis)).delete()


def drop_jobs(recording: Recording, **_: Any) -> None:
    drop_analysis_jobs(recording.analysis_id)
    Job.objects.filter(subject=f"playback:{recording.pk}").delete()


def end(recording: Recording, status: str, error: str = "") -> None:
    drop_analysis_jobs(recording.analysis_id)
    recording.current.sightings.all().delete()
    recording.flags.filter(ongoing=True).update(ongoing=False)
    analysis = Analysis.objects.filter(pk=recording.analysis_id)
    analysis.update(status=status, error=error, finished_at=timezone.now())
    if status == Status.DONE and analysis.get().outdated:
        enqueue([flagging_job(recording)])
    copy_for_playback(recording)
    announce.recording_changed(recording)


def fail(cause: Exception, analysis: int, **_: Any) -> None:
    sentence = f"{cause} The file is kept, and can be analysed again." if isinstance(cause, Fault) else str(cause)
    end(Recording.objects.get(analysis=analysis), Status.FAILED, sentence)


def locked(recording: Recording) -> Recording:
    """Workers lock their job's row before anything else, so this does too."""
    list(Job.objects.filter(subject__startswith=subject_of(recording.analysis_id)).select_for_update())
    return Recording.objects.select_for_update(no_key=True).get(pk=recording.pk)


@transaction.atomic
def cancel(recording: Recording) -> bool:
    recording = locked(recording)
    if recording.current.status not in UNFINISHED:
        return False
    end(recording, Status.CANCELLED)
    return True


@transaction.atomic
def restart(recording: Recording) -> bool:
    recording = locked(recording)
    previous = recording.current
    if previous.status in UNFINISHED:
        return False
    drop_analysis_jobs(previous.pk)
    recording.flags.update(current=False)
    signals.replacing_analysis.send(Analysis, analysis=previous)
    announce.results_reset(recording)
    start(recording)
    previous.delete()
    return True
