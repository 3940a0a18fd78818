"""Testing a model, or a method fold by fold, on labelled faces."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from emotions.classifiers.base import Model
from emotions.classifiers.methods import train_model
from emotions.errors import InputError
from emotions.evaluation.datasets import Examples, Watch, unwatched
from emotions.evaluation.metrics import measure
from emotions.evaluation.pose import MOST_SWEPT, by_measured_pose, describe_sweep, sweep
from emotions.evaluation.splits import Fold
from emotions.methods.estimator import NOT_FEAR

ALL_FACES = "all faces"

# A view takes only the faces of some classes, and only those classes as answers.
Views = Mapping[str, Collection[str]]


def evaluate_model(model: Model, examples: Examples, views: Views | None = None, pose: bool = False) -> dict[str, Any]:
    """{"results": {view: metrics}}, and "pose" if it is asked for. With no views, the one view is ALL_FACES."""
    return _assess([(model, np.arange(len(examples.labels)))], examples, views, pose)


def cross_validate(
    estimator: BaseEstimator,
    examples: Examples,
    folds: Sequence[Fold],
    views: Views | None = None,
    pose: bool = False,
    answer_above: float | None = None,
    watch: Watch = unwatched,
) -> dict[str, Any]:
    """The same, with each face judged by a model that did not learn from it."""

    def trials() -> Iterator[tuple[Model, np.ndarray]]:
        for learn, test in watch(folds, "Testing"):
            try:
                yield train_model(estimator, examples.faces[learn], examples.labels[learn], "", answer_above), test
            except InputError as error:
                raise InputError(f"With some examples held out for testing, {_lowered(str(error))}") from error

    return _assess(trials(), examples, views, pose)


def _assess(
    trials: Iterable[tuple[Model, np.ndarray]], examples: Examples, views: Views | None, pose: bool
) -> dict[str, Any]:
    swept = np.random.default_rng(0).permutation(len(examples.labels))[: MOST_SWEPT if pose else 0]
    tested, answers, hits = [], [], []
    for model, rows in trials:
        truth = np.where(examples.labels == "fear", "fear", NOT_FEAR) if NOT_FEAR in model.labels else examples.labels
        tested.append(rows)
        answers.append(model.judge(examples.faces[rows]).probabilities)
        if len(turned := np.intersect1d(rows, swept)):
            hits.append(sweep(model, examples.faces[turned], truth[turned]))
    rows, probabilities = np.concatenate(tested), np.concatenate(answers)

    def results(classes: Collection[str] | None) -> dict[str, Any]:
        chosen = np.isin(examples.labels[rows], list(classes or examples.labels))
        among = None if classes is None else (*classes, NOT_FEAR)
        return measure(truth[rows][chosen], probabilities[chosen], model.labels, model.answer_above, among)

    by_view = {name: results(classes) for name, classes in views.items()} if views else {ALL_FACES: results(None)}
    report: dict[str, Any] = {"results": by_view}
    if hits:
        right = np.array(model.labels)[probabilities.argmax(axis=1)] == truth[rows]
        report["pose"] = {
            "sweep": describe_sweep(np.sum(hits, axis=0), len(np.intersect1d(rows, swept))),
            "measured": by_measured_pose(examples.faces[rows], right),
        }
    return report


def _lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
