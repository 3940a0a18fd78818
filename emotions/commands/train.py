"""`mien train`"""

import re
from pathlib import Path
from typing import Any

import click

from emotions.commands import reporting
from emotions.errors import InputError
from emotions.methods.catalogue import METHODS, MOST_ADDED

_POINT = re.compile(r"(.+)=\s*([-+]?\d*\.?\d+)\s*,\s*([-+]?\d*\.?\d+)\s*")


def _parse_added(
    context: click.Context, parameter: click.Parameter, written: tuple[str, ...]
) -> dict[str, list[float]]:
    from emotions.evaluation.labels import label_of
    from emotions.spreadsheets import plain_words

    added: dict[str, list[float]] = {}
    for text in written:
        if not (match := _POINT.fullmatch(text)) or not plain_words(match[1]):
            raise click.BadParameter(f'Write "{text}" as a name, a valence and an arousal, such as pain=-0.8,0.2.')
        if known := label_of(match[1], added):
            raise click.BadParameter(f'"{match[1]}" already stands for {known}.')
        added[match[1].strip().lower()] = [float(match[2]), float(match[3])]
    return added


def _list_methods() -> str:
    lines = ["\b", "Methods (the first choice of each option is the default):"]
    for name, method in METHODS.items():
        lines.append(f"  {name:<16}{method.summary}")
        for option, choices in (("--classifier", method.classifiers), ("--features", method.features)):
            lines += [f"{'':<20}{option} {'|'.join(choices)}"] if choices else []
    return "\n".join(lines)


_SPLITS = """\b
Splits (at most 1,000 folds; on FER+ they stay within Training):
  k-fold              --folds parts with similar shares of each label,
                      or fewer parts if there are few examples
  leave-one-out       tests on one picture at a time
  leave-subjects-out  tests on one subject at a time
  none                saves the model without testing it"""


@click.command(epilog=f"{_list_methods()}\n\n{_SPLITS}")
@click.option("--method", required=True, type=click.Choice(list(METHODS)), metavar="NAME", help="One of those below.")
@click.option(
    "--out", required=True, **reporting.OUTPUT_FILE, help="The model file to write. The model is named after it."
)
@click.option("--classifier", metavar="NAME", help="One of the method's classifiers.")
@click.option("--features", metavar="NAME", help="Which of the method's features to use.")
@click.option(
    "--add-expression",
    "added",
    multiple=True,
    metavar="NAME=VALENCE,AROUSAL",
    callback=_parse_added,
    help=f"For kriging: add an expression, such as pain=-0.9,0.1, with both numbers from -1 to 1. It can be a label in "
    f"DATA, but needs no examples. You can add up to {MOST_ADDED}.",
)
@click.option(
    "--answer-above",
    type=click.FloatRange(0, 1),
    help="Label a face uncertain below this probability. Without it, the default method keeps the default model's "
    "thresholds, methods with a published rule (intervals, three-features, tree and printed hyperplanes, fear-network, "
    "kriging) answer whenever the rule decides, and the others use 0.5.",
)
@click.option(
    "--split",
    type=click.Choice([*reporting.SPLITS, "none"]),
    help="How to test the model; see below.  [default: k-fold, or PublicTest for FER+]",
)
@reporting.report_options
def train(
    data: Path,
    method: str,
    out: Path,
    classifier: str | None,
    features: str | None,
    added: dict[str, list[float]],
    answer_above: float | None,
    split: str | None,
    crops: bool,
    **options: Any,
) -> None:
    """Train a model on labelled faces, and report its accuracy on faces that it has not seen.

    DATA is a folder with one subfolder per label, a CSV of paths and labels, or ferplus.npz.
    """
    from emotions.classifiers.methods import make_estimator, train_model
    from emotions.evaluation.splits import LEAST_EXAMPLES
    from emotions.evaluation.study import Study
    from emotions.methods.estimator import require_examples

    wanted = reporting.Wanted(**options)
    reporting.refuse_overwriting(data, out, wanted.json_file)
    if wanted.json_file and wanted.json_file.resolve() == out.resolve():
        raise click.UsageError("--out and --json need two different files.")
    if split == "none" and (wanted.json_file or wanted.turned_heads):
        raise click.UsageError("With --split none nothing is tested, so there is no report to write.")
    with reporting.plain_errors():
        estimator = make_estimator(method, classifier, features, added)
        study = Study(data, crops, added, reporting.watch)
        examples = study.training_for(estimator)
        reporting.warn_of(examples.left_out)
        require_examples(examples.labels, LEAST_EXAMPLES)
        model = train_model(estimator, examples.faces, examples.labels, out.stem, answer_above)
        model.save(out)
        click.echo(f"Wrote {out}, fitted to {len(examples.labels):,} faces.")
        if getattr(model, "holds_examples", False):
            click.echo("This model contains data from individual faces, so protect it as you would the footage.")
        if split == "none":
            return
        try:
            if study.ferplus and not (split or wanted.folds):
                report = study.evaluate(model, wanted.turned_heads)
            else:
                report = study.cross_validate(
                    model, estimator, split or "k-fold", wanted.folds or 5, wanted.turned_heads
                )
        except InputError as error:
            if split or any(options.values()):
                raise
            click.echo(f"It could not be tested. {error}", err=True)
        else:
            reporting.show(report, wanted)
