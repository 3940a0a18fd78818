"""The labelled examples of a source, parted into those to learn from and those to test on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from emotions.errors import InputError
from emotions.evaluation.datasets import Examples
from emotions.evaluation.splits import LEAST_EXAMPLES, extend_split
from emotions.methods.estimator import require_examples
from webapp.footage.sources.models import Source
from webapp.lab.examples import MOST_EXAMPLES, examples_of, fingerprint_of
from webapp.lab.models import Example, unpack_faces

GROUPS_AT_ONCE = 500


@dataclass(frozen=True)
class Study:
    ids: np.ndarray
    faces: np.ndarray
    labels: np.ndarray
    held_out: np.ndarray

    @classmethod
    def of(cls, examples: QuerySet[Example]) -> "Study":
        rows = list(examples.values_list("pk", "face", "label", "held_out"))
        ids, faces, labels, held_out = zip(*rows, strict=True) if rows else ((), (), (), ())
        return cls(np.array(ids), unpack_faces(list(faces)), np.array(labels), np.array(held_out, bool))

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(zip(self.ids.tolist(), self.labels.tolist(), strict=True))

    def to_learn(self) -> Examples:
        return Examples(self.faces[~self.held_out], self.labels[~self.held_out])

    def to_test(self) -> Examples:
        return Examples(self.faces[self.held_out], self.labels[self.held_out])


def counts_of(labels: np.ndarray) -> dict[str, int]:
    return dict(Counter(labels.tolist()))


@transaction.atomic
def settle_sides(source: int) -> None:
    """Give each labelled example that has no side yet that of its group, or the group one."""
    list(Source.objects.select_for_update().filter(pk=source))
    labelled = examples_of(source).exclude(label=None)
    if not (unsettled := set(labelled.filter(held_out=None).values_list("group", flat=True))):
        return
    # Across sources, since the same picture may have been imported into two.
    relatives = Example.objects.filter(group__in=labelled.values("group"), held_out__isnull=False)
    pairs = [(str(label), group) for label, group in labelled.values_list("label", "group")]
    sides = extend_split(pairs, {group: bool(side) for group, side in relatives.values_list("group", "held_out")})
    for side in (False, True):
        groups = [group for group in unsettled if sides.get(group) == side]
        for first in range(0, len(groups), GROUPS_AT_ONCE):
            labelled.filter(group__in=groups[first : first + GROUPS_AT_ONCE]).update(held_out=side)


def settled(examples: QuerySet[Example]) -> QuerySet[Example]:
    labelled = examples.exclude(label=None)
    for source in sorted(set(labelled.filter(held_out=None).values_list("source", flat=True))):
        settle_sides(source)
    return labelled.filter(held_out__isnull=False).order_by("pk")


def study_of(source: int | None) -> Study:
    labelled = examples_of(source).exclude(label=None)
    if not (count := labelled.count()):
        raise InputError("There are no labelled examples yet; import or label a few of two or more expressions.")
    if count > MOST_EXAMPLES:
        raise InputError(f"The sources have more than {MOST_EXAMPLES:,} labelled examples together; choose one source.")
    require_examples(np.array(labelled.values_list("label", flat=True)))
    study = Study.of(settled(labelled))
    if not study.held_out.any():
        if len(set(labelled.values_list("digest", flat=True))) == 1:
            raise InputError("All the examples are the same picture; add faces that differ.")
        require_examples(study.labels, LEAST_EXAMPLES)
        raise InputError("Each expression comes from a single track, so none can be held out; add faces from others.")
    return study
