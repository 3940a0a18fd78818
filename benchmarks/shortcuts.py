"""Checks the short cuts of following faces against the full computation, on real footage and on hard clips.

The full computation searches every sample and fits every mesh afresh.
"""

import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.crowd import SHARED, Person, backdrop, film, held_out_faces, sprite_of
from emotions.classifiers.files import load_model
from emotions.expressions import EXPRESSIONS
from emotions.faces.follower import FULL_EFFORT, Effort
from emotions.inference import see
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from emotions.media.files import open_media
from emotions.pipeline import Pipeline
from emotions.readings import Readings

SIZE, SECONDS, TURN_AT = (704, 480), 20, 12.0
Motion = Callable[[float], np.ndarray]


def still(t: float) -> np.ndarray:
    return np.zeros(2)


def cast(seed: int, restless: float, pan: Motion) -> list[Person]:
    """Twelve who stand, of whom four turn to fear, and two who walk past each other."""
    random, (images, truth) = np.random.default_rng(seed), held_out_faces()

    def face(expression: str, number: int) -> np.ndarray:
        return sprite_of(
            images[random.choice(np.flatnonzero(truth == EXPRESSIONS.index(expression)))], seed * 100 + number
        )

    def stander(number: int) -> Person:
        row, column = divmod(number, 4)
        home, phase = np.array([130 + 148 * column + 30 * (row % 2), (60, 290, 400)[row]]), random.uniform(0, 7, 2)
        before = face(str(random.choice(["neutral", "joy"])), number)
        after, delay = face("fear", number) if number in (4, 5, 8, 9) else before, random.uniform(0, 0.6)
        width = 34 + 9 * row
        reach = width * np.array([0.15 + 0.5 * restless, 0.05 + 0.2 * restless])

        def centre_at(t: float) -> list[float]:
            sway = reach * np.sin(phase + t * (1 + 4 * restless))
            return (home + pan(t) + sway).tolist()

        return Person(width, centre_at, lambda t: after if t >= TURN_AT + delay else before)

    def walker(number: int, heading: int) -> Person:
        sprite, speed = face("neutral", number), 55 + 130 * restless
        return Person(
            42, lambda t: (np.array([352 + heading * speed * (t - 9), 170]) + pan(t)).tolist(), lambda t: sprite
        )

    return [*map(stander, range(4)), walker(12, 1), walker(13, -1), *map(stander, range(4, 12))]


def clips() -> Iterator[tuple[str, list[Person], Iterator[Frame]]]:
    def pan(t: float) -> np.ndarray:
        return np.array([90 * math.sin(1.6 * t) + 12 * math.sin(9 * t), 25 * math.sin(2.3 * t)])

    for seed, (name, restless, camera) in enumerate(
        [("gentle", 0, still), ("fast motion", 1, still), ("panning camera", 0, pan), ("changes of light", 0, still)]
    ):
        people, wide = cast(seed, restless, camera), backdrop((SIZE[0] + 240, SIZE[1] + 80), seed)

        def ground_at(t: float, wide: np.ndarray = wide, camera: Motion = camera) -> np.ndarray:
            left, top = np.rint((120, 40) - camera(t)).astype(int)
            return wide[top : top + SIZE[1], left : left + SIZE[0]]

        frames = film(people, ground_at, SECONDS)
        if name == "changes of light":
            gains = (1, 0.25, 1.4, 0.5)
            frames = (
                Frame(f.t, (f.rgb * float(gains[int(f.t / 2.3) % 4])).clip(0, 255).astype(np.uint8)) for f in frames
            )
        yield name, people, frames


def analysed(path: Path, effort: Effort) -> tuple[Readings, Pipeline]:
    media = open_media(path)
    model = load_model()
    pipeline = Pipeline(media.info, model)
    readings = Readings.join([pipeline.update(chunk).chunk.readings for chunk in see(media, model, effort=effort)])
    return readings, pipeline


def agreement(quick: Readings, full: Readings) -> str:
    kept = same = 0
    for row in range(len(full)):
        there = quick.between(full.t[row], full.t[row] + 1e-3)
        near = np.abs(there.box - full.box[row]).max(axis=1) < 0.35 * full.box[row, 2]
        if near.any():
            kept += 1
            same += there.probabilities[near][0].argmax() == full.probabilities[row].argmax()
    return (
        f"{kept / len(full):.1%} of {len(full)} readings kept, {same / kept:.1%} the same"
        if kept
        else f"{len(full)} readings"
    )


def against_truth(readings: Readings, pipeline: Pipeline, people: list[Person]) -> str:
    found, waits = [], []
    for person in people:
        seen = []
        for t in (np.arange(SECONDS * 5) / 5).tolist():
            centre = np.array(person.centre_at(t))
            if (centre > person.width / 2).all() and (centre < np.array(SIZE) - person.width / 2).all():
                boxes = readings.between(t - 0.01, t + 0.01).box
                seen.append((np.abs(boxes[:, :2] + boxes[:, 2:] / 2 - centre).max(axis=1) < person.width / 2).any())
        found += seen
        waits.append(np.argmax([*seen, True]) / 5)
    raised = [f"{flag.raised_at - TURN_AT:.1f} s" for flag in pipeline.flags if flag.is_alert]
    tracks = readings.track.max()
    return f"found {np.mean(found):.1%}, {tracks} tracks, longest wait {max(waits):.1f} s, alerts after {raised}"


def main() -> None:
    for path in sorted([*SHARED.glob("data/real/*"), *SHARED.glob("data/cameras/*")]):
        print(f"{path.name}: {agreement(analysed(path, Effort())[0], analysed(path, FULL_EFFORT)[0])}")
    with tempfile.TemporaryDirectory() as folder:
        for name, people, frames in clips():
            write_h264(frames, path := Path(folder, "clip.mp4"))
            quick, full = analysed(path, Effort()), analysed(path, FULL_EFFORT)
            print(f"{name}, {len(people)} people: {agreement(quick[0], full[0])}")
            print(f"  short cuts: {against_truth(*quick, people)}\n  full:       {against_truth(*full, people)}")


if __name__ == "__main__":
    main()
