"""The default model through the whole pipeline, on faces as cameras record them."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import click
import cv2
import numpy as np
from PIL import Image

from benchmarks.crowd import FERPLUS, backdrop, held_out_faces, paste, sprite_of
from emotions.classifiers.base import Model
from emotions.classifiers.files import load_model
from emotions.evaluation.ferplus import FIVE_CLASSES, FerPlus
from emotions.expressions import EXPRESSIONS, UNREADABLE
from emotions.faces.follower import Effort
from emotions.inference import follow, read_faces
from emotions.media.base import Frame
from emotions.readings import Readings
from emotions.threads import in_parallel

FIVE = np.array([EXPRESSIONS.index(name) for name in FIVE_CLASSES])
COLUMNS, ROWS = 6, 3


@dataclass(frozen=True)
class Camera:
    width: float = 48
    quality: int = 90  # of JPEG
    light: float = 1
    blur: float = 0  # in face widths
    covered: str = ""  # "mouth" or "eyes"

    def record(self, rgb: np.ndarray) -> Frame:
        if self.blur:
            rgb = cv2.GaussianBlur(rgb, (0, 0), self.blur * self.width)
        if self.light < 1:
            rgb = (rgb * self.light + np.random.default_rng(0).normal(0, 2, rgb.shape)).clip(0, 255).astype(np.uint8)
        Image.fromarray(rgb).save(saved := io.BytesIO(), "JPEG", quality=self.quality)
        return Frame(0, np.asarray(Image.open(saved)))


CAMERAS = {
    **{f"{width} pixels": Camera(width) for width in (96, 48, 32, 24, 20, 16)},
    "48 pixels, JPEG quality 15": Camera(quality=15),
    "48 pixels, 15% of the light": Camera(light=0.15),
    "48 pixels, 6% of the light": Camera(light=0.06),
    "48 pixels, blur of 1/25 width": Camera(blur=0.04),
    "48 pixels, blur of 1/15 width": Camera(blur=0.067),
    "48 pixels, mouth covered": Camera(covered="mouth"),
    "48 pixels, eyes covered": Camera(covered="eyes"),
}


def crowds(sprites: list[np.ndarray], camera: Camera) -> Iterator[tuple[Frame, np.ndarray]]:
    """Photos that together hold every sprite, each with the centres of its faces."""
    cell = np.array([2.4, 3]) * camera.width
    ground = backdrop((round(cell[0] * COLUMNS), round(cell[1] * ROWS)))
    centres = np.array([(column + 0.5, row + 0.35) for row in range(ROWS) for column in range(COLUMNS)]) * cell
    for first in range(0, len(sprites), len(centres)):
        canvas, some = ground.copy(), sprites[first : first + len(centres)]
        for sprite, centre in zip(some, centres, strict=False):
            paste(canvas, sprite, centre, camera.width)
        yield camera.record(canvas), centres[: len(some)]


def reader(model: Model, camera: Camera) -> Callable[[tuple[Frame, np.ndarray]], tuple[Readings, np.ndarray]]:
    def read(photo: tuple[Frame, np.ndarray]) -> tuple[Readings, np.ndarray]:
        """The readings of the faces that were found, and which those are."""
        frame, centres = photo
        readings = read_faces(list(follow([frame], model, Effort())), model, (frame.rgb.shape[1], frame.rgb.shape[0]))
        off = np.abs(readings.box[:, :2] + readings.box[:, 2:] / 2 - centres[:, None]).max(axis=2) / camera.width
        found = off.min(axis=1, initial=9) < 0.4
        return readings[off[found].argmin(axis=1) if found.any() else np.zeros(len(readings), bool)], found

    return read


def report_cameras(model: Model, images: np.ndarray, truth: np.ndarray) -> None:
    print("| picture | found | right, of those found | unreadable | answered | right, of those answered |")
    print("|---|---|---|---|---|---|")
    sprites = {
        covered: [sprite_of(image, n, covered) for n, image in enumerate(images)] for covered in ("", "mouth", "eyes")
    }
    for name, camera in CAMERAS.items():
        pieces, founds = zip(*in_parallel(reader(model, camera), crowds(sprites[camera.covered], camera)), strict=True)
        readings, found = Readings.join(pieces), np.concatenate(founds)
        right, answered = FIVE[readings.probabilities[:, FIVE].argmax(axis=1)] == truth[found], readings.expression >= 0
        shares = found, right, readings.expression == UNREADABLE, answered, right[answered]
        print(
            f"| {name} | " + " | ".join(f"{100 * share.mean():.1f}" if len(share) else "–" for share in shares) + " |"
        )


@click.command()
@click.option("--held-out", is_flag=True, help="Use the held-out Training faces, which limits are set on.")
@click.option("--every", default=1, help="Take only every nth face.")
def main(held_out: bool, every: int) -> None:
    model = load_model()
    if held_out:
        images, truth = held_out_faces()
    else:
        data = FerPlus.read(FERPLUS)
        images, truth = data.images[data.test], np.array([EXPRESSIONS.index(label) for label in data.labels[data.test]])
    rows = np.flatnonzero(np.isin(truth, FIVE))[::every]
    report_cameras(model, images[rows], truth[rows])


if __name__ == "__main__":
    main()
