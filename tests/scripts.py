"""Readings written from a script of who shows what when, for testing event detection alone."""

from dataclasses import dataclass, field, replace

import numpy as np

from emotions.classifiers.files import load_model
from emotions.expressions import AFFECT, EXPRESSIONS, UNREADABLE
from emotions.inference import read_faces
from emotions.media.base import MediaInfo
from emotions.temporal import SMOOTHING

WIDTH = 40
VIDEO = MediaInfo("video", 1000, 500)
MODEL = load_model()
_EMPTY = read_faces([], MODEL, (1, 1))


def scores_for(probabilities):
    """A frame's scores that, if they last, are read over time as about these probabilities."""
    motion = MODEL.in_motion
    scores = np.log(probabilities + 1e-9) - np.log(probabilities[:, :1] + 1e-3) - motion.lean
    scores[:, 0] = 0
    return np.maximum(scores, motion.usual_rest)


@dataclass
class Actor:
    x: float  # in face widths
    changes: dict = field(default_factory=dict)  # from each time on: an expression, "unreadable", or None for absent
    sure: float = 0.97
    disagreement: float = 0.0
    otherwise: str = "neutral"  # has the rest of the probability

    def shows(self, t):
        return next((self.changes[at] for at in sorted(self.changes, reverse=True) if at <= t), "neutral")


def perform(actors, seconds, rate=5):
    rows = [
        (tick / rate, track, actor, name)
        for tick in range(max(round(seconds * rate), 1))
        for track, actor in enumerate(actors, 1)
        if (name := actor.shows(tick / rate))
    ]
    empty = {name: getattr(_EMPTY, name) for name in _EMPTY.columns()}
    blank = {name: np.zeros((len(rows), *column.shape[1:]), column.dtype) for name, column in empty.items()}
    readings = replace(_EMPTY, **blank)
    for row, (t, track, actor, name) in enumerate(rows):
        code = UNREADABLE if name == "unreadable" else EXPRESSIONS.index(name)
        readings.t[row], readings.track[row], readings.expression[row] = t, track, code if actor.sure >= 0.5 else 0
        readings.box[row] = (actor.x * WIDTH, 200, WIDTH, 48)
        readings.probabilities[row, EXPRESSIONS.index(actor.otherwise)] = 1 - actor.sure
        readings.probabilities[row, code] += actor.sure  # an unreadable face gets a negative one, which must not count
        readings.affect[row], readings.disagreement[row] = AFFECT[code], actor.disagreement
    readings.quality[:], readings.terms[:, 0] = 1, scores_for(readings.probabilities)
    return readings


def overshoot(before, now):
    """The scores that take a smoothed reading from the one to the other in a single sample."""
    return before + (now - before) / -np.expm1(-0.2 / SMOOTHING)


def without_lag(frames):
    """Read over time, these follow their script at once."""
    for track in np.unique(frames.track):
        scores = frames.terms[frames.track == track, 0]
        frames.terms[frames.track == track, 0] = overshoot(np.vstack([scores[:1], scores[:-1]]), scores)
    return frames
