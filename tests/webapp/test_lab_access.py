"""Every route of the lab, as each role and as an analyst of another source, and every reply against the schema."""

import jsonschema
import pytest
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from tests.webapp.calls import get, listed
from tests.webapp.lab_calls import as_file, assign, made, post, store_examples, suggested_lines, zip_of
from tests.webapp.test_schema import as_json_schema
from webapp.footage.sources.models import Source
from webapp.lab.models import Example


@pytest.fixture(scope="module")
def schema():
    return SchemaGenerator().get_schema(public=True)


@pytest.fixture(scope="module")
def routes(schema):
    return [(method, path) for path in schema["paths"] for method in schema["paths"][path] if "/lab/" in path]


@pytest.fixture
def ids(api, recording):
    """Of one thing of each kind, in the recording's source."""
    scope, example = {"source": recording.source_id}, store_examples(each=4)[0]
    laid_out = made(api, "maps/", scope)["id"]
    compared = made(api, "comparisons/", {**scope, "methods": [{"method": "kriging"}]})
    model = post(api, f"maps/{laid_out}/model/", {"name": "Gate", "lines": suggested_lines(api, laid_out, 1)}, 201)
    assign(api, model)
    trial = made(api, "trials/", {"model": model["id"], "recording": recording.pk})
    return {
        **{"examples": example.pk, "tasks": laid_out, "maps": laid_out, "comparisons": compared["id"]},
        **{"trials": trial["id"], "models": model["id"], "sources": recording.source_id},
        "draft": compared["entries"][1]["model"],
    }


def address(path, ids):
    return path.format(id=ids.get(path.split("/")[4]))


@pytest.mark.parametrize(("role", "status"), [(None, 401), ("viewer", 403), ("reviewer", 403)])
def test_only_analysts_get_in(client_of, routes, role, status):
    client = client_of(role) if role else APIClient()
    replies = {client.generic(method.upper(), path.format(id=0)).status_code for method, path in routes}
    assert replies == {status} and len(routes) >= 30


def test_an_analyst_of_another_source_finds_and_changes_nothing(client_of, routes, ids, recording):
    outsider = client_of("analyst", sources=[Source.objects.create(name="Car park")])
    for method, path in routes:
        if "{id}" in path:
            assert outsider.generic(method.upper(), address(path, ids)).status_code == 404, path
    assert [listed(outsider, f"lab/{path}/") for path in ("examples", "tasks", "models")] == [[], [], []]
    assert get(outsider, "lab/examples/counts/")["labels"] == {}
    for path in ("maps/", "comparisons/", "corrections/"):
        post(outsider, path, {"source": ids["sources"]}, 404)
        assert "Choose one of your sources" in post(outsider, path, status=400)["error"]
    post(
        outsider, "imports/", {**as_file(zip_of({"joy/1.png": ""})), "source": ids["sources"]}, 404, format="multipart"
    )
    post(outsider, "stretches/", {"recording": recording.pk}, 404)
    post(outsider, "trials/", {"recording": recording.pk, "model": ids["models"]}, 404)
    post(outsider, "models/", {"name": "Mine", "draft": ids["draft"]}, 404)
    assert post(outsider, "examples/label/", {"ids": [ids["examples"]], "label": None}) == {"examples": 0}
    assert post(outsider, "examples/delete/", {"ids": None})["examples"] == 0
    assert Example.objects.exclude(label=None).count() == 12


def test_replies_match_the_schema(client_of, schema, routes, ids, recording):
    analyst = client_of("analyst", sources=[recording.source])
    lines = {"lines": suggested_lines(analyst, ids["maps"], 1)}
    checked = 0
    for method, path in routes:
        reply = schema["paths"][path][method]["responses"].get("200", {}).get("content", {}).get("application/json")
        if reply and (method == "get" or "/maps/" in path):
            found = analyst.get(address(path, ids)) if method == "get" else analyst.post(address(path, ids), lines)
            jsonschema.validate(found.json(), as_json_schema({**reply["schema"], "components": schema["components"]}))
            checked += 1
    assert checked >= 14
