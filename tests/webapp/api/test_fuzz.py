"""Schemathesis against a real server.

MIEN_FUZZ_EXAMPLES, MIEN_FUZZ_SEED and MIEN_FUZZ_PHASES=coverage,fuzzing make a longer or a different run.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import closing

import pytest

from tests.browser.seeder import Seeder
from tests.receiver import receiving
from tests.server import ROOT, running_server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
LOOKS_LIKE_AN_ADDRESS = re.compile(r"ur[li]|host|address|folder|path|endpoint")
LEFT_OUT = [
    "POST /api/v1/cameras/test/",  # all that it does is to connect
    "PATCH /api/v1/uploads/{id}/",  # its body is raw bytes, and test_uploads.py fuzzes its headers
]
SPOILING = r"^DELETE |/(retry|bulk)/$"
STAGES = {
    "reading": ["--include-name-regex", "^GET "],
    "writing": ["--include-name-regex", rf"^(?!GET )(?!.*({SPOILING}))"],
    "deleting": ["--include-name-regex", SPOILING],
}


def fields_of(node, schema):
    """The names of all fields in a part of the schema, at any depth."""
    if isinstance(node, dict) and "$ref" in node:
        node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
    if isinstance(node, dict):
        yield from node.get("properties", ())
    for part in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from fields_of(part, schema)


def take_out_addresses(schema, values):
    """
    Remove from the schema's requests every field that makes Mien reach for something, so that nothing is generated
    for it, and return what each operation is sent instead. A new field that looks like one fails the test.
    """
    pinned = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            parameters = [parameter["name"] for parameter in operation.get("parameters", [])]
            assert not any(map(LOOKS_LIKE_AN_ADDRESS.search, parameters)), path
            names = filter(LOOKS_LIKE_AN_ADDRESS.search, fields_of(operation.get("requestBody"), schema))
            pinned[f"{method.upper()} {path}"] = {name: values[name] for name in names}
    for title, form in schema["components"]["schemas"].items():
        if title.endswith("Request") and "properties" in form:
            form["properties"] = {name: field for name, field in form["properties"].items() if name not in values}
            if required := [name for name in form.pop("required", []) if name not in values]:
                form["required"] = required
    return pinned


def furnish(server, receiver):
    """One of each thing, by the word that stands before its id in a path."""

    def add(path, **fields):
        return server.api.post(path, json=fields).raise_for_status().json()["id"]

    webhook = add("webhooks/", url=receiver.url)
    with closing(Seeder(server)) as seed:
        spare, recording = seed.crowd(seconds=5), seed.crowd()
        person = seed.person("guard", "a long enough phrase", "viewer")
    flag = server.get("flags/", recording=recording, alert=True)["results"][0]["id"]
    return {
        "sources": server.get(f"recordings/{recording}/")["source"],
        "recordings": recording,
        "flags": flag,
        "storyboard": server.get(f"recordings/{recording}/storyboard/")[0]["id"],
        "corrections": add(f"recordings/{recording}/corrections/", track=1, t=1, expression="joy"),
        "webhooks": webhook,
        "deliveries": server.get("deliveries/")["results"][0]["id"],
        "people": person,
        "keys": add("keys/", name="spare", role="viewer"),
        "maps": 0,
        "marks": add("marks/", recording=recording, start=1, end=2),
        "incidents": add("incidents/", name="At the gate", flags=[flag]),
        "DELETE /api/v1/recordings/{id}/": spare,
        "POST /api/v1/recordings/{id}/retry/": spare,
        "DELETE /api/v1/sources/{id}/": add("sources/", name="Spare"),
    }


@pytest.fixture(scope="module")
def fuzz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    with receiving() as receiver, running_server(MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1", MIEN_WORKERS="1") as server:
        schema = server.get("schema/")
        addresses = {"url": receiver.url, "stream_url": "", "watched_folder": "", "address": "127.0.0.1"}
        pinned = take_out_addresses(schema, addresses)
        (folder / "schema.json").write_text(json.dumps(schema))
        plan = [pinned, furnish(server, receiver)]
        hooks = {"SCHEMATHESIS_HOOKS": "tests.webapp.api.fuzz_hooks", "FUZZ_PLAN": json.dumps(plan)}
        environment = {**os.environ, **hooks, "PYTHONPATH": str(ROOT), "NO_PROXY": "127.0.0.1"}
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", "schema.json", "--url", server.url, "--checks", CHECKS),
            *("--header", f"Authorization: {server.api.headers['Authorization']}"),
            *(f"--exclude-name={name}" for name in LEFT_OUT),
            *(
                "--phases",
                os.environ.get("MIEN_FUZZ_PHASES", "fuzzing"),
                "--max-examples",
                os.environ.get("MIEN_FUZZ_EXAMPLES", "5"),
            ),
            *("--seed", os.environ.get("MIEN_FUZZ_SEED", "1"), "--generation-database", "none", "--no-shrink"),
            *("--generation-with-security-parameters", "false", "--suppress-health-check", "all"),
            *("--request-timeout", "120", "--warnings", "off", "--no-color"),
        ]

        def run(options):
            done = subprocess.run([*command, *options], cwd=folder, env=environment, capture_output=True, text=True)
            log = server.log.read_text()
            assert done.returncode == 0 and "Traceback" not in log, done.stdout + done.stderr + log
            print(done.stdout)
            assert {target["url"] for target in server.get("webhooks/", limit=500)["results"]} <= {receiver.url}
            return int(re.search(r"Tested: (\d+)", done.stdout)[1])

        yield run


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("stage", STAGES)
def test_no_request_causes_a_fault_or_a_reply_that_differs_from_the_schema(fuzz, stage):
    assert fuzz(STAGES[stage]) >= 10
