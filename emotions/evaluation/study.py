"""What `mien train` and `mien evaluate` do with their data: which faces are learned from, and which are tested."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from emotions.classifiers.base import Model
from emotions.errors import InputError
from emotions.evaluation.datasets import Examples, Watch, read_examples, unwatched
from emotions.evaluation.ferplus import VIEWS, FerPlus
from emotions.evaluation.splits import Fold, k_fold, leave_groups_out
from emotions.evaluation.trials import cross_validate, evaluate_model
from emotions.faces.cutouts import faces_from_cutouts
from emotions.methods.anova import screen
from emotions.methods.estimator import balanced_sample
from emotions.methods.kriging import KrigingClassifier
from emotions.methods.triangles import Triangles

REPORT_VERSION = 1


class Study:
    """One data set. FER+ has faces set aside for testing; a folder or a CSV has none. Faces are read when needed."""

    def __init__(self, data: Path, crops: bool = False, added: Collection[str] = (), watch: Watch = unwatched) -> None:
        self.data, self.crops, self.added, self.watch = data, crops, added, watch
        self.ferplus = FerPlus.read(data) if data.suffix.lower() == ".npz" and data.is_file() else None
        self.views = VIEWS if self.ferplus else None

    @cached_property
    def training(self) -> Examples:
        if self.ferplus:
            return self._from_ferplus(self.ferplus, self.ferplus.training, "Training")
        return read_examples(self.data, self.crops, self.added, self.watch)

    @cached_property
    def test(self) -> Examples:
        return self._from_ferplus(self.ferplus, self.ferplus.test, "PublicTest") if self.ferplus else self.training

    def training_for(self, estimator: BaseEstimator) -> Examples:
        """Kriging keeps only a balanced sample, so the rest of FER+ need not be read for it."""
        if not (self.ferplus and isinstance(estimator, Pipeline) and isinstance(estimator[-1], KrigingClassifier)):
            return self.training
        _, codes = np.unique(self.ferplus.labels[self.ferplus.training], return_inverse=True)
        rows = self.ferplus.training[balanced_sample(codes, estimator[-1].most_examples)]
        return self._from_ferplus(self.ferplus, rows, "Training")

    def evaluate(self, model: Model, pose: bool = False) -> dict[str, Any]:
        tested = "PublicTest, without repeats or disputed faces" if self.ferplus else "every face"
        return self._report(model, tested, self.test, evaluate_model(model, self.test, self.views, pose))

    def cross_validate(
        self, model: Model, estimator: BaseEstimator, split: str, folds: int, pose: bool = False
    ) -> dict[str, Any]:
        """Fit the estimator that made `model` again in each fold of the training faces."""
        chosen = self._folds(split, folds)
        found = cross_validate(estimator, self.training, chosen, self.views, pose, model.answer_above, self.watch)
        apart = ", with no subject on both sides" if self.training.subjects is not None and split == "k-fold" else ""
        tested = f"{split}, fitted again in each of {len(chosen)} folds{' of Training' if self.ferplus else ''}{apart}"
        return self._report(model, tested, self.training, found)

    def _folds(self, split: str, folds: int) -> list[Fold]:
        examples = self.training
        if split == "k-fold":
            return k_fold(examples.labels, examples.groups(), folds)
        if split == "leave-one-out":
            return leave_groups_out(examples.labels, examples.pictures())
        if examples.subjects is None:
            raise InputError("To leave subjects out, list the images in a CSV with a column headed subject.")
        return leave_groups_out(examples.labels, examples.subjects)

    def _report(self, model: Model, tested: str, examples: Examples, found: dict[str, Any]) -> dict[str, Any]:
        about = {"version": REPORT_VERSION, "model": model.name, "data": str(self.data), "tested": tested}
        report = about | {"left_out": list(examples.left_out)} | found
        pipeline = getattr(model, "pipeline", None)
        if isinstance(pipeline, Pipeline) and isinstance(pipeline[0], Triangles):
            measured, names = pipeline[0].transform(examples.faces), pipeline[0].get_feature_names_out().tolist()
            report["anova"] = screen(measured, examples.labels, names)
        return report

    def _from_ferplus(self, ferplus: FerPlus, rows: np.ndarray, part: str) -> Examples:
        if not len(rows):
            raise InputError(f"{self.data.name} has no {part} faces with a clear label.")
        images = (ferplus.images[row] for row in self.watch(rows.tolist(), f"Reading {part}"))
        return Examples(faces_from_cutouts(images), ferplus.labels[rows])
