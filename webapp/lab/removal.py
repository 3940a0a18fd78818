"""What goes when examples go: the maps and comparisons that show them, and the models that hold them."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from webapp.analysis import assignments
from webapp.analysis.models import Assignment, ModelVersion
from webapp.core.api.errors import conflict
from webapp.footage import announce
from webapp.footage.privacy.models import erase
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source
from webapp.lab import progress
from webapp.lab.models import Example, Placement, Task, Work


@dataclass(frozen=True)
class Loss:
    examples: int
    models: list[str]  # the saved models that would be retired
    sources: list[int]  # those that use one of them, and would go back to the default


def loss_of_deleting(recordings: QuerySet[Recording] | list[Recording]) -> Loss:
    return loss_of(Example.objects.filter(recording__in=recordings))


def preview_deletion(recordings: QuerySet[Recording], **_: Any) -> dict[str, Any]:
    loss = loss_of_deleting(recordings)
    return {"examples": loss.examples, "retired_models": loss.models}


def loss_of(examples: QuerySet[Example]) -> Loss:
    saved = [version for version in holders_of(examples) if version.version]
    users = assignments.in_force().filter(model__in=saved).values_list("source", flat=True)
    return Loss(examples.count(), list(map(str, saved)), sorted(users))


def holders_of(examples: QuerySet[Example]) -> QuerySet[ModelVersion]:
    holding = examples.filter(held_by__isnull=False).values("held_by")
    return ModelVersion.objects.in_service().filter(pk__in=holding).order_by("pk")


@transaction.atomic
def delete_examples(examples: QuerySet[Example]) -> None:
    # Tasks first: one that is storing a model either finishes before this, or loses its claim.
    void_tasks_on(examples, "Some of its examples were deleted; run it again.")
    for version in holders_of(examples):
        retire(version)
    placed = examples.filter(held_out__isnull=False).values("digest", "group", "held_out", "recording_id", "t", "box")
    Placement.objects.bulk_create((Placement(**facts) for facts in placed), ignore_conflicts=True)
    examples.only("pk").delete()
    forget_needless_placements()


def forget_needless_placements() -> None:
    if not ModelVersion.objects.in_service().exists():
        Placement.objects.all().delete()


def void_tasks_on(examples: QuerySet[Example], sentence: str) -> None:
    used = examples.filter(held_out__isnull=False)
    if used.exists():
        studies = Task.objects.filter(work__in=(Work.MAP, Work.COMPARISON))
        for task in studies.filter(Q(source=None) | Q(source__in=used.values("source"))).only("source"):
            progress.stop(task, sentence)


@transaction.atomic
def retire(version: ModelVersion) -> None:
    """Its file is deleted and its sources go back to the default. A saved model's card stays."""
    ModelVersion.objects.in_service().filter(pk=version.pk).update(retired_at=timezone.now())
    for source in list(assignments.in_force().filter(model=version).values_list("source", flat=True)):
        Assignment.objects.create(source_id=source, model=None, by="Mien")
        announce.source_changed(source)
    Assignment.objects.filter(model=version).delete()
    version.held.clear()
    erase(version.folder)
    if not version.version:
        version.delete()
    forget_needless_placements()


def recording_is_deleted(instance: Recording, **_: Any) -> None:
    for task in Task.objects.filter(recording=instance).only("source"):
        progress.stop(task, "Its recording was deleted.")
    delete_examples(Example.objects.filter(recording=instance))
    Placement.objects.filter(recording=instance).update(recording=None, t=None, box=None)


def follow_recording(recording: Recording, **_: Any) -> None:
    """Examples and trials follow a recording to its new source, and so do the rights to them."""
    left_behind = Example.objects.filter(recording=recording).exclude(source=recording.source_id)
    void_tasks_on(left_behind, "Some of its examples were moved to another source; run it again.")
    left_behind.update(source=recording.source_id)
    Task.objects.filter(recording=recording).update(source=recording.source_id)


def source_is_deleted(instance: Source, **_: Any) -> None:
    if Example.objects.filter(source=instance).exists():
        raise conflict("This source still has examples; delete them in the lab first.")
    for task in Task.objects.filter(source=instance).only("source"):
        progress.stop(task, "Its source was deleted.")
    for draft in ModelVersion.objects.filter(source=instance, version=None):
        retire(draft)
