"""Examples from recordings: reviewers' corrections, a span of a track, or a sample of all faces."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from django.db.models import Exists, OuterRef, Q

from emotions.errors import InputError
from emotions.events.neighbours import overlap
from emotions.expressions import EXPRESSIONS
from emotions.faces.mesh import Region
from emotions.readings import Readings
from webapp.analysis import chunks
from webapp.footage.media import open_footage
from webapp.footage.recordings.models import Recording, Status
from webapp.lab import examples
from webapp.lab.models import Example, Placement
from webapp.lab.progress import Running
from webapp.review.corrections import SAME_FACE
from webapp.review.models import Correction
from webapp.review.moments import ROUNDING
from webapp.review.results.pictures import faces_at

MOST_AT_ONCE = 300
# Faces that are closer in time than this teach nothing new.
SECONDS_APART_IN_A_SPAN, SECONDS_APART_IN_A_SAMPLE = 0.4, 2.0


@dataclass(frozen=True)
class Wanted:
    t: float
    track: int
    box: list[float]
    roll: float
    label: str | None
    correction: int | None = None

    @classmethod
    def of(cls, readings: Readings, row: int, label: str | None, correction: int | None = None) -> Wanted:
        box, roll = readings.box[row].astype(float).round(1).tolist(), float(readings.pose[row, 2])
        return cls(float(readings.t[row]), int(readings.track[row]), box, roll, label, correction)

    def region(self) -> Region:
        x, y, width, height = self.box
        return Region(x + width / 2, y + height / 2, max(width, height), math.radians(self.roll))


def run(running: Running, **span: object) -> None:
    if recording := running.task.recording:
        plan = {recording: sample(running, recording, **span)}  # type: ignore[arg-type]
    else:
        plan = corrected(running)
    total = sum(map(len, plan.values()))
    steps = running.through(range(total), "Cutting out faces")
    found = (example for recording, wanted in plan.items() for example in cut_out(recording, wanted, steps))
    new, known = examples.store(running.claim, found)
    running.finish(examples.summary(new, known, total - new - known))


def sample(
    running: Running, recording: Recording, track: int | None, start: float, end: float | None, label: str | None
) -> list[Wanted]:
    """Readable faces, spread evenly over the span."""
    apart = SECONDS_APART_IN_A_SAMPLE if track is None else SECONDS_APART_IN_A_SPAN
    end = chunks.FOREVER if end is None else end + ROUNDING
    wanted, due = [], dict[int, float]()
    stored = chunks.overlapping(recording.current, start - ROUNDING, end)
    for pk in running.through(list(stored.values_list("pk", flat=True)), "Choosing faces"):
        readings = chunks.readings_of(stored.get(pk=pk)).between(start - ROUNDING, end)
        for row in np.flatnonzero((readings.obstacle == 0) & (track is None or readings.track == track)).tolist():
            if readings.t[row] >= due.get(readings.track[row], 0):
                due[readings.track[row]] = readings.t[row] + apart - ROUNDING
                wanted.append(Wanted.of(readings, row, label))
    if not wanted:
        raise InputError("This span has no readable face; choose another track or time.")
    return [wanted[row] for row in np.sort(np.random.default_rng(0).permutation(len(wanted))[:MOST_AT_ONCE])]


def corrected(running: Running) -> dict[Recording, list[Wanted]]:
    taken = Example.objects.filter(recording=OuterRef("recording"), correction=OuterRef("pk"))
    waiting = Correction.objects.filter(
        ~Exists(taken), expression__in=EXPRESSIONS, recording__analysis__status=Status.DONE
    )
    if running.task.source_id:
        waiting = waiting.filter(recording__source=running.task.source_id)
    plan: dict[Recording, list[Wanted]] = {}
    for each in running.through(list(waiting.select_related("recording__analysis").order_by("t")), "Choosing faces"):
        if found := reading_at(each.recording, each.t, each.box):
            plan.setdefault(each.recording, []).append(Wanted.of(found, 0, each.expression, each.pk))
    if not plan:
        raise InputError("There are no new corrections; reviewers make them with “Correct the label” on a face.")
    return plan


def reading_at(recording: Recording, t: float, box: list[float]) -> Readings | None:
    """By its place, since a new analysis may number the tracks anew."""
    if not (faces := faces_at(recording, t)):
        return None
    fit, row = max((overlap(box, other), row) for row, other in enumerate(faces.box.tolist()))
    return faces[row : row + 1] if fit >= SAME_FACE else None


def groups_of_tracks(recording: Recording) -> dict[int, str]:
    """The groups that the present tracks already have, from examples of an earlier analysis, deleted ones too."""
    earlier = Q(recording=recording) & ~Q(group__startswith=f"{recording.analysis_id}:")
    places = [
        place
        for rows in (Example.objects, Placement.objects)
        for place in rows.filter(earlier).order_by("-pk").values_list("t", "box", "group")
    ]
    return {int(found.track[0]): group for t, box, group in places if (found := reading_at(recording, t or 0, box))}


def cut_out(recording: Recording, wanted: list[Wanted], steps: Iterator[int]) -> Iterator[Example]:
    groups = groups_of_tracks(recording)
    moments = [(t, list(faces)) for t, faces in groupby(sorted(wanted, key=lambda face: face.t), lambda face: face.t)]
    frames = open_footage(recording).frames_at([max(t - ROUNDING, 0) for t, _ in moments])
    for (_, faces), frame in zip(moments, frames, strict=True):
        for face in faces:
            next(steps)
            with suppress(InputError):
                yield examples.example_of(
                    examples.face_in(frame, face.region()),
                    recording=recording,
                    group=groups.get(face.track, f"{recording.analysis_id}:{face.track}"),
                    **{name: getattr(face, name) for name in ("t", "track", "box", "label", "correction")},
                )
