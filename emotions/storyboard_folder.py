"""A storyboard as a folder of annotated pictures and a list of their captions."""

import bisect
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from emotions.events.drawing import annotate
from emotions.events.storyboard import Scene
from emotions.events.wording import clock_time
from emotions.media.base import Media
from emotions.readings import Readings


class ReadingSpool:
    """Keeps readings on disk until the flags and the storyboard are known."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (see close)
        self._index: list[tuple[float, int, int]] = []

    def add(self, readings: Readings) -> None:
        if len(readings):
            self._index.append((readings.t[-1], self._file.tell(), self._file.write(readings.to_bytes())))

    def at(self, t: float) -> Readings | None:
        """The readings of the sample at `t`, or of one just after it."""
        position = bisect.bisect_left(self._index, (t - 1e-3,))
        if position == len(self._index):
            return None
        soon = self._piece(position).between(t - 1e-3, t + 0.2)
        return soon[soon.t == soon.t[:1]] if len(soon) else None

    def pieces(self) -> Iterator[Readings]:
        return map(self._piece, range(len(self._index)))

    def _piece(self, position: int) -> Readings:
        _, offset, length = self._index[position]
        self._file.seek(offset)
        return Readings.from_bytes(self._file.read(length))

    def close(self) -> None:
        self._file.close()


def write_storyboard(parent: Path, name: str, media: Media, scenes: Sequence[Scene], spool: ReadingSpool) -> None:
    folder, captions = _new_folder(parent, name), []
    for number, (scene, frame) in enumerate(
        zip(scenes, media.frames_at([scene.t for scene in scenes]), strict=True), 1
    ):
        picture = annotate(frame.rgb, spool.at(frame.t), scene.box)
        Image.fromarray(picture).save(folder / f"{number:02}.jpg", quality=90)
        captions.append(f"{number:02}.jpg  {clock_time(scene.t)}  {scene.caption}\n")
    (folder / "captions.txt").write_text("".join(captions), encoding="utf-8")


def _new_folder(parent: Path, name: str) -> Path:
    """Never one that exists: recorders give many clips the same name."""
    for copy in itertools.count(1):
        folder = parent / (name if copy == 1 else f"{name} ({copy})")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder
