from django.db.models import Exists, OuterRef

from webapp.analysis.segments import subject_of
from webapp.analysis.tasks import AFTER_NEW_FOOTAGE, load
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Job, Lane
from webapp.core.jobs.queueing import enqueue
from webapp.footage import announce, library
from webapp.footage.recordings.models import UNFINISHED, Recording
from webapp.review.site import placing
from webapp.review.site.models import Series


@task("site.count_recording", Lane.LONG)
def count_recording(claim: Claim, analysis: int) -> None:
    recording = load(analysis).recording
    series = placing.counted(recording)
    with claim.finishing():
        # Every writer locks in this order: the recording, its source's events, the roll-ups.
        library.lock(recording)
        announce.coverage_added(recording)
        placing.place(recording, series)


def count_missing() -> None:
    """Results of an earlier release, and of an analysis that was cut short. Workers count them when they are idle."""
    complete = Series.objects.filter(recording=OuterRef("pk"), analysed_until=OuterRef("analysis__analysed_until"))
    ended = Recording.objects.filter(kind__isnull=False, sample=False).exclude(analysis__status__in=UNFINISHED)
    lacking = ended.exclude(Exists(complete)).order_by("-pk").values_list("analysis", flat=True)
    queued = set(Job.objects.filter(task=count_recording.name).values_list("subject", flat=True))
    jobs = (count_recording.job(analysis=pk).placed(subject_of(pk, "counts"), 2 * AFTER_NEW_FOOTAGE) for pk in lacking)
    enqueue(job for job in jobs if job.subject not in queued)
