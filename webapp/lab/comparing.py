"""Methods and saved models, side by side with the default on the same held-out faces."""

import json
from datetime import timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from emotions.classifiers.base import Model
from emotions.classifiers.method_model import MethodModel
from emotions.classifiers.methods import make_estimator, train_model
from emotions.errors import InputError
from emotions.evaluation.datasets import Examples
from emotions.evaluation.trials import ALL_FACES, evaluate_model
from emotions.methods.anova import screen
from emotions.methods.catalogue import METHODS
from emotions.methods.kriging import KrigingClassifier
from emotions.methods.measures import SevenShapes
from emotions.methods.triangles import Triangles
from webapp.analysis import classifier
from webapp.analysis.models import ModelVersion
from webapp.footage.recordings.models import Status
from webapp.lab import removal, versions
from webapp.lab.cards import card_of, quality_of
from webapp.lab.examples import counted
from webapp.lab.models import Task, Work
from webapp.lab.progress import Running
from webapp.lab.study import Study, counts_of, study_of

MOST_ON_THE_PLANE = 300
DRAFTS_KEPT_FOR = timedelta(days=1)

Entry = dict[str, Any]


def run(running: Running, models: list[int], methods: list[dict[str, Any]]) -> None:
    with running.claim.writing():
        study = study_of(running.task.source_id)
    known = entries_already_made(running.task, study)
    wanted: list[dict[str, Any]] = [
        {"model": None},
        *({"model": pk} for pk in models),
        *({"recipe": recipe} for recipe in methods),
    ]
    entries: dict[str, Entry] = {}
    notes = []
    for done, (key, candidate) in enumerate({key_of(**candidate): candidate for candidate in wanted}.items()):
        name = name_of(**candidate)
        running.report(f"{'Training' if 'recipe' in candidate else 'Testing'} {name}", done / len(wanted))
        try:
            if key in known:
                entry = known[key]
            elif "recipe" in candidate:
                entry = train(running, study, candidate["recipe"], baseline=entries[key_of()]["quality"])
            else:
                model = classifier.load(ModelVersion.objects.filter(pk=candidate["model"]).first())
                entry = {**tested(model, study.to_test()), "recipe": None, **candidate}
            entries[key] = {**entry, "name": name}
        except InputError as error:
            notes.append(f"{name}: {error}")
    result = {
        "learned": counts_of(study.to_learn().labels),
        "tested": counts_of(study.to_test().labels),
        "entries": list(entries.values()),
        "screens": screens_of(study.to_learn()),
    }
    done_text = f"Compared {counted(len(entries), 'model')} on {counted(study.held_out.sum(), 'held-out face')}."
    running.finish(done_text, result=result, notes=notes, fingerprint=study.fingerprint)
    drop_old_drafts()


def key_of(model: int | None = None, recipe: dict[str, Any] | None = None) -> str:
    return json.dumps(recipe or model, sort_keys=True)


def name_of(model: int | None = None, recipe: dict[str, Any] | None = None) -> str:
    if recipe is None:
        return str(ModelVersion.objects.get(pk=model)) if model else "Default"
    if recipe["method"] == "default":
        return "Default, refitted"
    options = [recipe["classifier"], recipe["features"], *(f"with {added['name']}" for added in recipe["added"])]
    return ", ".join(filter(None, [recipe["method"].capitalize(), *options]))[:200]


def entries_already_made(task: Task, study: Study) -> dict[str, Entry]:
    """Those of the last comparison, if it had the same examples, so that adding a method trains only that one."""
    same = Task.objects.filter(work=Work.COMPARISON, source=task.source_id, fingerprint=study.fingerprint)
    last = same.filter(status=Status.DONE).order_by("pk").last()
    entries = last.result["entries"] if last and last.result else []
    in_service = {None, *ModelVersion.objects.in_service().values_list("pk", flat=True)}
    return {key_of(entry["model"], entry["recipe"]): entry for entry in entries if entry["model"] in in_service}


def train(running: Running, study: Study, recipe: dict[str, Any], baseline: dict[str, Any]) -> Entry:
    added = {each["name"]: (each["valence"], each["arousal"]) for each in recipe["added"]}
    estimator = make_estimator(recipe["method"], recipe["classifier"], recipe["features"], added or None)
    learn, name = study.to_learn(), name_of(recipe=recipe)
    model = train_model(estimator, learn.faces, learn.labels, name)
    running.claim.note_progress()
    entry = tested(model, study.to_test())
    facts = {"recipe": recipe, "learned": counts_of(learn.labels), "quality": entry["quality"], "baseline": baseline}
    card = card_of(model, f"{name}: {METHODS[recipe['method']].summary}", **facts)
    draft = ModelVersion(name=name, source_id=running.task.source_id, card=card, by=running.task.by)
    with versions.filed(draft, model), running.claim.writing():
        draft.save()
        if draft.holds_examples:
            draft.held.set(study.ids[~study.held_out].tolist())
    return {**entry, "model": draft.pk, "recipe": recipe}


def tested(model: Model, test: Examples) -> Entry:
    report = evaluate_model(model, test, pose=True)
    sweep = report["pose"]["sweep"]
    turns = [
        {"direction": direction, "accuracy": [figure["value"] for figure in figures]}
        for direction, figures in sweep["accuracy"].items()
    ]
    return {
        "quality": quality_of(report["results"][ALL_FACES]),
        "sweep": {"faces": sweep["faces"], "angles": sweep["angles"], "turns": turns},
        "plane": plane_of(model, test),
    }


def plane_of(model: Model, test: Examples) -> dict[str, Any] | None:
    """Where kriging puts held-out faces in valence and arousal, and how unsure it is of each."""
    if not isinstance(model, MethodModel) or not isinstance(kriging := model.classifier, KrigingClassifier):
        return None
    rows = np.random.default_rng(0).permutation(len(test.labels))[:MOST_ON_THE_PLANE]
    places, covariances = kriging.locate(model.space.transform(test.faces[rows]))
    variances, axes = np.linalg.eigh(covariances)
    spreads, angles = np.sqrt(variances.clip(0))[:, ::-1], np.degrees(np.arctan2(axes[:, 1, 1], axes[:, 0, 1]))
    faces = zip(
        test.labels[rows].tolist(), *(part.round(3).tolist() for part in (places, spreads, angles)), strict=True
    )
    return {
        "hurst": float(kriging.hurst_),
        "expressions": [
            {"name": name, "valence": valence, "arousal": arousal}
            for name, (valence, arousal) in zip(kriging.classes_.tolist(), kriging.points_.tolist(), strict=True)
        ],
        "faces": [dict(zip(("label", "place", "spread", "angle"), face, strict=True)) for face in faces],
    }


def screens_of(learn: Examples) -> list[dict[str, Any]]:
    measures = {"Seven shapes": SevenShapes(), "Five triangles": Triangles("all")}
    return [
        {
            "name": name,
            "features": screen(step.transform(learn.faces), learn.labels, list(step.get_feature_names_out())),
        }
        for name, step in measures.items()
    ]


def drop_old_drafts() -> None:
    results = Task.objects.filter(work=Work.COMPARISON, status=Status.DONE).values_list("result", flat=True)
    shown = {entry["model"] for result in results for entry in result["entries"]}
    for draft in ModelVersion.objects.filter(version=None, created_at__lt=timezone.now() - DRAFTS_KEPT_FOR):
        if draft.pk not in shown:
            removal.retire(draft)
