"""A fitted pipeline of one of the published methods, as a model that can drive an analysis and be stored."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.pipeline import Pipeline, make_pipeline

from emotions.classifiers import scores
from emotions.classifiers.base import InMotion, Judgement
from emotions.classifiers.files import write_model_file
from emotions.errors import InputError
from emotions.expressions import AFFECT, EXPRESSIONS
from emotions.methods import anova, distances, forest, intervals, measures, scaling, standard, triangles
from emotions.methods.estimator import NOT_FEAR, Classifier
from emotions.methods.hyperplane.printed import PrintedHyperplane
from emotions.methods.hyperplane.tree import HyperplaneTree
from emotions.methods.kriging import KrigingClassifier
from emotions.methods.stored import StoredEstimator

# All that a model file can ask for, by names that are part of the format.
STEPS: dict[str, type[StoredEstimator]] = {
    "seven shapes": measures.SevenShapes,
    "three features": measures.ThreeFeatures,
    "pixels": measures.CropPixels,
    "default scores": scores.DefaultScores,
    "triangles": triangles.Triangles,
    "distances": distances.Distances,
    "site range": scaling.SiteScaler,
    "standardise": scaling.Standardiser,
    "project": scaling.Projection,
    "anova": anova.AnovaScreen,
    "intervals": intervals.IntervalClassifier,
    "bands": intervals.ThreeFeatureClassifier,
    "hyperplanes": HyperplaneTree,
    "printed hyperplane": PrintedHyperplane,
    "linear": standard.LinearClassifier,
    "neighbours": standard.NearestNeighbours,
    "parzen": standard.ParzenClassifier,
    "svm": standard.SupportVectorMachine,
    "elm": standard.ExtremeLearningMachine,
    "network": standard.TanhNetwork,
    "fear network": standard.FearNetwork,
    "tree": forest.DecisionTree,
    "forest": forest.RandomForest,
    "kriging": KrigingClassifier,
}
_MOST_STEPS = 5
_MOST_LABELS = 32
_MOST_PARTS = 12  # a score in more parts than this explains nothing, and would swell every stored reading
_BATCH = 128
_JUST_ABOVE = 1e-6


class MethodModel:
    """answer_above: by default just above a tie of all its classes, so that only an undefined face is uncertain,
    since the published rules always answer; but one half for the classifiers that estimate probabilities.
    usual_rest: see `InMotion`, and `usual_rest_of`.
    """

    def __init__(
        self, name: str, pipeline: Pipeline, answer_above: float | None = None, usual_rest: np.ndarray | None = None
    ) -> None:
        self.name, self.pipeline = name, pipeline
        self.space, self.classifier = pipeline[:-1], pipeline[-1]
        classes = self.classifier.classes_.tolist()
        self.labels: tuple[str, ...] = (*EXPRESSIONS, *(label for label in classes if label not in EXPRESSIONS))
        if len(self.labels) > _MOST_LABELS:
            raise InputError(f"A model holds at most {_MOST_LABELS} labels.")
        self._columns = [self.labels.index(label) for label in classes]
        features = self.space.get_feature_names_out().tolist()
        self._splits = self.classifier.splits_by_feature and len(features) < _MOST_PARTS
        self.parts: tuple[str, ...] = (*features, *self.classifier.other_parts) if self._splits else ("whole face",)
        usual = 1 / len(classes) if self.classifier.follows_a_rule else 0.5
        self.answer_above: float = usual + _JUST_ABOVE if answer_above is None else answer_above
        # These are fitted to a site's own faces, and need no lean.
        self.in_motion = InMotion(np.array(self._columns), np.zeros(len(classes)), usual_rest, self.answer_above)
        self.reads_mesh_only: bool = pipeline[0].reads_mesh_only
        self.holds_examples: bool = self.classifier.holds_examples

    def judge(self, faces: np.ndarray) -> Judgement:
        probabilities, affect = (
            np.zeros((len(faces), len(self.labels)), np.float32),
            np.zeros((len(faces), 2), np.float32),
        )
        terms = np.zeros((len(faces), len(self.parts), len(self.labels)), np.float32)
        for start in range(0, len(faces), _BATCH):
            rows = slice(start, start + _BATCH)
            X = self.space.transform(faces[rows])
            found = self.classifier.scores(X)
            probabilities[rows, self._columns] = softmax(found, axis=1)
            terms[rows, :, self._columns] = self.classifier.explain(X) if self._splits else found[:, None]
            if isinstance(self.classifier, KrigingClassifier):
                affect[rows] = self.classifier.locate(X)[0].clip(-1, 1)
            else:
                affect[rows] = probabilities[rows, : len(AFFECT)] @ AFFECT
        return Judgement(probabilities, terms, affect, np.zeros(len(faces), np.float32))

    def save(self, path: Path, **about: Any) -> None:
        kinds = {step: kind for kind, step in STEPS.items()}
        steps, arrays = [], dict[str, np.ndarray]()
        for number, step in enumerate(self.pipeline.named_steps.values()):
            facts, state = step.state()
            steps.append({"kind": kinds[type(step)], **facts})
            arrays |= {f"{number}.{name}": array for name, array in state.items()}
        if self.in_motion.usual_rest is not None:
            arrays["usual_rest"] = self.in_motion.usual_rest
        header = {"name": self.name, "answer_above": self.answer_above, "holds_examples": self.holds_examples}
        write_model_file(path, about | header | {"steps": steps}, arrays)

    @classmethod
    def from_file(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        if len(header["steps"]) > _MOST_STEPS:
            raise ValueError("too many steps")
        steps = []
        for number, facts in enumerate(header["steps"]):
            prefix = f"{number}."
            own = {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
            steps.append(STEPS[facts["kind"]].from_state(facts, own))
        if not (isinstance(steps[0], measures.Measure) and isinstance(steps[-1], Classifier)):
            raise ValueError("the steps do not lead from faces to answers")
        if "usual_rest" in arrays and arrays["usual_rest"].shape != steps[-1].classes_.shape:
            raise ValueError("the resting scores do not fit the classes")
        return cls(header["name"], make_pipeline(*steps), header["answer_above"], arrays.get("usual_rest"))


def usual_rest_of(classifier: Classifier, X: np.ndarray) -> np.ndarray | None:
    """The mean scores of those examples that it reads as resting, if there are any."""
    scores = classifier.scores(X)
    resting = scores[np.isin(classifier.classes_[scores.argmax(axis=1)], ("neutral", NOT_FEAR))]
    return resting.mean(axis=0) if len(resting) else None
