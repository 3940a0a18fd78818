import jsonschema
import pytest
from django.core.management import call_command

from tests.webapp.calls import API, get


def as_json_schema(node):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a null type, and allows fields that it does not name."""
    if isinstance(node, list):
        return [as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    plain = {key: as_json_schema(value) for key, value in node.items()}
    if "properties" in plain:
        plain.setdefault("additionalProperties", False)
    return {"anyOf": [plain, {"type": "null"}]} if node.get("nullable") is True else plain


def test_the_schema_is_valid_and_the_migrations_are_current(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    call_command("makemigrations", "--check", "--dry-run")


def test_replies_match_the_schema(api, recording, alert):
    api.post(f"{API}/flags/{alert.pk}/verdict/", {"status": "confirmed"})
    api.post(f"{API}/recordings/{recording.pk}/corrections/", {"track": 1, "t": 1, "expression": "joy"})
    schema = get(api, "schema/")
    ids = {"sources": recording.source_id, "recordings": recording.pk, "flags": alert.pk}
    query = {"track": 1, "t": 1, "outlines": True, "ids": recording.pk, "days": 30}
    api.patch(f"{API}/recordings/{recording.pk}/", {"started_at": "2026-03-01T21:40Z"})
    site = {"start": "2026-03-01T21:40Z", "end": "2026-03-01T21:41Z", "at": "2026-03-01T21:40Z", "step": 1, "time": "9"}
    for path, operations in schema["paths"].items():
        reply = operations.get("get", {}).get("responses", {}).get("200", {}).get("content", {}).get("application/json")
        subject = path.split("/")[3]
        # The lab, cameras, alerts and uploads need rows of their own, and their tests check their replies.
        if reply and "export" not in path and subject != "lab" and (subject in ids or "{" not in path):
            found = api.get(path.format(id=ids.get(subject)), site if subject == "site" else query)
            assert found.status_code == 200, (path, found.json())
            jsonschema.validate(found.json(), as_json_schema({**reply["schema"], "components": schema["components"]}))


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("nowhere/", 404, "not_found"),
        ("recordings/999/", 404, "not_found"),
        (f"recordings/{10**30}/", 404, "not_found"),
        ("recordings/?status=asleep", 400, "invalid"),
        ("recordings/?cursor=nonsense", 404, "not_found"),
        ("flags/?recording=1.5", 400, "invalid"),
        (f"flags/?recording={10**30}", 400, "invalid"),
        ("recordings/bulk/", 405, "method_not_allowed"),
    ],
)
def test_errors_have_one_format(api, path, status, code):
    response = api.get(f"{API}/{path}")
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json()["error"].endswith((".", "cursor"))
