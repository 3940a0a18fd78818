import numpy as np
import pytest
from scipy.spatial.distance import cdist

from emotions.classifiers.files import load_model
from emotions.classifiers.methods import make_estimator, train_model
from emotions.errors import InputError
from emotions.methods.kriging import Field, KrigingClassifier, likeliest_hurst
from tests.labelled_faces import labelled_faces


def clusters(counts, seed=0):
    y = np.repeat(list(counts), list(counts.values()))
    centres = np.repeat(np.eye(3)[: len(counts)], list(counts.values()), axis=0)
    return centres + np.random.default_rng(seed).normal(0, 0.1, centres.shape), y


@pytest.mark.parametrize("hurst", [0.25, 0.5, 0.83])
def test_d_of_a_simulated_field_is_recovered(hurst):
    random = np.random.default_rng(0)
    points = random.random((300, 2))
    distances, to_origin = cdist(points, points), np.linalg.norm(points, axis=1) ** (2 * hurst)
    covariance = to_origin[:, None] + to_origin - distances ** (2 * hurst)
    field = np.linalg.cholesky(covariance) @ random.normal(size=(300, 2)) @ [[1, 0.5], [0, 1]]
    assert likeliest_hurst(distances / distances.max(), field) == pytest.approx(hurst, abs=0.06)


def test_at_one_half_it_is_a_brownian_bridge():
    """Between 0 and 2 at the ends of a unit line, the mean is a straight line and the variance a parabola."""
    field, x = Field(np.array([[0.0, 1], [1, 0]]), np.array([[0.0], [2]]), 0.5), np.array([0, 0.25, 0.5, 1])
    values, covariances = field.at(np.column_stack([x, 1 - x]))
    np.testing.assert_allclose(values[:, 0], 2 * x, atol=1e-12)
    np.testing.assert_allclose(covariances[:, 0, 0], 2 * x * (1 - x), atol=1e-12)  # C is 1 here


def test_examples_land_on_their_points_and_doubt_grows_away_from_them():
    X, y = clusters({"joy": 10, "fear": 10, "sadness": 10})
    places, covariances = KrigingClassifier().fit(X, y).locate(np.array([X[0], X[0] + 0.1, X[0] + 3]))
    np.testing.assert_allclose(places[0], (0.95, 0.14), atol=1e-3)
    doubts = np.trace(covariances, axis1=1, axis2=2)
    assert doubts[0] < 1e-4 < doubts[1] < doubts[2]


def test_repeated_faces_become_one():
    X, y = clusters({"joy": 5, "neutral": 5})
    kriging = KrigingClassifier().fit(np.vstack([X, X[:2]]), [*y, "joy", "neutral"])
    np.testing.assert_allclose(kriging.locate(X[:2])[0], [(0.95, 0.14), (0.475, 0.07)], atol=1e-2)


def test_many_examples_are_cut_to_a_balanced_sample():
    kriging = KrigingClassifier(most_examples=45).fit(*clusters({"joy": 200, "neutral": 50, "fear": 5}))
    assert sorted(np.unique(kriging.targets_, axis=0, return_counts=True)[1]) == [5, 20, 20]


def test_an_added_expression_is_learned_from_examples():
    X, y = clusters({"joy": 10, "neutral": 10, "pain": 10})
    assert KrigingClassifier({"pain": (-0.9, 0.1)}).fit(X, y).score(X + 0.02, y) == 1
    with pytest.raises(InputError, match="valence and an arousal for pain"):
        KrigingClassifier().fit(X, y)


def test_an_expression_can_be_placed_with_no_examples_and_is_stored(tmp_path):
    faces, labels = labelled_faces(labels=("neutral", "joy"))
    train_model(make_estimator("kriging", added={"content": (0.48, 0.07)}), faces, labels, "").save(tmp_path / "model")
    halfway = faces[:1].copy()
    halfway["mesh"] = faces["mesh"].mean(axis=0)
    loaded = load_model(tmp_path / "model")
    assert loaded.labels[loaded.judge(halfway).probabilities.argmax()] == "content"


@pytest.mark.parametrize(
    ("added", "message"),
    [({"joy": (0.5, 0)}, "new name"), ({"pain": (2, 0)}, "between -1 and 1"), ({"pain": (0, 0)}, "exactly on neutral")],
)
def test_a_bad_point_gets_a_sentence(added, message):
    with pytest.raises(InputError, match=message):
        KrigingClassifier(added).fit(*clusters({"joy": 3, "fear": 3}))
