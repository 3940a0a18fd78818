"""Starting, repeating and cancelling analyses."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from webapp.analysis import playback, results, tasks
from webapp.analysis.segments import subject_of
from webapp.core.jobs.models import Job
from webapp.core.jobs.queueing import enqueue
from webapp.footage.recordings.models import UNFINISHED, Analysis, Chunk, Recording, Status


def start(recording: Recording, **_: Any) -> None:
    tasks.begin(recording)


def start_over(recording: Recording, **_: Any) -> None:
    """For footage that has grown. As after a crash, its flags find their rows, and only new alerts are sent."""
    drop_jobs(recording)
    recording.refresh_from_db()
    recording.analyses.exclude(pk=recording.analysis_id).delete()  # type: ignore[attr-defined]
    recording.current.sightings.all().delete()
    results.update(recording.current, status=Status.QUEUED, progress=0, error="", finished_at=None)
    tasks.queue_opening(recording, recording.current)


def follow_move(recording: Recording, **_: Any) -> None:
    """It has another source or another start, and so perhaps other settings and other neighbours."""
    flag_again(Recording.objects.filter(pk=recording.pk))
    tasks.mend_joins(recording)


def flag_again(recordings: QuerySet[Recording]) -> None:
    """Apply their source's new settings, to the newest first. An analysis under way gets them when it ends."""
    finished = list(recordings.filter(analysis__outdated=False, analysis__status=Status.DONE).order_by("-pk"))
    Analysis.objects.filter(recording__in=recordings, outdated=False).update(outdated=True)
    enqueue(map(tasks.flagging_job, finished))


def measure_missing_coverage() -> None:
    """A big library takes long, so workers do it when they have nothing else to do."""
    ended = Analysis.objects.filter(coverage__isnull=True).exclude(status__in=UNFINISHED)
    lacking = ended.filter(Exists(Chunk.objects.filter(analysis=OuterRef("pk")))).order_by("-pk")
    queued = set(Job.objects.filter(task=tasks.measure_coverage.name).values_list("subject", flat=True))
    subjects = {pk: subject_of(pk, "coverage") for pk in lacking.values_list("pk", flat=True)}
    enqueue(
        tasks.measure_coverage.job(analysis=pk).placed(subject, 2 * tasks.AFTER_NEW_FOOTAGE)
        for pk, subject in subjects.items()
        if subject not in queued
    )


def drop_jobs(recording: Recording, **_: Any) -> None:
    for analysis in Analysis.objects.filter(recording=recording).values_list("pk", flat=True):
        tasks.drop_jobs_of(analysis)
    playback.drop_job(recording)


def locked(recording: Recording) -> Recording:
    """Workers lock their job's row before anything else, so this does too."""
    list(Job.objects.filter(subject__startswith=subject_of(recording.latest.pk)).select_for_update())
    return Recording.objects.select_for_update(no_key=True).get(pk=recording.pk)


@transaction.atomic
def cancel(recording: Recording) -> bool:
    latest = locked(recording).latest
    if latest.status not in UNFINISHED:
        return False
    tasks.end(tasks.load(latest.pk), Status.CANCELLED)
    return True


@transaction.atomic
def restart(recording: Recording) -> bool:
    recording = locked(recording)
    if recording.latest.status in UNFINISHED:
        return False
    start(recording)
    return True
