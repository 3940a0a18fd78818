import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path as Polygon
from scipy.spatial.distance import pdist

from emotions.classifiers.method_model import MethodModel
from emotions.classifiers.methods import synthetic_space, with_classifier
from emotions.errors import InputError
from emotions.methods.hyperplane.layout import Layout
from emotions.methods.hyperplane.lines import Boundary
from emotions.methods.hyperplane.printed import PrintedHyperplane
from emotions.methods.hyperplane.tree import HyperplaneTree, Line, suggest_line
from emotions.methods.intervals import synthetic_points
from tests.labelled_faces import labelled_faces

AXES = np.linalg.qr(np.random.default_rng(0).normal(size=(7, 7)))[0]


def flat_cloud(count=300, thickness=0.02, seed=0):
    """Points near the plane of the first two AXES, and where they are on it."""
    own = np.random.default_rng(seed).normal(size=(count, 7)) * [1, 0.8, *[thickness] * 5]
    return own @ AXES + 0.5, own[:, :2]


def drawn_through(layout, corners):
    return Line(layout.transform(np.array(corners) @ AXES[:2] + 0.5).tolist())


def between(places, labels, first, second):
    """The line that a person would draw to cut the second cluster off from the first."""
    a, b = places[labels == first].mean(axis=0), places[labels == second].mean(axis=0)
    across = (b - a)[::-1] * (1, -1)
    return Line([(a + 3 * b) / 4 - across, (a + 3 * b) / 4 + across])


def test_flat_data_are_laid_out_with_their_distances_and_come_back():
    X, _ = flat_cloud(600, thickness=0)
    layout = Layout(anchors=100).fit(X)
    np.testing.assert_allclose(pdist(layout.transform(X)), pdist(X), atol=1e-6)
    np.testing.assert_allclose(layout.inverse_transform(layout.transform(X)), X, atol=1e-6)
    assert layout.stress_ < 1e-6


def test_the_stress_is_that_of_the_map_and_lower_than_a_projections():
    X, projected = flat_cloud(thickness=0.5)
    layout = Layout(anchors=100).fit(X)

    def stress(places):
        return np.linalg.norm(pdist(places) - pdist(X)) / np.linalg.norm(pdist(X))

    assert layout.stress_ == pytest.approx(stress(layout.transform(X)))
    assert layout.stress_ < 0.9 * stress(projected)


@pytest.mark.parametrize("length", [0.01, 1, 50])
def test_a_planted_hyperplane_is_found_from_its_line(length):
    X, own = flat_cloud()
    normal, layout = np.array([0.6, 0.8]), Layout().fit(X)
    y = np.where(own @ normal > 0.3, "fear", "joy")
    start, end = np.array(
        drawn_through(layout, [0.3 * normal + side * np.array([0.8, -0.6]) for side in (-1, 1)]).points
    )
    tree = HyperplaneTree().fit(X, y, [Line([start, start + length * (end - start)])], layout)
    assert abs(tree.weights_[0] @ AXES[:2].T @ normal) > 0.97
    assert tree.agreement_[0] >= 0.98
    fresh, fresh_own = flat_cloud(seed=1)
    assert tree.score(fresh, np.where(fresh_own @ normal > 0.3, "fear", "joy")) >= 0.97


def test_a_chain_cuts_out_a_corner():
    X, own = flat_cloud()
    layout, y = Layout().fit(X), np.where((own > 0).all(axis=1), "fear", "joy")
    tree = HyperplaneTree().fit(X, y, [drawn_through(layout, [(2, 0), (0, 0), (0, 2)])], layout)
    fresh, fresh_own = flat_cloud(seed=1)
    assert tree.score(fresh, np.where((fresh_own > 0).all(axis=1), "fear", "joy")) >= 0.97
    assert len(tree.describe("abcdefg")["hyperplanes"]) == 2


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-5, 5), min_size=1, max_size=6))
def test_left_of_a_jagged_chain_is_the_inside_of_its_polygon(heights):
    corners = np.column_stack([np.arange(len(heights) + 4), [0, 0, *heights, 0, 0]])
    above = Polygon([(-99, 0), *corners, (99, 0), (99, 99), (-99, 99)])
    points = np.random.default_rng(0).uniform(-8, 12, (300, 2))
    assert list(Boundary.drawn(corners).sides(points)[1] > 0) == list(above.contains_points(points))


def test_lines_drawn_on_the_synthetic_points_make_a_tree_that_is_98_percent_right():
    X, y = synthetic_points()
    layout = Layout().fit(X)
    lines = [between(layout.transform(X), y, "neutral", other) for other in ("fear", "anger", "joy", "sadness")]
    tree = HyperplaneTree().fit(X, y, lines, layout)
    assert tree.score(*synthetic_points(200, seed=1)) >= 0.98
    root = tree.describe(["eyes", "lips", "brows"])
    assert list(root["hyperplanes"][0]["weights"]) == ["eyes", "lips", "brows"]
    assert sum(root["left"]["counts"].values()) + sum(root["right"]["counts"].values()) == len(y)
    model = MethodModel("drawn", with_classifier(synthetic_space(), tree))
    assert model.judge(labelled_faces(1)[0]).contributions.shape == (4, len(model.parts))


def test_it_proposes_the_lines_that_it_would_suggest():
    X, y = synthetic_points()
    layout, lines = Layout().fit(X), []
    for _ in range(4):
        lines.append(suggest_line(X, y, layout, lines))
    with pytest.raises(InputError, match="No further line"):
        suggest_line(X, y, layout, lines)
    tree = HyperplaneTree().fit(X, y)
    assert tree.lines() == lines
    assert tree.score(*synthetic_points(200, seed=1)) >= 0.98


def test_a_face_on_the_hyperplane_is_undefined():
    X, y = synthetic_points()
    tree = HyperplaneTree().fit(X, y)
    weights, bias = tree.weights_[0], tree.biases_[0]
    on_it = X[:1] - (X[0] @ weights + bias) * weights
    assert tree.leaves(on_it) == [-1]
    assert tree.predict_proba(on_it).max() < MethodModel("", with_classifier(synthetic_space(), tree)).answer_above


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (Line([(9, 0), (9, 1)]), "Line 1 separates nothing"),
        (Line([(0, 0), (0, 0)]), "different points"),
        (Line([(0, 0), (np.nan, 1)]), "list of points"),
        (Line([(0, 0), (0, 1)], node=4), "gone or already split"),
    ],
)
def test_a_useless_line_gets_a_sentence(line, message):
    X, y = synthetic_points(10)
    with pytest.raises(InputError, match=message):
        HyperplaneTree().fit(X, y, [line], Layout().fit(X))


@pytest.mark.parametrize(("weights", "at_ones"), [("printed", 0.018189), ("printed-earlier", 0.013068)])
def test_the_printed_weights_give_the_sums_worked_out_by_hand(weights, at_ones):
    X = np.array([np.ones(7), np.zeros(7), [0, 0, 0, 0, 1, 1, 1], np.ones(7)])
    model = PrintedHyperplane(weights).fit(X, ["fear", "joy"] * 2)
    bias = {"printed": 0.032351, "printed-earlier": 0.028614}[weights]
    assert model.scores(X)[0, 1] / model.scores(X)[1, 1] == pytest.approx(at_ones / bias)
    assert list(model.predict(X[:3])) == ["not fear", "not fear", "fear"]
