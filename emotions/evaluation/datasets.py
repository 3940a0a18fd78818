"""Labelled faces from a folder with one subfolder per label, or from a list of paths and labels."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from emotions.errors import InputError
from emotions.evaluation.labels import label_of, unknown_label
from emotions.evaluation.spreadsheet import Entry, read_spreadsheet
from emotions.faces.crops import cut_faces
from emotions.faces.cutouts import face_from_cutout
from emotions.faces.finder import FaceFinder
from emotions.media.files import read_photo
from emotions.media.folders import files_under, is_clutter
from emotions.threads import FILES_AT_ONCE, in_parallel

MOST_FILES = 200_000

# Wraps a long loop, given a word for what it does, so that a caller can show progress.
Watch = Callable[[Sequence[Any], str], Iterable[Any]]


def unwatched(items: Sequence[Any], doing: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True)
class Examples:
    faces: np.ndarray  # FACE records
    labels: np.ndarray
    subjects: np.ndarray | None = None  # the person or track of each face, if known
    left_out: tuple[str, ...] = ()  # for each file that gave no face, its name and why

    def groups(self) -> np.ndarray:
        """What must stay on one side of a split: a subject's faces, or else the copies of one picture."""
        return self.pictures() if self.subjects is None else self.subjects

    def pictures(self) -> np.ndarray:
        """A number for each face, which its exact copies share."""
        numbers: dict[bytes, int] = {}
        return np.array([numbers.setdefault(crop.tobytes(), len(numbers)) for crop in self.faces["crop"]])


def read_examples(data: Path, crops: bool, added: Collection[str] = (), watch: Watch = unwatched) -> Examples:
    """With `crops` each image is one cut-out face; otherwise the largest face in it is taken."""
    entries = list_folder(data, added) if data.is_dir() else read_spreadsheet(data, added)
    if len(entries) > MOST_FILES:
        raise InputError(f"{data.name} has more than {MOST_FILES:,} images, which is the most that Mien reads at once.")

    def attempt(entry: Entry) -> np.ndarray | str:
        try:
            return read_face(entry.path, crops)
        except InputError as error:
            return f"{entry.path}: {error}"

    faces, kept, left_out = [], [], []
    for entry, found in zip(entries, in_parallel(attempt, watch(entries, "Reading faces"), FILES_AT_ONCE), strict=True):
        if isinstance(found, str):
            left_out.append((entry.label, found))
        else:
            faces.append(found)
            kept.append(entry)
    if emptied := sorted({entry.label for entry in entries} - {entry.label for entry in kept}):
        first = next(note for label, note in left_out if label == emptied[0])
        hint = "" if crops else "; if the images are cut-out faces, add --crops"
        raise InputError(f"No image of {emptied[0]} gave a face ({first.rstrip('.')}){hint}.")
    subjects = None if kept[0].subject is None else np.array([entry.subject for entry in kept])
    labels = np.array([entry.label for entry in kept])
    return Examples(np.concatenate(faces), labels, subjects, tuple(note for _, note in left_out))


def read_face(path: Path, crops: bool) -> np.ndarray:
    """One FACE record, in an array."""
    frame = read_photo(path)
    if crops:
        return face_from_cutout(frame.rgb)
    meshes = FaceFinder().find_largest(frame)
    if not len(meshes):
        raise InputError("No face was found.")
    return cut_faces(frame.grey, meshes)


def list_folder(folder: Path, added: Collection[str] = ()) -> list[Entry]:
    """Every file at any depth below each label's subfolder, but for what operating systems leave behind."""
    entries = []
    for subfolder in sorted(path for path in folder.iterdir() if path.is_dir() and not is_clutter(path.name)):
        files = sorted(map(Path, files_under(str(subfolder))))
        label = label_of(subfolder.name, added)
        if files and label is None:
            raise unknown_label(subfolder.name, f"of a subfolder of {folder}", added)
        entries += [Entry(path, str(label), None) for path in files]
    if not entries:
        raise InputError(f"{folder} has no images in subfolders; make one for each label, such as joy and fear.")
    return entries
