"""Retrains the shipped model: `python -m emotions.training ferplus.npz`."""

import logging
from pathlib import Path

import click
import numpy as np
import torch

from emotions.classifiers.files import DEFAULT_MODEL
from emotions.classifiers.towers import TowerModel
from emotions.faces.cutouts import faces_from_cutouts
from emotions.training import augment
from emotions.training.batches import DEVICE, Batches, seed_everything
from emotions.training.calibration import calibrate
from emotions.training.examples import prepare_examples
from emotions.training.export import export_arrays
from emotions.training.student import Student, train_student
from emotions.training.teacher import Teacher, train_teacher


@click.command(context_settings={"show_default": True})
@click.argument("ferplus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=DEFAULT_MODEL)
@click.option(
    "--work", type=click.Path(path_type=Path), default="training-work", help="Each finished stage is kept here."
)
@click.option("--pretrained", default="facebook/dinov2-large", help="The teacher's start: a hub name or a folder.")
@click.option("--teacher-epochs", default=12.0)
@click.option("--epochs", default=185.0)
@click.option("--seed", default=0)
def main(
    ferplus: Path, out: Path, work: Path, pretrained: str, teacher_epochs: float, epochs: float, seed: int
) -> None:
    """Train the default model on the `Training` faces of FERPLUS, going on from any stages in the work folder.

    \b
    1. A teacher, DINOv2, is fine-tuned on the raters' votes.
    2. The towers learn to give the teacher's answer for a clean face from a
       camera-like picture of it: small, dark, noisy, compressed, partly covered
       and loosely aligned. Each half also learns to answer alone, which gives
       the `inconsistency` flag.
    3. The weights are rounded to 8 bits and calibrated on held-out faces.
       Neutral's bias is raised until at most 3% of neutral faces read as negative.

    It is impractical without a GPU. It is seeded, but GPU kernels are not exactly repeatable, so a rerun gives a model
    of like accuracy and not the same bits.
    """
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "examples.npz").exists():
        np.savez(work / "examples.npz", allow_pickle=False, **prepare_examples(ferplus))
    examples = dict(np.load(work / "examples.npz"))
    batches = Batches(examples)

    if not (work / "student.pt").exists():
        seed_everything(seed)
        teacher = Teacher(pretrained)
        if not (work / "teacher.pt").exists():
            train_teacher(teacher, batches, teacher_epochs)
            torch.save(teacher.state_dict(), work / "teacher.pt")
        teacher.load_state_dict(torch.load(work / "teacher.pt", DEVICE, weights_only=True))
        seed_everything(seed)
        student = Student()
        train_student(student, teacher.eval(), batches, epochs)
        torch.save(student.state_dict(), work / "student.pt")

    student = Student()
    student.load_state_dict(torch.load(work / "student.pt", DEVICE, weights_only=True))
    arrays = export_arrays(student, augment.cut(batches.images[:1000], batches.placements[:1000], looseness=0))
    rows = examples["held_out"] & (examples["votes"].max(axis=1) > 0.5)
    faces, truth = faces_from_cutouts(examples["images"][rows]), examples["votes"][rows].argmax(axis=1)
    calibrate(TowerModel({"name": "default", "answer_above": 0}, arrays), faces, truth).save(out)


if __name__ == "__main__":
    main()
