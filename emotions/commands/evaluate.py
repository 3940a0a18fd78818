"""`mien evaluate`"""

from pathlib import Path
from typing import Any

import click

from emotions.commands import reporting


@click.command()
@click.option(
    "--model",
    "model_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The model file to measure.  [default: Mien's default model]",
)
@click.option(
    "--split",
    type=click.Choice(reporting.SPLITS),
    help="Cross-validate: retrain the model's method on DATA in each fold. See `mien train --help`.",
)
@reporting.report_options
def evaluate(data: Path, model_file: Path | None, split: str | None, crops: bool, **options: Any) -> None:
    """Measure a model's accuracy on labelled faces.

    DATA is a folder with one subfolder per label, a CSV of paths and labels, or ferplus.npz.
    """
    from emotions.classifiers.files import load_model
    from emotions.classifiers.methods import estimator_of
    from emotions.evaluation.study import Study
    from emotions.expressions import EXPRESSIONS

    wanted = reporting.Wanted(**options)
    for source in filter(None, (data, model_file)):
        reporting.refuse_overwriting(source, wanted.json_file)
    with reporting.plain_errors():
        model = load_model(model_file)
        study = Study(data, crops, model.labels[len(EXPRESSIONS) :], reporting.watch)
        if split or wanted.folds:
            estimator = estimator_of(model)
            report = study.cross_validate(model, estimator, split or "k-fold", wanted.folds or 5, wanted.turned_heads)
        else:
            report = study.evaluate(model, wanted.turned_heads)
        reporting.warn_of(report["left_out"])
        reporting.show(report, wanted)
