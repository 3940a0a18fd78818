import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import f_oneway

from emotions.methods.anova import AnovaScreen, screen
from emotions.methods.distances import POINTS, Distances
from emotions.methods.measures import SevenShapes, ThreeFeatures
from emotions.methods.scaling import SiteScaler
from emotions.methods.triangles import Triangles, measure_triangles
from tests.labelled_faces import labelled_faces


def test_a_3_4_5_triangle_holds_a_circle_of_radius_1():
    measured = measure_triangles(np.array([[0.0, 0], [4, 0], [0, 3]]))
    assert measured == pytest.approx({"area": 6, "circumference": 2 * np.pi, "circle-area": np.pi})


def test_a_collapsed_triangle_measures_nothing():
    assert list(measure_triangles(np.ones((3, 2))).values()) == [0, 0, 0]


def test_the_five_triangles_join_the_right_markers():
    markers = np.array([[(-3, -4), (-1, -4), (1, -4), (4, -4), (-2, 5), (3, 5), (0, 4), (0, 6), (0, 0)]], float)
    np.testing.assert_allclose(Triangles("area").from_markers(markers), [[4, 6, 12.5, 2, 3]])


def test_there_are_153_distances_in_units_of_the_eyes():
    distances = Distances().transform(labelled_faces(1)[0])
    assert len(set(POINTS)) == 18
    assert distances.shape == (4, 153)
    np.testing.assert_allclose(distances[:, list(Distances().get_feature_names_out()).index("33 to 263")], 1, rtol=1e-5)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.sampled_from([SevenShapes(), ThreeFeatures(), Triangles("all"), Distances()]),
    st.floats(-3, 3),
    st.floats(0.2, 5),
    st.floats(-50, 50),
)
def test_place_size_and_tilt_change_no_measure(measure, angle, scale, shift):
    faces, _ = labelled_faces(1)
    moved, cos, sin = faces.copy(), np.cos(angle), np.sin(angle)
    moved["mesh"] = scale * faces["mesh"] @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]] + shift
    np.testing.assert_allclose(measure.transform(moved), measure.transform(faces), rtol=1e-3)
    assert len(measure.get_feature_names_out()) == measure.transform(faces).shape[1]


def test_one_wild_face_does_not_set_a_sites_range():
    scaler = SiteScaler().fit(np.array([*np.linspace(2, 4, 200), 1000])[:, None])
    np.testing.assert_allclose(scaler.transform(np.array([[0], [3], [9]])), [[0], [0.5], [1]], atol=0.01)


def test_anova_agrees_with_scipy_and_screens_out_noise():
    y = np.repeat(["fear", "joy", "neutral"], 21)
    X = np.column_stack([np.arange(63), np.random.default_rng(0).normal(size=63), np.ones(63)])
    found = screen(X, y, ["rising", "noise", "constant"])
    assert (found[1]["f"], found[1]["p"]) == pytest.approx(tuple(f_oneway(*X[:, 1].reshape(3, 21))))
    assert [row["significant"] for row in found] == [True, False, False]
    assert found[0]["boxes"]["joy"] == [21, 26, 31, 36, 41]
    assert list(AnovaScreen().fit(X, y).get_support()) == [True, False, False]
    assert AnovaScreen().fit(X[:, 1:], y).get_support().all()
