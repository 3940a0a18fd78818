"""Cutting faces out, and storing them as examples."""

import hashlib
from collections.abc import Iterable
from itertools import islice

import numpy as np
from django.db.models import QuerySet

from emotions.errors import InputError
from emotions.faces.crops import cut_faces
from emotions.faces.mesh import Region, settle_mesh
from emotions.media.base import Frame
from webapp.analysis.classifier import default_model
from webapp.core.jobs.claims import Claim
from webapp.lab.models import Example, pack_face, unpack_faces

MOST_EXAMPLES = 20_000  # in a source, and in a map or a comparison
STORED_AT_ONCE = 50


def examples_of(source: int | None) -> QuerySet[Example]:
    return Example.objects.all() if source is None else Example.objects.filter(source=source)


def fingerprint_of(labels: Iterable[tuple[int, str | None]]) -> str:
    """Of (id, label) pairs, in order of id."""
    return hashlib.sha256(repr(list(labels)).encode()).hexdigest()


def present_fingerprint(source: int | None) -> str:
    return fingerprint_of(examples_of(source).exclude(label=None).order_by("pk").values_list("pk", "label"))


def face_in(frame: Frame, region: Region) -> np.ndarray:
    fit = settle_mesh(frame.lit, region)
    if not fit.found:
        raise InputError("No face was found.")
    return cut_faces(frame.grey, fit.mesh[None])


def example_of(face: np.ndarray, **facts: object) -> Example:
    """Unless it is given a track's group, its group is that of its exact copies."""
    digest = hashlib.sha256(face["crop"].tobytes()).hexdigest()
    return Example(face=pack_face(face), digest=digest, **{"group": digest, **facts})


def store(claim: Claim, examples: Iterable[Example]) -> tuple[int, int]:
    """Store them as they come. Returns how many were new, and how many were there already."""
    new = known = 0
    coming = iter(examples)
    while batch := list(islice(coming, STORED_AT_ONCE)):
        model = default_model()
        chances = model.judge(unpack_faces([bytes(example.face) for example in batch])).probabilities
        with claim.writing():
            for example, row in zip(batch, chances, strict=True):
                example.guess, example.certainty = model.labels[row.argmax()], float(row.max())
                is_new = store_one(example)
                new, known = new + is_new, known + (not is_new)
            if any(examples_of(source).count() > MOST_EXAMPLES for source in {each.source_id for each in batch}):
                raise InputError(f"A source holds at most {MOST_EXAMPLES:,} examples; delete some to add more.")
    return new, known


def store_one(example: Example) -> bool:
    """A face that is there already takes the newer label."""
    if example.recording:
        example.recording.refresh_from_db(fields=["source"])  # it may have been moved meanwhile
        example.source_id = example.recording.source_id
    same = examples_of(example.source_id).filter(digest=example.digest, recording=example.recording)
    if not same.exists():
        example.save()
        return True
    if example.label:
        same.update(label=example.label)
    if example.correction:
        same.update(correction=example.correction)
    return False


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def summary(new: int, known: int, left_out: int) -> str:
    parts = [f"Added {counted(new, 'example')}"]
    parts += [f"{known:,} already here"] if known else []
    parts += [f"{left_out:,} left out"] if left_out else []
    return "; ".join(parts) + "."
