"""The speed and memory of the `mien` command, against stock MediaPipe and against decoding alone, in one run.

Each figure is a whole command, start-up included. Run it on an idle machine.
"""

import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import av
import click
import cv2
import numpy as np
from PIL import Image

from benchmarks.crowd import FERPLUS, SHARED, backdrop, held_out_faces, paste, sprite_of
from emotions.classifiers.files import load_model
from emotions.faces.cutouts import faces_from_cutouts
from emotions.media.files import open_media
from tests import reference

MIEN = Path(sys.executable).with_name("mien")
SCENES = SHARED / "data/scenes"
DECODE = """
import sys, av
with av.open(sys.argv[1]) as file:
    file.streams.video[0].thread_type = "AUTO"
    for frame in file.decode(video=0):
        pass
"""
# Linux counts a parent's memory into its child's peak, so each command is started from a fresh, small process.
MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    clock: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.clock:.2f} s, {self.cpu:.2f} s of CPU, {self.megabytes:.0f} MB"


def cost_of(*command: str | Path, runs: int = 1) -> Cost:
    """The medians of the runs."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    measure = [sys.executable, "-c", MEASURE, *command]
    outputs = [subprocess.run(measure, capture_output=True, check=True, env=environment).stdout for _ in range(runs)]
    return Cost(*map(statistics.median, zip(*(map(float, output.split()) for output in outputs), strict=True)))


def analysing(path: Path, folder: Path, runs: int = 1) -> Cost:
    return cost_of(MIEN, "analyze", path, "--json", folder / "result.json", runs=runs)


def encode(path: Path, pictures: Iterable[np.ndarray], size: tuple[int, int], codec: str, **options: str) -> Path:
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, rate=25, options=options, width=size[0], height=size[1])
        assert isinstance(stream, av.VideoStream)
        for rgb in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
        file.mux(stream.encode())
    return path


def repeated(source: Path, times: int, path: Path) -> Path:
    with av.open(source) as original, av.open(path, "w") as copy:
        video = original.streams.video[0]
        stream = copy.add_stream_from_template(video)
        for turn in range(times):
            original.seek(0)
            for packet in original.demux(video):
                if packet.pts is not None and packet.dts is not None:
                    shift = turn * (video.duration or 0)
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    copy.mux(packet)
    return path


def real_footage(folder: Path) -> Iterator[str]:
    for source in sorted((SHARED / "data/real").glob("*.mp4")):
        clip = repeated(source, math.ceil(30 / open_media(source).info.duration), folder / source.name)
        stock = cost_of(reference.install(), SHARED / "bench/stock_mediapipe.py", clip)
        ours, alone = analysing(clip, folder, 3), cost_of(sys.executable, "-c", DECODE, clip)
        yield f"{clip.name}: {stock.clock / ours.clock:.1f}× by the clock; decoding is {stock.clock / alone.clock:.1f}×"
        yield f"  stock: {stock}\n  Mien:  {ours}"


def against_stock(folder: Path) -> Iterator[str]:
    for scene in ("hall", "alarm"):
        clip = SCENES / f"{scene}.mp4"
        stock, ours = (
            cost_of(reference.install(), SHARED / "bench/stock_mediapipe.py", clip),
            analysing(clip, folder, 3),
        )
        scorer = [SHARED / "bench/score_scene.py", folder / "result.json", SCENES / f"{scene}.truth.json"]
        scores = subprocess.run([sys.executable, *scorer], capture_output=True, text=True).stdout.strip()
        yield f"{clip.name}: {stock.clock / ours.clock:.1f}× by the clock, {stock.cpu / ours.cpu:.1f}× in CPU time"
        yield f"  stock: {stock}\n  Mien:  {ours}\n  {scores}"


def empty_hour(folder: Path) -> Iterator[str]:
    room = cv2.resize(next(open_media(SHARED / "data/cameras/one-by-one.mp4").frames(1)).rgb, (704, 480))
    noisy = [
        (room + np.random.default_rng(n).normal(0, 2.5, room.shape)).clip(0, 255).astype(np.uint8) for n in range(47)
    ]
    ten_seconds = encode(folder / "room.mp4", (noisy[n % 47] for n in range(250)), (704, 480), "libx264", g="50")
    hour = repeated(ten_seconds, 360, folder / "hour.mp4")
    alone, ours = cost_of(sys.executable, "-c", DECODE, hour), analysing(hour, folder)
    yield f"an empty hour: {ours.clock / alone.clock:.2f}× decoding alone\n  decoding: {alone}\n  Mien:     {ours}"


def length(folder: Path) -> Iterator[str]:
    short = analysing(SCENES / "hall.mp4", folder)
    long = analysing(repeated(SCENES / "hall.mp4", 10, folder / "long.mp4"), folder)
    yield f"hall.mp4 ten times as long: {long.megabytes / short.megabytes:.2f}× the memory\n  {short}\n  {long}"


@cache
def person(number: int) -> np.ndarray:
    return sprite_of(held_out_faces()[0][number], number)


def crowd_photo(size: tuple[int, int], columns: int, rows: int, first: int = 0) -> np.ndarray:
    canvas, cell = backdrop(size), np.divide(size, (columns, rows))
    for number, (row, column) in enumerate(np.ndindex(rows, columns), first):
        paste(canvas, person(number), (cell * (column + 0.5, row + 0.4)).tolist(), cell.min() / 2.7)
    return canvas


def inputs(folder: Path) -> Iterator[str]:
    (photos := folder / "photos").mkdir()
    for number in range(100):
        Image.fromarray(crowd_photo((1024, 768), 3, 1, number)).save(photos / f"{number}.jpg")
    for number in range(100, 1000):
        shutil.copy(photos / f"{number % 100}.jpg", photos / f"{number}.jpg")
    Image.fromarray(crowd_photo((6000, 4000), 5, 2)).save(folder / "large.jpg")
    crowd = crowd_photo((1920, 1080), 15, 10)
    Image.fromarray(crowd).save(folder / "crowd.jpg")
    encode(
        folder / "crowd.mp4",
        (np.roll(crowd, n // 2, axis=1) for n in range(125)),
        (1920, 1080),
        "libx264",
        preset="veryfast",
    )
    frames = (cv2.resize(frame.rgb, (3840, 2160)) for frame in open_media(SCENES / "hall.mp4").frames(None, 0, 5))
    encode(folder / "4k.mp4", frames, (3840, 2160), "libx265", preset="ultrafast", **{"x265-params": "log-level=none"})
    for name, path in {
        "one photo": photos / "0.jpg",
        "1,000 photos of 1024×768 with 3 faces": photos,
        "a 24-megapixel photo": folder / "large.jpg",
        "a photo of 150 faces": folder / "crowd.jpg",
        "5 s of 1080p with 150 faces, panning": folder / "crowd.mp4",
        "5 s of 4K HEVC with 40 faces": folder / "4k.mp4",
    }.items():
        yield f"{name}: {analysing(path, folder)}"


def learning(folder: Path) -> Iterator[str]:
    model, faces = load_model(), faces_from_cutouts(held_out_faces()[0][:1000])
    model.judge(faces)
    started = time.process_time()
    model.judge(faces)
    yield f"one reading by the default model: {time.process_time() - started:.2f} ms of one core"
    for number, (image, label) in enumerate(zip(*held_out_faces(), strict=True)):
        (subfolder := folder / "labelled" / model.labels[label]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(subfolder / f"{number}.png")
    for method in ("default", "hyperplane", "kriging"):
        command = "train", folder / "labelled", "--crops", "--method", method, "--out", folder / f"{method}.mien"
        yield f"train {method} on {len(held_out_faces()[0]):,} faces: {cost_of(MIEN, *command)}"
    yield f"evaluate on PublicTest: {cost_of(MIEN, 'evaluate', FERPLUS, '--crops')}"


PARTS = {part.__name__: part for part in (real_footage, against_stock, empty_hour, length, inputs, learning)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for line in PARTS[part](Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
