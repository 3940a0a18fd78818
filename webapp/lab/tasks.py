"""The lab's heavy work. Each task imports its own code, so that only a worker that is given one loads scikit-learn."""

from django.db import transaction

from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task as declare
from webapp.core.jobs.models import Lane
from webapp.core.jobs.queueing import enqueue
from webapp.footage.recordings.models import UNFINISHED
from webapp.lab.models import Task, Work
from webapp.lab.progress import carry_out, fail, subject_of, update

KEPT = 10  # ended tasks of each kind and source


@declare("lab.import", Lane.LONG, fail)
def import_examples(claim: Claim, task: int) -> None:
    from webapp.lab import importing

    carry_out(claim, task, importing.run)


@declare("lab.collection", Lane.LONG, fail)
def collect_examples(claim: Claim, task: int) -> None:
    from webapp.lab import collecting

    carry_out(claim, task, collecting.run)


@declare("lab.map", Lane.QUICK, fail)
def lay_out_map(claim: Claim, task: int) -> None:
    from webapp.lab import maps

    carry_out(claim, task, maps.run)


@declare("lab.comparison", Lane.LONG, fail)
def compare_models(claim: Claim, task: int) -> None:
    from webapp.lab import comparing

    carry_out(claim, task, comparing.run)


@declare("lab.trial", Lane.LONG, fail)
def try_model(claim: Claim, task: int) -> None:
    from webapp.lab import trying

    carry_out(claim, task, trying.run)


TASKS = {
    Work.IMPORT: import_examples,
    Work.COLLECTION: collect_examples,
    Work.MAP: lay_out_map,
    Work.COMPARISON: compare_models,
    Work.TRIAL: try_model,
}


@transaction.atomic
def start(task: Task) -> Task:
    alike = Task.objects.filter(work=task.work, source=task.source_id).exclude(status__in=UNFINISHED)
    Task.objects.filter(pk__in=list(alike.order_by("-pk").values_list("pk", flat=True)[KEPT:])).only("pk").delete()
    task.save()
    enqueue([TASKS[Work(task.work)].job(task=task.pk).placed(subject_of(task))])
    update(task, message="Waiting for a worker")
    return task
