"""Every GET route of the schema, with each of its filters, on a library that a busy site fills in a year."""

import re
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from tests.server import Server, wait_for
from tests.year_seeding import seed_year

SLOW = 0.2  # CPU seconds
WHOLE_TABLES = ("audit.csv",)  # their time grows with what they give
MADE_FILES = (".png", ".pdf", ".mp4")  # drawn or encoded from one recording, whatever the size of the library
WEEK = {"start": "2026-03-02T00:00:00Z", "end": "2026-03-09T00:00:00Z"}
NOON = "2026-03-04T12:00:00Z"
NEEDED = {**WEEK, "at": NOON, "step": 900, "time": "12:00"}  # any other needed parameter is 1
OWN_NEEDS = {"site/recordings/": {"start": NOON, "end": "2026-03-04T13:00:00Z"}}
TEXTS = {
    **{"after": ["2026-03-04", "2030-01-01"], "before": ["2026-03-04", "2000-01-01"], "near": [NOON]},
    **{"search": ["gate", "nothing"], "sources": ["2,3"], "box": ["0,0,200,200"]},
}


def values_of(parameter: dict[str, Any], components: dict[str, Any]) -> list[Any]:
    """Ones that match much and ones that match nothing, since either can be the slow one."""
    schema = parameter["schema"]
    schema = components[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    by_type: dict[str, list[Any]] = {"boolean": ["true", "false"], "integer": [2], "number": [2]}
    return schema.get("enum") or TEXTS.get(parameter["name"]) or by_type.get(schema.get("type"), ["nothing"])


def requests_in(schema: dict[str, Any], ids: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for route, methods in schema["paths"].items():
        if "get" not in methods or route.endswith(WHOLE_TABLES):
            continue
        route = route.removeprefix("/api/v1/")
        path = re.sub(r"\{\w+\}", str(ids.get(route.partition("/{")[0], 1)), route)
        parameters = {one["name"]: one for one in methods["get"].get("parameters", []) if one["in"] == "query"}
        usual = {name: NEEDED.get(name, 1) for name, one in parameters.items() if one.get("required")}
        usual |= OWN_NEEDS.get(path, {})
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


def start_what_does_not_last(server: Server, closed_port: int) -> dict[str, Any]:
    """Returns the ids that are not 1, by the start of their routes."""
    camera = {"stream_url": f"rtsp://127.0.0.1:{closed_port}/"}
    server.api.patch("sources/2/", json=camera).raise_for_status()
    upload = server.api.post("uploads/", headers={"Tus-Resumable": "1.0.0", "Upload-Length": "10"}).raise_for_status()
    clip = server.api.post("recordings/1/clips/", json={"start": 1, "end": 2}).raise_for_status().json()["id"]
    for path in (f"clips/{clip}/clip.mp4", "incidents/1/export.zip"):
        wait_for(lambda path=path: server.api.get(path).status_code != 202, path)
    ids = {"cameras": 2, "clips": clip, "uploads": upload.headers["Location"].split("/")[-2]}
    return ids | {"lab/comparisons": 2, "lab/trials": 3}


def report(costs: list[tuple[float, int, str, dict[str, Any]]]) -> None:
    answered = sorted((cost for cost in costs if cost[1] == 200), key=lambda cost: -cost[0])
    files = [cost for cost in answered if cost[2].endswith(MADE_FILES)]
    print(f"{len(costs)} requests, of which {len(answered)} were answered with 200")
    for title, some in ("lists and pages", [cost for cost in answered if cost not in files]), ("made files", files):
        slow = [cost for cost in some if cost[0] > SLOW]
        print(f"{len(slow)} of {len(some)} {title} took over {SLOW} CPU seconds. The slowest:")
        for seconds, _, path, query in some[: max(len(slow), 5)]:
            print(f"{seconds:6.2f}  {path} {query or ''}")
    if missed := {cost[2] for cost in costs} - {cost[2] for cost in answered}:
        raise click.ClickException(f"These routes never answered with 200: {', '.join(sorted(missed))}")


@click.command(help=__doc__)
@click.option("--recordings", default=100_000, show_default=True)
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep the library here, or use it again."
)
def main(recordings: int, keep: Path | None) -> None:
    with ExitStack() as held, socket.socket() as closed:
        folder = (keep or Path(held.enter_context(tempfile.TemporaryDirectory(prefix="mien-")))).resolve()
        server, summary = Server(folder, scaled=False), folder / "summary.txt"
        key = server.key("benchmark", "admin")
        if not summary.exists():
            summary.write_text(seed_year(server, recordings))
        print(summary.read_text())
        held.callback(server.stop)
        server.start(key)
        closed.bind(("127.0.0.1", 0))
        requests = requests_in(server.get("schema/"), start_what_does_not_last(server, closed.getsockname()[1]))
        report([(*cost_of(server, path, query), path, query) for path, query in requests])


if __name__ == "__main__":
    main()
