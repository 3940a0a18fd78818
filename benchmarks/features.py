"""Each feature through each of its interfaces, on an input of usual size and on one ten times as large."""

import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click
from playwright.sync_api import Page

from benchmarks.speed import repeated
from benchmarks.visits import visiting
from emotions import analyse
from emotions.media.files import open_media
from tests.browser.steps import choose_files, rows
from tests.cameras import free_port
from tests.mqtt import Mosquitto, subscribed
from tests.server import MIEN, Server, running_server, wait_for

SCALES = (1, 10)
FIRST_START = datetime(2026, 11, 14, 21, 40)
LONGEST_WAIT = 1800


@dataclass
class Trial:
    server: Server
    page: Page
    clip: Path
    scale: int
    seconds: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[what] = time.perf_counter() - began

    def path(self, name: str) -> Path:
        return self.server.log.with_name(name)

    def post(self, route: str, **body: Any) -> Any:
        return self.server.api.post(route, json=body).raise_for_status().json()

    def fetch(self, route: str, **query: Any) -> None:
        def is_ready() -> bool:
            return bool(self.server.api.get(route, params=query).raise_for_status().status_code != 202)

        wait_for(is_ready, route, LONGEST_WAIT)

    def wait_until_idle(self) -> None:
        def is_idle() -> bool:
            return not any(lane["running"] or lane["waiting"] for lane in self.server.get("system/")["lanes"])

        wait_for(is_idle, "the server to be idle", LONGEST_WAIT)

    def analyse_by_command(self, *arguments: str | Path) -> None:
        self.server.run(*MIEN, "analyze", *arguments)


def one_clip(trial: Trial) -> None:
    """CLIP, and CLIP ten times over."""
    clip = repeated(trial.clip, trial.scale, trial.path("clip.mp4"))
    with trial.timing("library: analyse"):
        result = analyse(clip)
    with trial.timing("library: table, summary and plot"):
        result.to_pandas()
        result.summary()
        result.plot().savefig(trial.path("plot.png"))
    with trial.timing("command: CSV with landmarks, summary and plot"):
        tables = "--csv", trial.path("readings.csv"), "--landmarks", "--summary", trial.path("tracks.csv")
        trial.analyse_by_command(clip, *tables, "--plot", trial.path("plots"))
    with trial.timing("command: annotated video"):
        trial.analyse_by_command(clip, "--video", trial.path("videos"))
    with trial.timing("REST: upload and analyse"):
        recording = trial.server.wait(trial.server.upload(clip))
    trial.wait_until_idle()
    route, whole = f"recordings/{recording['id']}", {"start": 0, "end": recording["duration"]}
    with trial.timing("REST: preview of a redacted clip"):
        trial.post(f"{route}/clip-preview/", **whole, t=recording["duration"] - 1)
    with trial.timing("REST: redacted clip of all of it"):
        trial.fetch(f"clips/{trial.post(f'{route}/clips/', **whole)['id']}/clip.mp4")
    with trial.timing("REST: redacted report"):
        trial.fetch(f"{route}/report.pdf", redacted=True)


def recorders_name(channel: int, start: datetime) -> str:
    return f"NVR_ch{channel}_main_{start:%Y%m%d%H%M%S}.mp4"


def export(trial: Trial) -> None:
    """A ZIP of 2 and of 20 consecutive files; 100 and 1,000 names."""
    length, archive = timedelta(seconds=round(open_media(trial.clip).info.duration)), trial.path("export.zip")
    with zipfile.ZipFile(archive, "w") as files:
        for number in range(2 * trial.scale):
            files.writestr(recorders_name(1, FIRST_START + number * length), trial.clip.read_bytes() + bytes(number))
    with trial.timing("command: analyse the ZIP"):
        trial.analyse_by_command(archive, "--json", trial.path("result.json"))
    with trial.timing("browser: file the ZIP"):
        trial.page.goto("/library")
        choose_files(trial.page, archive)
        rows(trial.page, "Cameras").first.wait_for()
    with trial.timing("REST: upload and analyse the ZIP"):
        trial.server.upload(archive)
        trial.wait_until_idle()
    with trial.timing("REST: preview a change of sensitivity"):
        trial.post("sources/1/preview/", sensitivity=0.8)
    names = [recorders_name(number % 40, FIRST_START + number * length) for number in range(100 * trial.scale)]
    with trial.timing("REST: file the names"):
        trial.post("filing/preview/", files=[{"filename": name} for name in names])


def incident(trial: Trial) -> None:
    """3 and 30 marks of two seconds."""
    recording = trial.server.wait(trial.server.upload(trial.clip))["id"]
    trial.wait_until_idle()
    starts = (number / 10 for number in range(3 * trial.scale))
    with trial.timing("REST: mark and collect"):
        marks = [trial.post("marks/", recording=recording, start=start, end=start + 2)["id"] for start in starts]
        route = f"incidents/{trial.post('incidents/', name='At the table', marks=marks)['id']}"
    with trial.timing("browser: open the incident"):
        trial.page.goto(f"/{route}")
        rows(trial.page, "Alerts and marks").nth(len(marks) - 1).wait_for()
    with trial.timing("REST: export the package"):
        trial.fetch(f"{route}/export.zip")


def cameras(trial: Trial) -> None:
    """A table of 40 and of 400 cameras, which are offline."""
    port, count = free_port(), 40 * trial.scale
    table = "name,address\n" + "".join(f"Camera {n},rtsp://127.0.0.1:{port}/{n}\n" for n in range(count))
    with trial.timing("browser: preview the table"):
        trial.page.goto("/live")
        trial.page.get_by_role("button", name="Add many").click()
        trial.page.get_by_role("tab", name="From a table").click()
        trial.page.get_by_label("CSV file").set_input_files(
            {"name": "cameras.csv", "mimeType": "text/csv", "buffer": table.encode()}
        )
        rows(trial.page, "Cameras to add").nth(count - 1).wait_for()
    with trial.timing("REST: read the table and add them"):
        proposed = trial.server.api.post("sources/bulk/table/", files={"file": ("cameras.csv", table)})
        trial.post("sources/bulk/", cameras=proposed.raise_for_status().json())
    with trial.timing("browser: open the wall"):
        trial.page.goto("/live")
        trial.page.get_by_role("button", name=f"Camera {count - 1}").wait_for()
    with subscribed(broker := Mosquitto()) as heard, trial.timing("MQTT: every camera's state"):
        trial.post("webhooks/", url=broker.url)
        wait_for(lambda: len(heard.latest("mien/sources/")) >= count, "the states", LONGEST_WAIT)


FEATURES = {feature.__name__: feature for feature in (one_clip, export, incident, cameras)}


@click.command(help=f"{__doc__} CLIP is an H.264 MP4 of about ten seconds.")
@click.argument("clip", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(FEATURES))
def main(clip: Path, names: tuple[str, ...]) -> None:
    for name in names or FEATURES:
        seconds = defaultdict(list)
        for scale in SCALES:
            with running_server(MIEN_WEBHOOK_ALLOWED_HOSTS="127.0.0.1") as server, visiting(server, 1) as visitor:
                FEATURES[name](trial := Trial(server, visitor.context.new_page(), clip, scale))
            for what, taken in trial.seconds.items():
                seconds[what].append(taken)
        print(f"{name}: {FEATURES[name].__doc__}")
        for what, (usual, large) in seconds.items():
            print(f"  {what:48}{usual:7.2f} s {large:7.2f} s {large / usual:5.1f}×", flush=True)


if __name__ == "__main__":
    main()
