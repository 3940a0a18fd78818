"""Every published method on FER+, as the tables of docs/methods.md.

python -m benchmarks.methods ferplus.npz [--faces 2000] [--only kriging]
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from emotions.classifiers.method_model import MethodModel
from emotions.classifiers.methods import make_estimator, make_space, train_model
from emotions.evaluation.datasets import Examples
from emotions.evaluation.ferplus import VIEWS
from emotions.evaluation.splits import k_fold
from emotions.evaluation.study import Study
from emotions.evaluation.tables import percent
from emotions.evaluation.trials import ALL_FACES, cross_validate, evaluate_model
from emotions.methods.catalogue import METHODS
from emotions.methods.hyperplane.layout import Layout
from emotions.methods.hyperplane.tree import HyperplaneTree, suggest_line
from emotions.methods.intervals import ThreeFeatureClassifier, synthetic_points
from emotions.methods.kriging import KrigingClassifier

PUBLISHED = [name for name in METHODS if name != "default"]
SWEPT = {("hyperplane", "linear"), ("triangles", "forest"), ("distances", "pca-network"), ("distances", "linear")}
FEAR_AND_ITS_RIVALS = ("fear", "sadness", "anger", "disgust", "surprise")


def variants(name: str) -> Iterator[tuple[str | None, str | None]]:
    """Each classifier with the usual features, and the usual classifier with each of the other features."""
    method = METHODS[name]
    for classifier in method.classifiers or (None,):
        yield classifier, next(iter(method.features), None)
    for features in method.features[1:]:
        if features != "scores":  # those are the default model's, not a paper's
            yield next(iter(method.classifiers), None), features


def row(*cells: Any) -> str:
    return f"| {' | '.join(str(cell or '') for cell in cells)} |"


def points(figure: dict[str, Any]) -> str:
    return f"{100 * figure['value']:.1f}"


def compare(study: Study, names: list[str]) -> None:
    notes = []
    print(row("method", "classifier", "features", "accuracy", "balanced", "macro-F1", "fear AUC", "seven classes"))
    for name in names:
        for classifier, features in variants(name):
            estimator = make_estimator(name, classifier, features)
            training = study.training_for(estimator)
            model = train_model(estimator, training.faces, training.labels, name)
            swept = (name, classifier) in SWEPT and features == next(iter(METHODS[name].features), None)
            report = evaluate_model(model, study.test, VIEWS, pose=swept)
            five, seven = report["results"].values()
            figures = percent(five["accuracy"]), points(five["balanced_accuracy"]), points(five["macro_f1"])
            auc = f"{five['classes']['fear']['auc']:.2f}"
            print(row(name, classifier, features, *figures, auc, points(seven["accuracy"])), flush=True)
            if swept:
                by_angle = zip(*report["pose"]["sweep"]["accuracy"].values(), strict=True)
                means = [f"{100 * np.mean([figure['value'] for figure in four]):.1f}" for four in by_angle]
                notes.append(f"Turned by 0° to 30°: {row(name, classifier, *means)}")
            if isinstance(model, MethodModel) and isinstance(model.classifier, KrigingClassifier):
                merged = map(points, seven["accuracy_merged"].values())
                notes.append(
                    f"Kriging, d and merged accuracies: {row(features, f'{model.classifier.hurst_:.2f}', *merged)}"
                )
    print("", *notes, sep="\n")


def fear_as_in_its_paper(training: Examples) -> None:
    rows = np.isin(training.labels, FEAR_AND_ITS_RIVALS)
    examples = Examples(training.faces[rows], training.labels[rows])
    folds = k_fold(examples.labels, examples.groups(), 10)
    found = cross_validate(make_estimator("distances", "fear-network"), examples, folds)["results"][ALL_FACES]
    fear = found["classes"]["fear"]
    print(
        f"Fear or not, ten-fold on {found['faces']:,} faces: accuracy {percent(found['accuracy'])},",
        f"sensitivity {percent(fear['recall'])}, specificity {percent(fear['specificity'])}, AUC {fear['auc']:.2f}",
    )


def on_synthetic_points() -> None:
    for classifier in (ThreeFeatureClassifier(), HyperplaneTree()):
        accuracy = classifier.fit(*synthetic_points()).score(*synthetic_points(200, seed=1))
        print(f"{type(classifier).__name__} on 1,000 fresh synthetic points: {accuracy:.1%}")


def time_the_map(training: Examples) -> None:
    X, y = make_space("shapes").fit_transform(training.faces[:5000]), training.labels[:5000]
    began = time.process_time()
    layout = Layout().fit(X)
    places, laid_out = layout.transform(X), time.process_time()
    line, suggested = suggest_line(X, y, layout, places=places), time.process_time()
    tree, mapped = HyperplaneTree().fit(X, y, [line], layout, places), time.process_time()
    print(
        f"{len(X):,} faces, in seconds of processor time: laid out in {laid_out - began:.2f},",
        f"a line suggested in {suggested - laid_out:.2f} and mapped back in {mapped - suggested:.2f}",
        f"(stress {layout.stress_:.3f}, agreement {tree.agreement_[0]:.1%})",
    )


@click.command()
@click.argument("ferplus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--faces", type=click.IntRange(500), help="Learn from only this many faces, for a quick run.")
@click.option("--only", multiple=True, type=click.Choice(PUBLISHED))
def main(ferplus: Path, faces: int | None, only: tuple[str, ...]) -> None:
    study, names = Study(ferplus), list(only or PUBLISHED)
    if study.ferplus:
        study.ferplus = replace(study.ferplus, training=study.ferplus.training[:faces])
    print(f"Fitted to {len(study.training.labels):,} Training faces, and tested on PublicTest.\n")
    compare(study, names)
    if "distances" in names:
        fear_as_in_its_paper(study.training)
    if "hyperplane" in names:
        on_synthetic_points()
        time_the_map(study.training)


if __name__ == "__main__":
    main()
