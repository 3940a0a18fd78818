"""Who stands where and shows what, and the readings that inference would make of that."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from emotions.classifiers.base import Judgement, Model
from emotions.expressions import AFFECT, EXPRESSIONS, label_of
from emotions.faces.outline import outline_of
from emotions.features.shapes import printed_shapes
from emotions.inference import SAMPLE_RATE, Chunk, read_faces
from emotions.probability import softmax
from emotions.readings import FrameReadings
from emotions.samples import samples_at
from webapp.analysis.sample import faces

SECONDS, SIZE = 30, (960, 540)
# Each person's place and the width of their face, in pixels, the back row first.
PLACES = np.array(
    [
        *((150, 150, 58), (290, 140, 56), (480, 150, 58), (670, 140, 56), (810, 152, 58)),
        *((90, 330, 74), (230, 345, 76), (385, 330, 72), (580, 340, 76), (730, 330, 74), (870, 345, 74)),
    ]
)
# These people show an expression from one second to another.
TURNS = (
    ((2, 7), "joy", 2, 6),
    ((0, 1, 5, 6), "fear", 9, 15),
    ((7,), "surprise", 10, 13),
    ((4, 9, 10), "anger", 20, 25),
    ((1, 2), "joy", 26, 29),
)
_CHANGE_SECONDS, _STAGGER_SECONDS = 0.4, 0.2
_LEAD = 6.0  # of a full expression's score
_UPPER_SHARE = 0.45  # of that lead; the lower face has the rest


def boxes_at(t: float) -> np.ndarray:
    person, (x, y, width) = np.arange(len(PLACES)), PLACES.T
    x, y = x + 7 * np.sin(t * 0.7 + 2 * person), y + 3 * np.cos(t * 0.9 + person)
    return np.column_stack([x - width / 2, y - width * faces.HEIGHT / 2, width, width * faces.HEIGHT])


def shown_at(t: float) -> np.ndarray:
    """(people, expressions): shares that add up to 1."""
    shown = np.zeros((len(PLACES), len(EXPRESSIONS)))
    for people, expression, start, end in TURNS:
        own = t - _STAGGER_SECONDS * np.arange(len(people))
        shown[people, EXPRESSIONS.index(expression)] += (np.minimum(own - start, end - own) / _CHANGE_SECONDS).clip(
            0, 1
        )
    shown[:, 0] = 1 - shown.sum(axis=1)
    return shown


def judgement_of(shown: np.ndarray, t: float, model: Model) -> Judgement:
    """A resting face gets the model's usual scores, and an expression rises from those past all others."""
    rest = model.in_motion.usual_rest
    assert rest is not None
    wavering = 1 + 0.08 * np.sin(3 * t + np.arange(len(shown)))[:, None]
    lead = shown * wavering * (_LEAD + (rest + model.in_motion.lean)[0] - rest - model.in_motion.lean)
    lead[:, 0] = 0
    terms = np.zeros((len(shown), len(model.parts), len(EXPRESSIONS)))
    for part, share in (("upper face", _UPPER_SHARE), ("lower face", 1 - _UPPER_SHARE)):
        terms[:, model.parts.index(part)] = share * (rest + lead)
    terms -= terms.mean(axis=2, keepdims=True)
    probabilities = softmax(terms.sum(axis=1))
    return Judgement(probabilities, terms, probabilities @ AFFECT, np.zeros(len(shown)))


def readings_at(t: float, model: Model, nobody: FrameReadings) -> FrameReadings:
    shown, boxes = shown_at(t), boxes_at(t)
    meshes, judgement = faces.meshes_of(shown, boxes), judgement_of(shown, t, model)
    known = {
        **vars(judgement),
        "contributions": judgement.contributions,
        "expression": label_of(judgement.probabilities, model.answer_above),
        "t": t,
        "track": np.arange(len(boxes)),
        "box": boxes,
        "outline": outline_of(meshes, boxes),
        "shapes": printed_shapes(meshes),
        "quality": 1,
    }
    empty = {name: getattr(nobody, name) for name in nobody.columns()}
    filled: dict[str, Any] = {
        name: np.full((len(boxes), *old.shape[1:]), known.get(name, 0), old.dtype) for name, old in empty.items()
    }
    return replace(nobody, **filled)


def chunks(model: Model) -> Iterator[Chunk[FrameReadings]]:
    """One for each second, as inference gives them."""
    nobody = read_faces([], model, SIZE)
    for second in range(SECONDS):
        times = (second + np.arange(SAMPLE_RATE) / SAMPLE_RATE).tolist()
        readings = FrameReadings.join([readings_at(t, model, nobody) for t in times])
        yield Chunk(second, second + 1, False, readings, samples_at(times))
