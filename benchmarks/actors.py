"""Crowds of filmed actors and real calm footage, through the whole `mien analyze` command.

The composer and the scorer are those in ../shared/bench. The first crowd is also filmed again by worse cameras.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import click
import cv2
import numpy as np

from benchmarks.crowd import SHARED
from emotions.expressions import NEGATIVE

RATE = 3
GRAIN = np.random.default_rng(0)
Change = Callable[[np.ndarray], np.ndarray]


def infrared(rgb: np.ndarray) -> np.ndarray:
    grey = cv2.GaussianBlur(rgb[:, :, 0], (0, 0), 0.8) / 255
    return np.dstack([grey**0.6 * 270 + GRAIN.normal(0, 5, grey.shape)] * 3)


PICTURE_CHANGES: list[Change] = [
    infrared,
    lambda rgb: cv2.GaussianBlur(rgb, (0, 0), 1.8),  # out of focus
    lambda rgb: rgb * 1.5 + 70,  # glare
    lambda rgb: rgb * 0.12 + GRAIN.normal(0, 2, rgb.shape[:2])[:, :, None],  # lights off
]


def changing(t: float, rgb: np.ndarray) -> np.ndarray:
    """Every 20 seconds, between the groups' turns, a change comes or goes."""
    number, changed = divmod(int(t // 20), 2)
    return PICTURE_CHANGES[number % len(PICTURE_CHANGES)](rgb) if changed else rgb


@dataclass(frozen=True)
class Camera:
    film: Callable[[float, np.ndarray], np.ndarray] = lambda t, rgb: rgb
    every: int = 1  # frames
    crf: int = 23

    def record(self, clip: Path, target: Path) -> None:
        with av.open(clip) as source, av.open(target, "w") as copy:
            options = {"crf": str(self.crf), "preset": "veryfast"}
            stream = copy.add_stream("libx264", rate=RATE // self.every, options=options)
            assert isinstance(stream, av.VideoStream)
            stream.cctx.width, stream.cctx.height = (
                source.streams.video[0].cctx.width,
                source.streams.video[0].cctx.height,
            )
            for number, frame in enumerate(source.decode(video=0)):
                if number % self.every == 0:
                    rgb = self.film(number / RATE, frame.to_ndarray(format="rgb24")).clip(0, 255).astype(np.uint8)
                    copy.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
            copy.mux(stream.encode())


CAMERAS = {
    "one frame a second": Camera(every=RATE),
    "infrared": Camera(lambda t, rgb: infrared(rgb)),
    "low bit rate": Camera(crf=35),
    "changing picture": Camera(changing),
}


def bench(script: str, *arguments: object) -> str:
    command = [sys.executable, SHARED / "bench" / script, *arguments]
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout.strip()


def analysed(clip: Path, result: Path) -> dict[str, Any]:
    subprocess.run(
        [Path(sys.executable).with_name("mien"), "analyze", clip, "--json", result],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    return json.loads(result.read_text())


def report_crowd(name: str, clip: Path, truth: Path) -> None:
    result = clip.with_suffix(".json")
    document = analysed(clip, result)
    notes, rate = (
        sum(not flag["alert"] for flag in document["flags"]),
        clip.stat().st_size / 125 / document["media"]["duration"],
    )
    print(f"{name} ({rate:.0f} kbit/s): {bench('score_actors.py', result, truth)} notes={notes}", flush=True)


def report_calm(clip: Path, folder: Path) -> None:
    document = analysed(clip, folder / "calm.json")
    shown = Counter(sample["expression"] for track in document["tracks"] for sample in track["samples"])
    counts = {"neutral or joy": shown["neutral"] + shown["joy"], "negative": sum(shown[name] for name in NEGATIVE)}
    counts |= {"unreadable": shown["unreadable"], "alerts": sum(flag["alert"] for flag in document["flags"])}
    print(f"{clip.name}: {shown.total()} readings, {counts}. {document['coverage']['sentence']}", flush=True)


@click.command(context_settings={"show_default": True})
@click.option("--seeds", default="21,22,23,24", help="The defaults were chosen on seeds below 20.")
@click.option("--minutes", default=32)
def main(seeds: str, minutes: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for clip in sorted([*SHARED.glob("data/real/*"), *SHARED.glob("data/cameras/*")]):
            report_calm(clip, folder)
        crowds = [folder / f"{seed}.mp4" for seed in seeds.split(",")]
        for crowd in crowds:
            bench("compose_actors.py", SHARED / "data/actors.zip", crowd, crowd.stem, minutes)
            report_crowd(f"seed {crowd.stem}", crowd, crowd.with_suffix(".truth.json"))
        for kind, camera in CAMERAS.items():
            camera.record(crowds[0], folder / "again.mp4")
            report_crowd(kind, folder / "again.mp4", crowds[0].with_suffix(".truth.json"))


if __name__ == "__main__":
    main()
