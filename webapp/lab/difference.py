"""How a source's faces would be read by another model."""

from typing import Any

from django.db.models import QuerySet

from emotions.methods.estimator import NOT_FEAR
from webapp.analysis import classifier
from webapp.analysis.assignments import assigned_to
from webapp.analysis.models import ModelVersion
from webapp.lab.cards import quality_on
from webapp.lab.examples import counted
from webapp.lab.models import Example
from webapp.lab.sides import settled
from webapp.lab.study import Study

MOST_FACES = 1000
COMPARED = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy"}


def difference(source: int, proposed: ModelVersion | None, within_rights: QuerySet[Example]) -> dict[str, Any]:
    """On the source's held-out examples or, if it has none, on those of the caller's other sources."""
    versions = {"present": assigned_to(source), "proposed": proposed}
    models = {side: classifier.load(version) for side, version in versions.items()}
    sides: dict[str, Any] = {
        side: {"name": str(version or "Default"), "quality": None} for side, version in versions.items()
    }
    whose, held_out = "this source", settled(within_rights.filter(source=source)).filter(held_out=True)
    if not held_out.exists():
        whose, held_out = "other sources", settled(within_rights).filter(held_out=True)
    test = Study.of(held_out.order_by("digest")[:MOST_FACES])
    if not len(test.ids):
        sentence = "There are no held-out examples to measure it on, so it may be worse; label some faces first."
        return {**sides, "needs_confirming": proposed not in (None, versions["present"]), "sentence": sentence}

    for side, model in models.items():
        sides[side]["quality"] = quality_on(model, test.to_test())
    faces = f"{counted(len(test.ids), 'held-out face')} of {whose}"
    if len(fear_only := [sides[side] for side, model in models.items() if NOT_FEAR in model.labels]) == 1:
        sentence = (
            f"{fear_only[0]['name']} only tells fear from other expressions, which is an easier question, "
            f"so the figures on {faces} cannot be compared."
        )
        return {**sides, "needs_confirming": proposed is not None, "sentence": sentence}

    changes = {word: [side["quality"][figure]["value"] for side in sides.values()] for figure, word in COMPARED.items()}
    worse = [word for word, (before, after) in changes.items() if after < before - 1e-9]
    word = worse[0] if worse else COMPARED["accuracy"]
    before, after = changes[word]
    change = f"{'falls' if worse else 'rises'} from {before:.1%} to" if after != before else "stays at"
    return {**sides, "needs_confirming": bool(worse), "sentence": f"{word} {change} {after:.1%} on {faces}."}
