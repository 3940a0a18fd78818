"""Every GET route of the schema, with each of its filters, on a library that a busy site fills in a year."""

import re
from collections.abc import Iterator
from typing import Any

import click

from tests.server import Server, running_server
from tests.year_seeding import seed_year

SLOW = 0.2  # CPU seconds
WHOLE_TABLES = ("audit.csv",)  # their time grows with what they give
WEEK = {"start": "2026-03-02T00:00:00Z", "end": "2026-03-09T00:00:00Z"}
TEXTS = {"after": ["2026-03-04", "2030-01-01"], "before": ["2026-03-04", "2000-01-01"], "search": ["gate", "nothing"]}


def values_of(parameter: dict[str, Any], components: dict[str, Any]) -> list[Any]:
    """Ones that match much and ones that match nothing, since either can be the slow one."""
    schema = parameter["schema"]
    schema = components[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    by_type: dict[str, list[Any]] = {"boolean": ["true", "false"], "integer": [2], "number": [2]}
    return schema.get("enum") or TEXTS.get(parameter["name"]) or by_type.get(schema.get("type"), ["nothing"])


def requests_in(schema: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for route, methods in schema["paths"].items():
        if "get" not in methods or route.endswith(WHOLE_TABLES):
            continue
        path = re.sub(r"\{\w+\}", "1", route.removeprefix("/api/v1/"))
        parameters = {one["name"]: one for one in methods["get"].get("parameters", []) if one["in"] == "query"}
        usual = {name: WEEK.get(name, 1) for name, one in parameters.items() if one.get("required")}
        yield path, usual
        for name in sorted(parameters.keys() - {"cursor", "limit", *usual}):
            for value in values_of(parameters[name], schema["components"]["schemas"]):
                yield path, {**usual, name: value}


def cost_of(server: Server, path: str, query: dict[str, Any]) -> tuple[float, int]:
    """The web process's CPU seconds for the second of two requests, and its status."""
    [web] = server.children("web")
    for _ in range(2):
        before = sum(web.cpu_times()[:2])
        status = server.api.get(path, params=query).status_code
    return sum(web.cpu_times()[:2]) - before, status


@click.command(help=__doc__)
@click.option("--recordings", default=100_000, show_default=True)
def main(recordings: int) -> None:
    with running_server(scaled=False) as server:
        print(seed_year(server, recordings))
        costs = [(*cost_of(server, path, query), path, query) for path, query in requests_in(server.get("schema/"))]
    answered = [cost for cost in costs if cost[1] == 200]
    slow = sorted((cost for cost in answered if cost[0] > SLOW), key=lambda cost: -cost[0])
    print(f"{len(costs)} requests, {len(answered)} answered with 200, {len(slow)} of those in over {SLOW} CPU seconds")
    for seconds, _, path, query in slow:
        print(f"{seconds:6.2f}  {path} {query or ''}")
    print("never answered:", *sorted({cost[2] for cost in costs} - {cost[2] for cost in answered}))


if __name__ == "__main__":
    main()
