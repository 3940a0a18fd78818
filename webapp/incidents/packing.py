"""A package as a ZIP."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from django.utils import timezone

from emotions.errors import InputError
from webapp.core.jobs.progress import note_progress
from webapp.core.storage import BLOCK_BYTES, blocks_of, room, scratch_file
from webapp.incidents import story
from webapp.incidents.models import Package, Part
from webapp.incidents.report import report
from webapp.review.clips.rendering import Renderer

LONGEST_NAME_BYTES = 120


def plain_name(text: str) -> str:
    """Only what every system takes in a file's name, and what means nothing to a shell or to `sha256sum`."""
    short = text.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
    return re.sub(r"\.{2,}|[^\w.-]+", " ", short).strip(" .-") or "unnamed"


def clip_name(number: int, part: Part) -> str:
    when = f" {timezone.localtime(part.started_at):%Y-%m-%d %H.%M.%S}" if part.started_at else ""
    return f"clips/{number:02} {plain_name(part.source.name)}{when}.mp4"


def original_name(folder: int, number: int, name: str) -> str:
    stem, dot, ending = name.rpartition(".")
    plain = f"{plain_name(stem)}.{plain_name(ending[:10])}" if dot else plain_name(name)
    return f"originals/{folder}-{number} {plain}"


class Archive(ZipFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "w")
        self.sums: list[str] = []

    def add(self, name: str, blocks: Iterable[bytes]) -> None:
        entry, digest = ZipInfo(name, timezone.localtime().timetuple()[:6]), hashlib.sha256()
        entry.external_attr = 0o100644 << 16
        with self.open(entry, "w", force_zip64=True) as content:
            for block in blocks:
                note_progress()
                digest.update(block)
                content.write(block)
        self.sums.append(f"{digest.hexdigest()}  {name}\n")


def pack(package: Package, target: Path, tell: Callable[[float], None]) -> None:
    parts = package.incident.story
    recordings = story.recordings_of(parts) if package.originals else []
    if sum(recording.size for recording in recordings) > room():
        raise InputError("The server's disk has no room for a package with these originals.")
    clips = {part: story.clip_for(part) for part in parts if part.recording}
    names = {part: clip_name(number, part) for number, part in enumerate(parts, 1) if part in clips}
    steps = len(clips) + len(recordings) + 1

    def tell_of(step: int, share: float) -> None:
        tell((step + share) / steps)

    with Archive(target) as archive:
        for step, (part, clip) in enumerate(clips.items()):
            assert part.recording
            with scratch_file("clip.mp4") as path:
                Renderer(part.recording, clip, anonymous=package.anonymous).write(path, partial(tell_of, step))
                with path.open("rb") as file:
                    archive.add(names[part], iter(partial(file.read, BLOCK_BYTES), b""))
        for place, recording in enumerate(recordings, 1):
            for number, original in enumerate(recording.originals.exclude(stored_as=""), 1):
                archive.add(original_name(place, number, original.name), blocks_of(original.stored_as))
            tell_of(len(clips) + place, 0)
        archive.add("report.pdf", [report(package, clips, names)])
        archive.add("SHA256SUMS", ["".join(archive.sums).encode()])
