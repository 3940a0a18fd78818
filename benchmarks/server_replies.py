"""Time and size of the API's replies for an hour with 40 faces, and for a library of 10,000 recordings."""

import time
from statistics import median

import click

from tests.seeding import seed_hour, seed_library
from tests.server import Server, running_server, wait_for


def measure(server: Server, path: str, runs: int = 5) -> None:
    seconds = []
    for _ in range(runs):
        began = time.perf_counter()
        with server.api.stream("GET", path) as reply:
            size = sum(map(len, reply.raise_for_status().iter_bytes()))
        seconds.append(time.perf_counter() - began)
    sent = reply.num_bytes_downloaded
    print(f"{path[-62:]:62} {median(seconds) * 1000:8,.0f} ms {size / 1000:10,.0f} kB {sent / 1000:9,.0f} kB sent")


def measure_hour(server: Server, seconds: int, faces: int) -> None:
    recording = seed_hour(server, seconds, faces)
    print(f"{seconds:,} s with {faces} faces")
    middle = seconds // 2
    for part in (
        *("", "timeline/", f"timeline/?start={middle}&end={middle + 60}", "storyboard/"),
        *(f"readings/?start={middle}&end={middle + 10}&outlines=true", f"reading/?track=1&t={middle}"),
        f"frame.jpg?t={middle}&width=320",
    ):
        measure(server, f"recordings/{recording}/{part}")
    for export in ("export.json", "readings.csv", "flags.csv", "report.pdf", "storyboard.png"):
        measure(server, f"recordings/{recording}/{export}", runs=1)

    path = f"sources/{server.get(f'recordings/{recording}/')['source']}/"
    began = time.perf_counter()
    server.api.patch(path, json={"sensitivity": 0.6}).raise_for_status()
    wait_for(lambda: not server.get(path)["updating"], "the new flags")
    print(f"{'flags after a change of sensitivity':62} {(time.perf_counter() - began) * 1000:8,.0f} ms")


def measure_library(server: Server, count: int) -> None:
    seed_library(server, count)
    print(f"{count:,} recordings")
    queue = "flags/?alert=true&status=open&order=serious"
    filters = ("search=camera+7+clip+57", "flagged=confirmed", "status=failed", "before=2000-01-01", "source=1")
    for path in ("recordings/", *(f"recordings/?{query}" for query in filters), queue, "sources/"):
        measure(server, path)


@click.command(help=__doc__)
@click.option("--seconds", default=3600, show_default=True)
@click.option("--faces", default=40, show_default=True)
@click.option("--recordings", default=10_000, show_default=True)
def main(seconds: int, faces: int, recordings: int) -> None:
    with running_server() as server:
        measure_hour(server, seconds, faces)
        measure_library(server, recordings)


if __name__ == "__main__":
    main()
