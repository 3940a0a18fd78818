"""Groups found against false alerts, in hours of readings composed from faces that the model never learned from.

Twenty people stand about three face widths apart. Each has one resting face, and changes expression alone every 20
seconds or so. One change in ten is to a negative one. Every two minutes some neighbours turn to fear or anger within
a second, and in between as many smile or look surprised. Then crowds of other sizes do only that.
"""

import io
import itertools
from dataclasses import dataclass, replace

import click
import numpy as np
from PIL import Image

from benchmarks.crowd import held_out_faces, paste, sprite_of
from emotions.classifiers.files import load_model
from emotions.events.flagger import Flagger
from emotions.events.flags import Flag, FlagSettings
from emotions.expressions import EXPRESSIONS, NEGATIVE
from emotions.faces.crops import cut_faces
from emotions.faces.follower import Sighting
from emotions.faces.mesh import Region, settle_mesh
from emotions.inference import read_faces
from emotions.media.base import Frame, MediaInfo
from emotions.readings import FrameReadings, Readings
from emotions.temporal import TemporalReader
from emotions.threads import in_parallel

ROWS, RATE, TAKES = 4, 5, 4
EVENTS, CONTROLS = ("fear", "joy", "anger", "surprise"), ("surprise", "joy")
ALONE = {"neutral": 0.6, "joy": 0.25, "surprise": 0.05, "sadness": 0.04, "anger": 0.03, "disgust": 0.01, "fear": 0.02}
INFO = MediaInfo("video", 1000, 700)


@dataclass(frozen=True)
class Turn:
    start: float
    people: frozenset[int]


def read_held_out_faces() -> tuple[FrameReadings, np.ndarray]:
    """Several takes of each face, 34 to 56 pixels wide, shifted, noisy and compressed; and the faces' expressions."""
    (images, truth), model = held_out_faces(), load_model()

    def takes(number: int) -> FrameReadings | None:
        random, sprite, sightings = np.random.default_rng(number), sprite_of(images[number], number), []
        width = random.uniform(34, 56)
        for _ in range(TAKES):
            canvas, saved = np.full((128, 128, 3), 110, np.uint8), io.BytesIO()
            paste(canvas, sprite, random.uniform(63, 65, 2).tolist(), width)
            Image.fromarray((canvas + random.normal(0, 2, canvas.shape)).clip(0, 255).astype(np.uint8)).save(
                saved, "JPEG", quality=60
            )
            frame = Frame(0, np.asarray(Image.open(saved)))
            fit = settle_mesh(frame.rgb, Region(64, 64, 1.15 * width, 0))
            if not fit.found:
                return None
            sightings.append(Sighting(0, np.zeros(1, np.int32), fit.mesh[None], cut_faces(frame.grey, fit.mesh[None])))
        return read_faces(sightings, model, (128, 128), doubt=1)

    read = list(in_parallel(takes, range(len(images))))
    return FrameReadings.join([readings for readings in read if readings]), truth[[bool(readings) for readings in read]]


def compose_hour(
    faces: FrameReadings, truth: np.ndarray, seed: int, size: int, events: tuple[str, ...] = EVENTS
) -> tuple[Readings, list[Turn]]:
    count = max(size, 20)
    random, ticks = np.random.default_rng(seed), 3600 * RATE
    grid = np.array([divmod(person, ROWS) for person in range(count)]) * (3.3, 2.8)
    by_expression = {name: np.flatnonzero(truth == code) for code, name in enumerate(EXPRESSIONS)}
    shown = np.empty((ticks, count), int)
    for person in range(count):
        tick, resting = 0, random.choice(by_expression["neutral"])
        while tick < ticks:
            name = str(random.choice(list(ALONE), p=list(ALONE.values())))
            length = round(RATE * (2 + random.exponential(20) if name in ("neutral", "joy") else random.uniform(3, 10)))
            shown[tick : tick + length, person] = resting if name == "neutral" else random.choice(by_expression[name])
            tick += length

    turns = []
    for start, name in zip(range(30, 3600, 60), itertools.cycle(events)):
        middle = random.uniform(1, grid.max(axis=0) - 1)
        group = np.linalg.norm(grid - middle, axis=1).argsort()[:size].tolist()
        if name in NEGATIVE:
            turns.append(Turn(start, frozenset(group)))
        for person in group:
            onset = start * RATE + random.integers(RATE + 1)
            shown[onset : (start + 6) * RATE, person] = random.choice(by_expression[name])

    boxes = np.column_stack([45 * (1 + grid + random.uniform(-0.4, 0.4, grid.shape)), np.tile((45, 54), (count, 1))])
    readings = faces[shown.ravel() * TAKES + random.integers(TAKES, size=shown.size)]
    times, tracks = np.repeat(np.arange(ticks) / RATE, count), np.tile(np.arange(count, dtype=np.int32), ticks)
    # A face is drawn anew with each expression, but the picture as a whole does not change.
    frames = replace(readings, t=times, track=tracks, box=boxes[tracks], look=np.zeros_like(readings.look))
    return TemporalReader(load_model()).update(frames), turns


def score(hours: list[tuple[Readings, list[Turn]]], settings: FlagSettings) -> str:
    def explains(turn: Turn, flag: Flag) -> bool:
        return turn.start <= flag.raised_at <= turn.start + 6 and len(turn.people & set(flag.tracks)) >= 2

    delays, named, false = [], [], 0
    for readings, turns in hours:
        flagger = Flagger(INFO, settings)
        flagger.update(readings)
        alerts = [flag for flag in flagger.flags if flag.is_alert]
        for turn in turns:
            if flag := next((flag for flag in alerts if explains(turn, flag)), None):
                alerts.remove(flag)
                delays.append(flag.raised_at - turn.start)
                named.append(len(turn.people & set(flag.tracks)) / len(turn.people))
        false += len(alerts)
    groups = sum(len(turns) for _, turns in hours)
    if not groups:
        return f"{false} alerts in {60 * len(hours)} trials"
    return (
        f"found {len(delays) / groups:.1%} of {groups} groups, {false / len(hours):.2f} false alerts an hour, "
        f"{np.mean(named):.0%} of members named, median delay {np.median(delays):.1f} s"
    )


@click.command()
@click.option("--hours", default=10)
@click.option("--seed", default=1000, help="The defaults were tuned on seeds below 100.")
def main(hours: int, seed: int) -> None:
    faces, truth = read_held_out_faces()
    for size, sensitivities in ((4, (0.1, 0.3, 0.5, 0.7, 0.9)), (3, (0.5,))):
        composed = [compose_hour(faces, truth, seed + hour, size) for hour in range(hours)]
        for sensitivity in sensitivities:
            print(f"groups of {size}, sensitivity {sensitivity}: {score(composed, FlagSettings(sensitivity))}")
    for size, name in itertools.product((3, 6, 20, 40), CONTROLS):
        composed = [compose_hour(faces, truth, seed + hour, size, (name,)) for hour in range(max(hours // 5, 1))]
        print(f"{size} show {name} together: {score(composed, FlagSettings())}")


if __name__ == "__main__":
    main()
