import numpy as np
import pytest

from emotions.classifiers.methods import make_estimator, synthetic_space, train_model
from emotions.errors import InputError
from emotions.features.shapes import SHAPES
from emotions.methods.intervals import IntervalClassifier, ThreeFeatureClassifier, synthetic_points
from tests.labelled_faces import labelled_faces

RESTING = [0.45, 0.5, 0.4, 0.6, 0.1, 0.9, 0.1]
# The middles of the printed intervals, with the second shape as it is measured: falling with a smile.
MIDDLES = {
    "anger": [0.15, 0.5, 0.1, 0.15, 0.15, 0.15, 0.15],
    "fear": [0.5, 0.85, 0.75, 0.85, 0.85, 0.8, 0.8],
    "joy": [0.8, 0.15, 0.35, 0.5, 0.5, 0.5, 0.5],
    "sadness": [0.15, 0.85, 0.15, 0.3, 0.4, 0.4, 0.4],
}


@pytest.fixture
def intervals():
    return IntervalClassifier().fit(np.array([RESTING] * 3 + [MIDDLES["joy"]] * 3), ["neutral"] * 3 + ["joy"] * 3)


def test_a_face_takes_the_nearest_intervals_or_the_resting_values(intervals):
    assert list(intervals.predict(np.array([*MIDDLES.values(), RESTING]))) == [*MIDDLES, "neutral"]


def test_the_shape_that_parts_two_expressions_gets_the_credit(intervals):
    sad, angry = [0.2, 0.9, 0.1, 0.25, 0.25, 0.25, 0.25], [0.2, 0.4, 0.1, 0.25, 0.25, 0.25, 0.25]
    assert list(intervals.predict(np.array([sad, angry]))) == ["sadness", "anger"]
    parts, column = intervals.explain(np.array([sad, angry])), list(intervals.classes_).index
    assert np.abs(parts[0, :, column("sadness")] - parts[1, :, column("anger")]).argmax() == 1


def test_resting_values_need_neutral_examples():
    with pytest.raises(InputError, match="add examples of neutral"):
        IntervalClassifier().fit(np.array(list(MIDDLES.values())), ["anger", "anger", "joy", "joy"])


def test_three_features_read_their_own_bands_perfectly():
    model = ThreeFeatureClassifier().fit(*synthetic_points(5))
    assert model.score(*synthetic_points(100, seed=1)) == 1
    assert list(model.predict(np.array([[0.1, 0.5, 0.1], [0.5, 0.9, 0.9]]))) == ["anger", "joy"]


def test_a_smile_raises_the_lips_feature():
    faces, labels = labelled_faces()
    lips = synthetic_space().transform(faces)[:, 1]
    assert lips[labels == "joy"].min() > lips[labels == "neutral"].max()


def test_parts_are_named_after_the_shapes():
    model = train_model(make_estimator("intervals"), *labelled_faces(), "")
    assert model.parts == (*(shape.name for shape in SHAPES), "bias")
