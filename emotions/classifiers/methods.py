"""Each method as a scikit-learn estimator over `FACE` records, and the step from a fitted one to a model."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline, make_pipeline

from emotions.classifiers.base import Model
from emotions.classifiers.last_layer import LastLayer
from emotions.classifiers.method_model import MethodModel, usual_rest_of
from emotions.classifiers.scores import DefaultScores
from emotions.classifiers.towers import TowerModel
from emotions.errors import InputError
from emotions.features.shapes import SHAPES
from emotions.methods import standard
from emotions.methods.anova import AnovaScreen
from emotions.methods.catalogue import METHODS
from emotions.methods.distances import Distances
from emotions.methods.estimator import require_examples
from emotions.methods.forest import DecisionTree, RandomForest
from emotions.methods.hyperplane.printed import PRINTED, PrintedHyperplane
from emotions.methods.hyperplane.tree import HyperplaneTree
from emotions.methods.intervals import IntervalClassifier, ThreeFeatureClassifier
from emotions.methods.kriging import KrigingClassifier
from emotions.methods.measures import CropPixels, SevenShapes, ThreeFeatures
from emotions.methods.scaling import Projection, SiteScaler, Standardiser
from emotions.methods.triangles import Triangles

_SPACES: dict[str, tuple[type[BaseEstimator], ...]] = {
    "shapes": (SevenShapes, SiteScaler),
    "three": (ThreeFeatures, SiteScaler),
    "scores": (DefaultScores,),
    "distances": (Distances, Standardiser),
    "pixels": (CropPixels,),
}
_FOR_TRIANGLES = {
    "forest": RandomForest,
    "tree": DecisionTree,
    "neighbours": standard.NearestNeighbours,
    "svm": standard.SupportVectorMachine,
    "parzen": standard.ParzenClassifier,
    "elm": standard.ExtremeLearningMachine,
}
_MOST_FOR_REST = 500  # examples that the usual resting scores are measured on


def make_estimator(
    method: str,
    classifier: str | None = None,
    features: str | None = None,
    added: Mapping[str, Sequence[float]] | None = None,
) -> BaseEstimator:
    """An unfitted estimator. The names are those of `catalogue.METHODS`; `added` is for kriging."""
    if method not in METHODS:
        raise InputError(f'There is no method "{method}"; use one of {", ".join(METHODS)}.')
    classifier = _choose(method, "classifier", classifier, METHODS[method].classifiers)
    features = _choose(method, "features", features, METHODS[method].features)
    if added and method != "kriging":
        raise InputError("Only kriging takes added expressions.")
    if classifier in PRINTED and features != "shapes":
        raise InputError("The printed weights belong to the seven shapes, and take no other features.")
    match method:
        case "default":
            return LastLayer()
        case "intervals":
            return with_classifier(make_space("shapes"), IntervalClassifier())
        case "three-features":
            return with_classifier(make_space("three"), ThreeFeatureClassifier())
        case "hyperplane":
            fitted = {"tree": HyperplaneTree(), "linear": standard.LinearClassifier()}
            return with_classifier(make_space(features), fitted.get(classifier, PrintedHyperplane(classifier)))
        case "triangles":
            return make_pipeline(Triangles(features), AnovaScreen(), SiteScaler(), _FOR_TRIANGLES[classifier]())
        case "distances":
            return make_pipeline(Distances(), *_for_distances(classifier))
        case _:
            return with_classifier(make_space(features), KrigingClassifier(added))


def make_space(features: str) -> Pipeline:
    """An unfitted transformer from faces to "shapes", "three", "scores", "distances" or "pixels"."""
    return make_pipeline(*(step() for step in _SPACES[features]))


def synthetic_space() -> Pipeline:
    """A fitted transformer that puts real faces among the synthetic points, by the range of faces in general."""
    ends = ThreeFeatures.from_shapes(np.transpose([shape.span for shape in SHAPES]))
    return make_pipeline(ThreeFeatures(), SiteScaler(trim=0).fit(ends))


def with_classifier(space: Pipeline, *steps: BaseEstimator) -> Pipeline:
    """The two joined as they are: fitted parts give a fitted whole."""
    return make_pipeline(*space.named_steps.values(), *steps)


def train_model(
    estimator: BaseEstimator, faces: np.ndarray, labels: np.ndarray, name: str, answer_above: float | None = None
) -> MethodModel | TowerModel:
    """Fit a copy of the estimator. The model can judge, and can be saved."""
    require_examples(labels)
    fitted = clone(estimator).fit(faces, labels)
    if isinstance(fitted, LastLayer):
        return fitted.as_model(name, answer_above)
    some = faces[:: -(-len(faces) // _MOST_FOR_REST)]
    return MethodModel(name, fitted, answer_above, usual_rest_of(fitted[-1], fitted[:-1].transform(some)))


def estimator_of(model: Model) -> BaseEstimator:
    """An unfitted estimator of the method and options that made a model. Lines that were drawn are not among them."""
    return clone(model.pipeline) if isinstance(model, MethodModel) else LastLayer()


def _for_distances(classifier: str) -> list[BaseEstimator]:
    # As in the paper, PCA takes the covariance of the distances as they are, not standardised.
    steps: dict[str, list[BaseEstimator]] = {
        "pca-network": [Projection("pca"), standard.TanhNetwork()],
        "network": [Standardiser(), standard.TanhNetwork(hidden=(100,), steps=100)],
        "fisher-network": [Standardiser(), Projection("fisher"), standard.TanhNetwork()],
        "svm": [Standardiser(), standard.SupportVectorMachine()],
        "pca-svm": [Projection("pca"), standard.SupportVectorMachine()],
        "fisher-svm": [Standardiser(), Projection("fisher"), standard.SupportVectorMachine()],
        "linear": [Standardiser(), standard.LinearClassifier()],
        "fear-network": [Projection("pca"), standard.FearNetwork()],
    }
    return steps[classifier]


def _choose(method: str, option: str, chosen: str | None, offered: tuple[str, ...]) -> str:
    if chosen is None:
        return offered[0] if offered else ""
    if not offered:
        raise InputError(f"The method {method} has no choice of {option}.")
    if chosen not in offered:
        raise InputError(f'The method {method} has no {option} "{chosen}"; use one of {", ".join(offered)}.')
    return chosen
