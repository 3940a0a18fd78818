"""A stored recording of a scripted crowd. Only inference is made up; event detection and storing are the real thing."""

import hashlib
import uuid
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from django.db import transaction
from PIL import Image
from skimage.data import astronaut

from emotions.expressions import AFFECT, EXPRESSIONS
from emotions.inference import Chunk, see
from emotions.media.base import Frame
from emotions.media.copies import write_h264
from emotions.media.files import open_media
from tests.scripts import overshoot, scores_for
from webapp.analysis import opening, tasks
from webapp.analysis.classifier import default_model
from webapp.analysis.segments import subject_of
from webapp.core.jobs.claims import Claim
from webapp.core.jobs.models import Job
from webapp.core.storage import scratch_file
from webapp.footage import library
from webapp.footage.sources.models import Source

BACKGROUND = (200, 0, 200)  # no drawing uses it, so it shows whether a picture holds pixels from the footage
FACE, SPACING, PER_ROW = 48, 120, 10


@dataclass(frozen=True)
class Turn:
    """These people, counted from 0 along the rows, show an expression for a while."""

    people: tuple[int, ...]
    expression: str
    start: float
    end: float
    probability: float = 0.95


FRIGHT = Turn((0, 1, 2), "fear", 6, 10)
QUARREL = Turn((7, 8, 9), "anger", 14, 18, probability=0.8)


@cache
def real_reading():
    with scratch_file("portrait.png") as path:
        Image.fromarray(astronaut()).save(path)
        [chunk] = see(open_media(path), default_model())
    return chunk.readings[:1]


def probabilities_at(t, person, turns):
    expression, probability = np.zeros(len(t), np.int8), np.full(len(t), 0.95)
    for turn in turns:
        if turn.start <= t[-1] and turn.end > t[0]:
            rows = np.isin(person, turn.people) & (t >= turn.start) & (t < turn.end)
            expression[rows], probability[rows] = EXPRESSIONS.index(turn.expression), turn.probability
    probability -= 0.01 + 0.01 * np.sin(37 * t + person)
    probabilities = np.zeros((len(t), len(EXPRESSIONS)), np.float32)
    probabilities[np.arange(len(t)), expression] = probability
    probabilities[:, 0] += 1 - probability
    return probabilities


def scripted_chunk(start, end, faces, turns):
    ticks = np.repeat(np.arange(start * 5, end * 5), faces)
    t, person = ticks / 5, np.tile(np.arange(faces, dtype=np.int32), (end - start) * 5)
    probabilities = probabilities_at(t, person, turns)
    x = 60 + person % PER_ROW * SPACING + 4 * np.sin(t + person)
    y = 100 + person // PER_ROW * SPACING + 3 * np.cos(t / 2 + person)
    box = np.column_stack([x, y, np.full((len(t), 2), (FACE, FACE * 1.2))]).astype(np.float32)
    terms = np.zeros((len(t), *real_reading().terms.shape[1:]), np.float32)
    before = scores_for(probabilities_at((ticks - 1) / 5, person, turns))
    terms[:, 0] = overshoot(before, scores_for(probabilities))
    readings = replace(
        real_reading()[np.zeros(len(t), int)],
        t=t,
        track=person,
        box=box,
        expression=probabilities.argmax(axis=1).astype(np.int8),
        probabilities=probabilities,
        terms=terms,
        affect=probabilities @ AFFECT,
        disagreement=np.zeros(len(t), np.float32),
    )
    return Chunk(start, end, False, readings)


def store_crowd(seconds=20, faces=10, turns=(FRIGHT, QUARREL), name="gate.mp4", source=None):
    real_reading()  # slow the first time, and nothing keeps the claim alive meanwhile
    with scratch_file("footage.mp4") as path:
        picture = np.full((720, 1280, 3), BACKGROUND, np.uint8)
        write_h264((Frame(t, picture) for t in np.linspace(0, seconds, seconds // 4 + 2)), path)
        arrival = library.Arrival(path, name, hashlib.sha256(path.read_bytes()).hexdigest())
        with transaction.atomic():  # so that no worker sees the job before it is ours
            recording = library.add([arrival], source or Source.objects.earliest("pk"), "tests")
            claim = claim_analysis(recording)
    analyse_as_scripted(claim, recording, seconds, faces, turns)
    return recording


def claim_analysis(recording):
    job = Job.objects.get(subject=subject_of(recording.latest.pk))
    job.claim = uuid.uuid4()  # with no heartbeat yet, so that no sweep takes it from a slow machine
    job.save()
    return Claim(job)


def analyse_as_scripted(claim, recording, seconds=20, faces=10, turns=(FRIGHT, QUARREL)):
    analysis = tasks.load(claim.work.arguments["analysis"])
    opening.open_recording(claim, analysis)
    chunks = (scripted_chunk(start, min(start + 5, seconds), faces, turns) for start in range(0, seconds, 5))
    tasks.detect_events(claim, analysis, chunks)
    recording.refresh_from_db()
