"""Examples from a zip with one subfolder for each label."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from emotions.errors import InputError
from emotions.faces.crops import cut_faces
from emotions.faces.finder import FaceFinder
from emotions.faces.mesh import Region
from emotions.media.files import read_photo
from webapp.core.storage import local_path, scratch_file
from webapp.lab import archives, examples
from webapp.lab.models import Example
from webapp.lab.progress import Running

MOST_NOTES = 50
CUT_OUT_SIDE = 96  # a picture this small is all face


def run(running: Running, stored_as: str, **_: str) -> None:
    with archives.opened(local_path(stored_as)) as archive, scratch_file("image") as path:
        entries, notes = archives.entries_of(archive)

        def found() -> Iterator[Example]:
            for entry in running.through(entries, "Reading faces"):
                name = entry.member.filename[-255:]
                try:
                    archives.unpack(archive, entry.member, path)
                    face = largest_face(path)
                except InputError as error:
                    notes.append(f"{name}: {error}")
                else:
                    yield examples.example_of(face, source_id=running.task.source_id, label=entry.label, name=name)

        new, known = examples.store(running.claim, found())
    if not new and not known:
        raise InputError(f"No face was found in any file of this zip ({notes[-1].rstrip('.')}).")
    running.finish(examples.summary(new, known, len(entries) - new - known), notes=notes[:MOST_NOTES])


def largest_face(path: Path) -> np.ndarray:
    """Of a photo, or of a picture that is one cut-out face."""
    frame = read_photo(path)
    height, width = frame.grey.shape
    if min(width, height) > CUT_OUT_SIDE and len(meshes := FaceFinder().find_largest(frame)):
        return cut_faces(frame.grey, meshes)
    return examples.face_in(frame, Region((width - 1) / 2, (height - 1) / 2, 0.9 * min(width, height), 0))
