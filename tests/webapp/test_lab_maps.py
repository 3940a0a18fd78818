import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.planes import line_cutting_off
from tests.webapp.calls import API, get
from tests.webapp.lab_calls import made, post, store_examples, suggested_lines, work
from webapp.lab.models import Example


def test_four_drawn_lines_part_the_synthetic_points(api):
    laid_out, order = get(api, "lab/maps/0/"), ["joy", "fear", "neutral", "anger", "sadness"]
    lines = [
        {"points": line_cutting_off(laid_out, label, order[index + 1 :]).tolist()}
        for index, label in enumerate(order[:-1])
    ]
    drawing = post(api, "maps/0/drawing/", {"lines": lines})
    assert drawing["quality"]["faces"] == sum(laid_out["held_out"]) == 75
    assert drawing["quality"]["accuracy"]["value"] >= 0.98
    assert sorted(node["label"] for node in drawing["tree"] if not node["split"]) == sorted(order)
    assert [term["feature"] for term in drawing["tree"][0]["split"]["hyperplanes"][0]["weights"]] == laid_out[
        "features"
    ]

    (left, bottom), (right, top) = laid_out["bounds"]
    regions, (x, y) = np.array(drawing["regions"]), np.transpose(laid_out["place"])
    cells = np.array([(top - y) / (top - bottom), (x - left) / (right - left)]) * len(regions)
    assert np.mean(regions[*cells.astype(int)] == laid_out["label"]) > 0.97


def test_the_faces_that_it_gets_wrong_are_those_of_the_confusion(api):
    laid_out = get(api, "lab/maps/0/")
    drawing = post(api, "maps/0/drawing/", {"lines": suggested_lines(api, 0, 1)})
    confusion = np.array(drawing["quality"]["confusion"]["counts"])
    assert len(drawing["wrong"]) == confusion.sum() - confusion.trace() > 0
    for mistake in drawing["wrong"]:
        assert laid_out["held_out"][mistake["point"]]
        assert laid_out["labels"][laid_out["label"][mistake["point"]]] != mistake["read_as"]


@pytest.mark.parametrize("space", ["shapes", "scores"])
def test_examples_are_laid_out_once_until_they_change(api, space):
    stored = store_examples()
    laid_out = made(api, "maps/", {"space": space})
    assert laid_out["example"] == [example.pk for example in stored]
    assert len(laid_out["features"]) == 7 and 0 <= laid_out["stress"] < 0.3
    assert laid_out["baseline"]["faces"] == sum(laid_out["held_out"]) == 9
    drawing = post(api, f"maps/{laid_out['id']}/drawing/", {"lines": suggested_lines(api, laid_out["id"], 2)})
    assert drawing["quality"]["accuracy"]["value"] > 0.75
    assert work(api, "maps/", {"space": space})["id"] == laid_out["id"]
    post(api, "examples/label/", {"ids": [stored[0].pk], "label": "joy"})
    assert work(api, "maps/", {"space": space})["id"] != laid_out["id"]


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([[50, 50], [51, 50]], "separates nothing; draw it between"),
        ([[0, 0], [0, 0]], "different points; draw it again"),
    ],
)
def test_a_useless_line_gets_a_sentence(api, points, cause):
    assert cause in post(api, "maps/0/drawing/", {"lines": [{"points": points}]}, 422)["error"]


COORDINATE = st.floats(-1, 1) | st.floats(-10_000, 10_000)
LINE = st.fixed_dictionaries(
    {"points": st.lists(st.tuples(COORDINATE, COORDINATE), min_size=2, max_size=4)},
    optional={"node": st.integers(0, 4)},
)


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(lines=st.lists(LINE, min_size=1, max_size=2))
def test_any_lines_give_a_tree_or_a_sentence(api, lines):
    reply = api.post(f"{API}/lab/maps/0/drawing/", {"lines": lines})
    if reply.status_code == 200:
        assert len(reply.json()["tree"]) == 2 * len(lines) + 1
    else:
        assert reply.status_code == 422 and ";" in reply.json()["error"]


def same_face_throughout(**more):
    Example.objects.update(face=store_examples()[0].face, **more)


@pytest.mark.parametrize("path", ["maps/", "comparisons/"])
@pytest.mark.parametrize(
    ("prepare", "advice"),
    [
        (lambda: None, "no labelled examples yet; import or label"),
        (lambda: store_examples(each=2), "each label needs at least 3"),
        (lambda: store_examples(labels=("joy",)), "add examples of a second expression"),
        (lambda: store_examples(group="one track"), "add faces of other people"),
        (lambda: same_face_throughout(digest="same", group="same"), "add faces that differ"),
    ],
)
def test_examples_that_teach_nothing_get_a_sentence(api, path, prepare, advice):
    prepare()
    task = work(api, path)
    assert task["status"] == "failed" and advice in task["message"]
    assert api.get(f"{API}/lab/{path}{task['id']}/").json()["error"] == task["message"]


def test_identical_points_get_a_sentence(api):
    same_face_throughout()
    assert "measure the same; add faces that differ" in work(api, "maps/")["message"]


def test_a_stopped_task_is_not_done(api, run_jobs):
    store_examples()
    task = post(api, "maps/", status=202)
    assert api.delete(f"{API}/lab/tasks/{task['id']}/").status_code == 204
    run_jobs()
    assert get(api, f"lab/tasks/{task['id']}/")["status"] == "cancelled"
