"""The sample's video, drawn from its script, so that it plays, exports and is deleted like any recording."""

import hashlib

import cv2
import numpy as np
from django.db import transaction

from emotions.events.drawing import line_face
from emotions.faces.outline import LANDMARKS
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from webapp.analysis.sample import faces, script
from webapp.core.storage import scratch_file
from webapp.footage import library
from webapp.footage.recordings.models import Recording
from webapp.footage.sources.models import Source

NAME, CAPTION = "Sample: a drawn crowd", "Sample: drawn, not filmed"
RATE = 10
_GROUND, _BODY, _INK = (36, 41, 51), (62, 70, 86), (222, 226, 233)


def frame_at(t: float) -> Frame:
    (width, height), boxes = script.SIZE, script.boxes_at(t)
    rgb = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(rgb, (0, 0, width, height), _GROUND, cv2.FILLED)
    for (x, y, across, down), mesh in zip(boxes, faces.meshes_of(script.shown_at(t), boxes), strict=True):
        chest, shoulders = (round(x + across / 2), round(y + 1.8 * down)), (round(0.85 * across), round(0.72 * down))
        cv2.ellipse(rgb, chest, shoulders, 0, 180, 360, _BODY, cv2.FILLED, cv2.LINE_AA)
        line_face(rgb, mesh[list(LANDMARKS)], _INK, 1)
    cv2.putText(rgb, CAPTION, (20, 36), cv2.FONT_HERSHEY_SIMPLEX, 0.6, _INK, 1, cv2.LINE_AA)
    return Frame(t, rgb)


def sample_in(source: Source, by: str) -> Recording:
    """The source's sample, which is made if it has none."""
    present = Recording.objects.filter(source=source, sample=True)
    if recording := present.first():
        return recording
    with scratch_file("sample.mp4") as path:
        write_h264((frame_at(tick / RATE) for tick in range(script.SECONDS * RATE)), path)
        arrival = library.Arrival(path, "sample.mp4", hashlib.sha256(path.read_bytes()).hexdigest())
        with transaction.atomic():  # so that no worker sees it before it is marked, and two callers get the same
            Source.objects.select_for_update(no_key=True).get(pk=source.pk)
            if not (recording := present.first()):
                recording = library.add([arrival], source, by, NAME)
                recording.sample = True
                recording.save(update_fields=["sample"])
    return recording
