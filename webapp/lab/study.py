"""The labelled examples of a source, parted into those to learn from and those to test on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from emotions.errors import InputError
from emotions.evaluation.datasets import Examples
from emotions.evaluation.splits import LEAST_EXAMPLES
from emotions.methods.estimator import require_examples
from webapp.lab.examples import MOST_EXAMPLES, examples_of, fingerprint_of
from webapp.lab.models import Example, unpack_faces
from webapp.lab.sides import settled


@dataclass(frozen=True)
class Study:
    ids: np.ndarray
    faces: np.ndarray
    labels: np.ndarray
    held_out: np.ndarray

    @classmethod
    def of(cls, examples: QuerySet[Example]) -> Study:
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
        raise InputError(
            "No example can be held out, as each expression comes from a single track or from faces that models have "
            "learned from; add faces of other people."
        )
    return study
