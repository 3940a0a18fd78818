"""What holds for every method, with every choice of classifier and features."""

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError

from emotions.classifiers.files import load_model, read_model_file
from emotions.classifiers.last_layer import LastLayer
from emotions.classifiers.methods import estimator_of, make_estimator, train_model
from emotions.errors import InputError
from emotions.expressions import EXPRESSIONS
from emotions.methods.catalogue import METHODS
from emotions.probability import softmax
from tests.labelled_faces import labelled_faces

VARIANTS = [
    *((name, classifier, None) for name, method in METHODS.items() for classifier in method.classifiers or [None]),
    *((name, None, features) for name, method in METHODS.items() for features in method.features[1:]),
]
# These follow printed tables, or know only fear, and so need not learn the made-up faces.
FIXED = {"intervals", "three-features", "printed", "printed-earlier", "fear-network"}


@pytest.fixture(scope="module", params=VARIANTS, ids=lambda variant: "-".join(filter(None, variant)))
def variant(request):
    return request.param


@pytest.fixture(scope="module")
def estimator(variant):
    estimator = make_estimator(*variant)
    return estimator.set_params(**{name: 20 for name in estimator.get_params() if name.endswith("__trees")})


@pytest.fixture(scope="module")
def fitted(estimator):
    return clone(estimator).fit(*labelled_faces())


@pytest.fixture(scope="module")
def trained(estimator):
    return train_model(estimator, *labelled_faces(), "site")


@pytest.fixture(scope="module")
def unseen():
    return labelled_faces(each=5, seed=1)


def test_it_behaves_as_a_scikit_learn_classifier(estimator, fitted, unseen):
    faces, _ = unseen
    assert is_classifier(estimator)
    with pytest.raises(NotFittedError):
        estimator.predict(faces)
    probabilities = fitted.predict_proba(faces)
    assert probabilities.shape == (len(faces), len(fitted.classes_))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert list(fitted.predict(faces)) == list(fitted.classes_[probabilities.argmax(axis=1)])
    np.testing.assert_allclose(fitted.predict_proba(faces[3:4]), probabilities[3:4], atol=1e-4)


def test_it_learns_plain_differences(variant, fitted, unseen):
    if FIXED & set(variant):
        assert {"fear"} < set(fitted.classes_)
    else:
        # The shipped towers know real expressions, which these faces only hint at. Chance is a quarter.
        assert fitted.score(*unseen) >= (0.4 if {"default", "scores"} & set(variant) else 0.9)


def test_its_model_answers_as_it_does_and_contributions_add_up(fitted, trained, unseen):
    faces, _ = unseen
    judged = trained.judge(faces)
    assert trained.labels[:7] == EXPRESSIONS
    columns = [trained.labels.index(label) for label in fitted.classes_]
    np.testing.assert_allclose(judged.probabilities[:, columns], fitted.predict_proba(faces), atol=1e-4)
    scores = fitted.scores(faces) if isinstance(fitted, LastLayer) else fitted[-1].scores(fitted[:-1].transform(faces))
    assert judged.contributions.shape == (len(faces), len(trained.parts))
    np.testing.assert_allclose(judged.contributions.sum(axis=1), scores.max(axis=1), atol=1e-3)
    assert np.abs(judged.affect).max() <= 1
    learned = trained.in_motion.learned
    np.testing.assert_allclose(
        softmax(judged.terms.sum(axis=1)[:, learned]), judged.probabilities[:, learned], atol=1e-3
    )
    assert trained.judge(faces[:0]).probabilities.shape == (0, len(trained.labels))


def test_a_file_gives_the_same_model_back(variant, estimator, trained, unseen, tmp_path):
    trained.save(tmp_path / "site.mien")
    loaded = load_model(tmp_path / "site.mien")
    for field in ("name", "labels", "parts", "answer_above", "reads_mesh_only"):
        assert getattr(loaded, field) == getattr(trained, field)
    for name, column in vars(trained.in_motion).items():
        np.testing.assert_array_equal(getattr(loaded.in_motion, name), column)
    for name, column in vars(trained.judge(unseen[0])).items():
        np.testing.assert_allclose(getattr(loaded.judge(unseen[0]), name), column, atol=1e-4)
    assert type(estimator_of(loaded)) is type(estimator)
    holds = variant[0] == "kriging" or variant[1] in ("neighbours", "parzen") or "svm" in str(variant[1])
    assert read_model_file(tmp_path / "site.mien")[0].get("holds_examples", False) == holds


def test_two_classes_with_few_examples_are_enough(estimator):
    faces, labels = labelled_faces(each=2, labels=("neutral", "fear"))
    assert np.isfinite(train_model(estimator, faces, labels, "").judge(faces).probabilities).all()


def test_copies_of_one_face_for_each_class_are_enough(estimator):
    faces, labels = labelled_faces(each=1)
    model = train_model(estimator, np.repeat(faces, 3), np.repeat(labels, 3), "")
    assert np.isfinite(model.judge(faces).probabilities).all()


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([], [], "too few examples"),
        ([0, 59], ["neutral", "fear"], "too few examples"),
        (range(5), ["fear"] * 5, "second expression"),
        ([0] * 6, ["neutral", "fear"] * 3, "measure the same"),
    ],
)
def test_useless_examples_get_a_sentence(estimator, rows, labels, message):
    with pytest.raises(InputError, match=message):
        train_model(estimator, labelled_faces()[0][list(rows)], np.array(labels), "")
