"""Readings, held in columns, and the format in which they are stored."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Self

import numpy as np

from emotions.errors import InputError
from emotions.expressions import name_of

FORMAT_VERSION = 2  # version 1 has the same columns, and never the obstacle "covered"

# Why a face is unreadable; a reading's `obstacle` is an index into this.
OBSTACLES = ("", "too small", "blurred", "turned away", "too dark", "out of frame", "covered")


@dataclass(frozen=True)
class Readings:
    """One row for each face at each moment, in order of time."""

    labels: tuple[str, ...]  # the seven expressions, then any that the model adds
    parts: tuple[str, ...]  # what the model splits its score into

    t: np.ndarray  # (n,) seconds from the first frame
    track: np.ndarray  # (n,)
    box: np.ndarray  # (n, 4) x, y, width, height in pixels
    outline: np.ndarray  # (n, points, 2) int8, see `emotions.faces.outline`
    pose: np.ndarray  # (n, 3) yaw, pitch, roll in degrees
    quality: np.ndarray  # (n,) 0..1
    obstacle: np.ndarray  # (n,) index into OBSTACLES, 0 if the face is readable
    shapes: np.ndarray  # (n, 7) see `emotions.features.shapes`
    expression: np.ndarray  # (n,) index into labels, or UNCERTAIN or UNREADABLE
    probabilities: np.ndarray  # (n, labels)
    contributions: np.ndarray  # (n, parts), adding up to the score of the most probable label
    affect: np.ndarray  # (n, 2) valence, arousal
    disagreement: np.ndarray  # (n,) 0..1, how far the upper and the lower face contradict each other

    @classmethod
    @cache
    def columns(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls) if field.name not in ("labels", "parts"))

    def __len__(self) -> int:
        return len(self.t)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in self.columns()})

    def names(self) -> list[str]:
        """Each row's expression or state, as a word."""
        return [name_of(code, self.labels) for code in self.expression.tolist()]

    def between(self, start: float, end: float) -> Self:
        first, last = np.searchsorted(self.t, (start, end))
        return self[first:last]

    @classmethod
    def join(cls, pieces: Sequence[Self]) -> Self:
        """One or more pieces from the same model, one after another."""
        columns = {name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in cls.columns()}
        return cls(pieces[0].labels, pieces[0].parts, **columns)

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        np.savez(stored, version=FORMAT_VERSION, **{field.name: getattr(self, field.name) for field in fields(self)})
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content)) as stored:
            if stored["version"] > FORMAT_VERSION:
                raise InputError("These readings were stored by a newer version of Mien.")
            labels, parts = tuple(stored["labels"].tolist()), tuple(stored["parts"].tolist())
            return cls(labels, parts, **{name: stored[name] for name in cls.columns()})


@dataclass(frozen=True)
class FrameReadings(Readings):
    """Each face as its frame alone shows it. `emotions.temporal` makes the final readings of these."""

    terms: np.ndarray  # (n, parts, labels), see `emotions.classifiers.base.Judgement`
    look: np.ndarray  # (n, 2) the logarithms of its brightness and its sharpness


def runs_of(values: np.ndarray) -> list[slice]:
    """The runs in which a column keeps one value."""
    if not len(values):
        return []
    starts = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist()]
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], len(values)], strict=True)]
