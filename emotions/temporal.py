"""Reads each face over time, against its own resting look. It looks only backwards.

    score = the frame's own parts + in motion + resting look + last moments

docs/model-card.md says how the constants were chosen.
"""

import numpy as np

from emotions.classifiers.base import Model
from emotions.expressions import AFFECT, JOY, UNREADABLE, label_of
from emotions.probability import softmax
from emotions.readings import FrameReadings, Readings, runs_of

PARTS = ("in motion", "resting look", "last moments")

SMOOTHING = 0.4  # seconds, the time constant
_HOLDING = 0.9  # the lead that the expression of a moment ago is given, so that labels do not flicker
SETTLING = 1.5  # seconds for which a face must be read before the lean applies in full
_WITHOUT_BASELINE = 0.8  # the share of the lean that applies to a face whose resting look is not known
_GOOD_QUALITY = 0.5  # below this the lean fades, and the face is read more and more as a still

# Night mode, glare and refocusing move every face's scores at once. The lean then waits, and baselines start anew.
_LOOK_MEMORY = 3.0  # seconds, the time constant
_SAME_LOOK = np.array([0.1, 0.17])  # a picture has begun to change past these, and has changed at twice them

_BASELINE_MEMORY = 60.0  # seconds, the time constant
_BASELINE_PRIOR = 1.0  # seconds of an average resting face that every baseline starts from
_MOST_BASELINE = 2.5  # resting faces differ by less than this, so no more can be explained away
_AT_REST = 0.8  # a frame that the baseline learns from is this sure of rest, against an average resting face
_EXPRESSIVE = 2.5  # the lead over rest and joy at which a face is surely not resting
_QUIET = 2.0  # seconds after an expression in which it learns nothing, since angry talk has calm frames too
_FORGOTTEN = 60.0  # seconds without a reading


class TemporalReader:
    """With `stills`, each frame is read alone."""

    def __init__(self, model: Model, stills: bool = False) -> None:
        self._stills, self._still_answer_above, self._motion = stills, model.answer_above, model.in_motion
        learned, usual = self._motion.learned, self._motion.usual_rest
        self._usual = np.zeros(len(learned)) if usual is None else _centred(usual)
        self._lean = _centred(self._motion.lean)
        self._rest_label = None if usual is None else int(usual.argmax())
        self._at_rest = _AT_REST * softmax(self._usual).max()
        self._everyday = (learned == JOY) | (np.arange(len(learned)) == self._rest_label)
        scores = (float, (len(learned),))
        self._tracks = np.empty(
            0,
            [
                ("track", np.int32),
                ("read_at", float),
                ("watched", float),  # seconds
                ("look", float, (len(_SAME_LOOK),)),
                ("smoothed", *scores),
                ("smoothing_weight", float),
                ("held", int),  # the label of a moment ago, or -1
                ("baseline", *scores),  # its lead at rest over the usual resting scores
                ("rest_seconds", float),
                ("quiet_from", float),
            ],
        )

    def update(self, frames: FrameReadings) -> Readings:
        """Take the next readings, with their final track numbers, in any amount."""
        columns = {name: getattr(frames, name).copy() for name in Readings.columns()}
        columns["contributions"] = np.pad(frames.contributions, ((0, 0), (0, len(PARTS))))
        readings = Readings(frames.labels, (*frames.parts, *PARTS), **columns)
        rows = np.flatnonzero(frames.expression != UNREADABLE)
        if len(rows) and not self._stills:
            self._revise(readings, rows, frames[rows])
        return readings

    def _revise(self, readings: Readings, rows: np.ndarray, frames: FrameReadings) -> None:
        learned = self._motion.learned
        terms = frames.terms[:, :, learned]
        own = _centred(terms.sum(axis=1, dtype=float))
        steps = [self._step(frames[moment], own[moment]) for moment in runs_of(frames.t)]
        added, answer_above = (np.concatenate(column) for column in zip(*steps, strict=True))
        probabilities = np.zeros_like(frames.probabilities)
        probabilities[:, learned] = softmax(own + added.sum(axis=1))
        best = probabilities[:, learned].argmax(axis=1)

        readings.probabilities[rows] = probabilities
        readings.expression[rows] = label_of(probabilities, answer_above)
        readings.contributions[rows] = np.hstack([terms, added])[np.arange(len(rows)), :, best]
        moved = (probabilities - frames.probabilities)[:, : len(AFFECT)]
        readings.affect[rows] = (frames.affect + (moved[:, :, None] * AFFECT).sum(axis=1)).clip(-1, 1)

    def _step(self, frames: FrameReadings, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the faces of one moment: the three added parts, (n, 3, labels), and how sure each answer must be."""
        now, slots = frames.t[0], self._slots_of(frames.track, frames.t[0])
        state = self._tracks[slots]
        elapsed = now - state["read_at"]
        seconds = np.minimum(elapsed, 1)  # a gap is no evidence
        state["read_at"], state["watched"] = now, state["watched"] + seconds

        steadiness = _steadiness(state, frames.look, elapsed)
        trust = steadiness * np.minimum(state["watched"] / SETTLING, 1) * np.minimum(frames.quality / _GOOD_QUALITY, 1)
        baseline = _centred(state["baseline"].clip(-_MOST_BASELINE, _MOST_BASELINE))
        unknown = _BASELINE_PRIOR / (state["rest_seconds"] + _BASELINE_PRIOR)
        lean = (trust * (1 - unknown * (1 - _WITHOUT_BASELINE)))[:, None] * self._lean
        rest = trust[:, None] * -baseline
        present = own + lean + rest

        fading = np.exp(-elapsed / SMOOTHING)
        state["smoothing_weight"] = 1 + fading * state["smoothing_weight"]
        state["smoothed"] += (present - state["smoothed"]) / state["smoothing_weight"][:, None]
        holding = (np.arange(own.shape[1]) == state["held"][:, None]) & ~self._everyday
        scores = state["smoothed"] + _centred(holding * _HOLDING * (elapsed <= 1.1)[:, None])
        state["held"] = scores.argmax(axis=1)

        if steadiness < 1:
            state["rest_seconds"] = 0
            state["quiet_from"][now <= state["quiet_from"]] = now + _QUIET  # an expression may be going on unseen
        if self._rest_label is not None:
            # With the full lean from the first frame on, so that a lasting expression never becomes the baseline.
            self._learn_rest(state, own, state["smoothed"] + steadiness * self._lean - lean, seconds)
        self._tracks[slots] = state
        answer_above = self._still_answer_above + trust * (self._motion.answer_above - self._still_answer_above)
        return np.stack([lean, rest, scores - present], axis=1), answer_above

    def _learn_rest(self, state: np.ndarray, own: np.ndarray, leaning: np.ndarray, seconds: np.ndarray) -> None:
        now = state["read_at"]
        expressive = leaning.max(axis=1) - leaning[:, self._everyday].max(axis=1) > _EXPRESSIVE
        quiet_from = np.where(expressive, now + _QUIET, state["quiet_from"])
        state["quiet_from"] = quiet_from
        at_rest = (now > quiet_from) & (softmax(own)[:, self._rest_label] >= self._at_rest)
        weight, lead = seconds * at_rest, own - self._usual
        state["rest_seconds"] = np.minimum(state["rest_seconds"] + weight, _BASELINE_MEMORY)
        share = weight / (state["rest_seconds"] + _BASELINE_PRIOR)
        state["baseline"] += share[:, None] * (lead - lead[:, self._rest_label, None] - state["baseline"])

    def _slots_of(self, tracks: np.ndarray, now: float) -> np.ndarray:
        """Where each track's state is. New tracks are added, and those that are long gone make room."""
        slots = np.searchsorted(self._tracks["track"], tracks)
        if slots.max() < len(self._tracks) and (self._tracks["track"][slots] == tracks).all():
            return slots
        known = self._tracks[np.isin(self._tracks["track"], tracks) | (now - self._tracks["read_at"] <= _FORGOTTEN)]
        numbers = np.setdiff1d(tracks, known["track"])
        new = np.zeros(len(numbers), known.dtype)
        new["track"], new["read_at"], new["held"], new["quiet_from"] = numbers, now, -1, -np.inf
        self._tracks = np.concatenate([known, new])
        self._tracks = self._tracks[np.argsort(self._tracks["track"])]
        return np.searchsorted(self._tracks["track"], tracks)


def _steadiness(state: np.ndarray, look: np.ndarray, elapsed: np.ndarray) -> float:
    """From 1, if the faces on the whole are lit and focused as they have been, to 0. It updates their usual looks."""
    known, change = elapsed > 0, look - state["look"]
    state["look"] += change * np.where(known, -np.expm1(-elapsed / _LOOK_MEMORY), 1)[:, None]
    if not known.any():
        return 1.0
    return min(max(2 - float((np.abs(np.median(change[known], axis=0)) / _SAME_LOOK).max()), 0), 1)


def _centred(scores: np.ndarray) -> np.ndarray:
    """Adding the same to every score changes nothing, so each part is given as its lead over the average."""
    return scores - scores.mean(axis=-1, keepdims=True)
