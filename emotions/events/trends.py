"""Each face's present against its own recent past. Single readings flicker, so flags are raised on these."""

from dataclasses import dataclass

import numpy as np

from emotions.expressions import EXPRESSIONS, NEGATIVE_CODES, UNREADABLE
from emotions.readings import Readings

PRESENT = 0.7  # seconds
PAST = (5.0, 1.1)  # from and to, in seconds ago
_LEAST_WATCHED = 0.35  # seconds that a window must span to count
_LEAST_PAST = 0.9  # seconds before the present from which a face must have been seen, to have a past
_DISAGREEMENT = 2.0  # seconds
_CLEAR = 0.6  # the mean probability at which an expression counts as shown
_LONGEST_GAP = 2.5  # at a low frame rate, the present reaches back this far for a second sample
# The model has learned that anger and fear are rare, and shades a faint one towards neutral or surprise. For flags
# they are what matters, so each reading's probabilities are first weighted by these and scaled to add up to 1 again.
WEIGHTS = np.array([{"anger": 4, "disgust": 4, "fear": 10}.get(name, 1) for name in EXPRESSIONS])


@dataclass(frozen=True)
class Trends:
    """One row for each readable reading whose face has been watched long enough, in order of time."""

    t: np.ndarray
    track: np.ndarray
    box: np.ndarray
    since: np.ndarray  # the time of the first reading in the present
    present: np.ndarray  # (n, 7) mean probabilities
    negative: np.ndarray  # the negative expressions' share of the present
    shown: np.ndarray  # the expression that the present clearly shows, or -1
    has_past: np.ndarray
    past: np.ndarray  # (n, 7)
    past_t: np.ndarray  # the time of the last reading in the past
    gain: np.ndarray  # how far the negative expressions have risen, so that sadness turning to fear counts too
    disagreement: np.ndarray


class TrendWatcher:
    def __init__(self, stills: bool) -> None:
        """With `stills`, each reading is its own present."""
        self._stills = stills
        self._recent: list[np.ndarray] = [np.empty(0), np.empty(0, np.int32), np.empty((0, len(EXPRESSIONS) + 1))]

    def update(self, readings: Readings) -> Trends:
        readable = readings.expression != UNREADABLE
        weighted = readings.probabilities[:, : len(EXPRESSIONS)] * WEIGHTS
        total = weighted.sum(axis=1) + readings.probabilities[:, len(EXPRESSIONS) :].sum(axis=1)
        values = np.column_stack([weighted / total[:, None], readings.disagreement])
        # In whole steps, sums are exact, so the result cannot depend on how the readings were cut into chunks.
        new = readings.t[readable], readings.track[readable], np.rint(values[readable] * 4096.0) / 4096
        known = len(self._recent[0])
        t, track, values = (np.concatenate(columns) for columns in zip(self._recent, new, strict=True))
        self._recent = [column[np.searchsorted(t, t.max(initial=0) - PAST[0] - 1) :] for column in (t, track, values)]

        # One sorted key of track and time turns every window into a pair of indices into running sums.
        order = np.argsort(track, kind="stable")
        key = track[order].astype(np.int64) << 40 | np.rint((t[order] + 10) * 1000).astype(np.int64)
        sums = np.concatenate([np.zeros((1, values.shape[1])), values[order].cumsum(axis=0)])
        times, rows = t[order], np.argsort(order)[known:]
        t = t[known:]

        def first_since(seconds: float) -> np.ndarray:
            return np.searchsorted(key, key[rows] - round(seconds * 1000))

        def mean(first: np.ndarray, after: np.ndarray) -> np.ndarray:
            return (sums[after] - sums[first]) / np.maximum(after - first, 1)[:, None]

        first = (
            rows if self._stills else np.minimum(first_since(PRESENT), np.maximum(rows - 1, first_since(_LONGEST_GAP)))
        )
        past_first, past_after = first_since(PAST[0]), np.minimum(first_since(PAST[1] * (not self._stills)), first)
        past_t = times[np.maximum(past_after - 1, past_first)]
        present, past = mean(first, rows + 1)[:, :-1], mean(past_first, past_after)[:, :-1]
        has_past = (past_after > past_first) & (self._stills | (times[first] - times[past_first] >= _LEAST_PAST))
        disagreed = first_since(_DISAGREEMENT)
        columns = {
            "t": t,
            "track": track[known:],
            "box": readings.box[readable],
            "since": times[first],
            "present": present,
            "negative": present[:, NEGATIVE_CODES].sum(axis=1),
            "shown": np.where(present.max(axis=1) > _CLEAR, present.argmax(axis=1), -1),
            "has_past": has_past,
            "past": past,
            "past_t": past_t,
            "gain": (present - past)[:, NEGATIVE_CODES].clip(0).sum(axis=1) * has_past,
            "disagreement": mean(disagreed, rows + 1)[:, -1] * (t - times[disagreed] >= 0.7 * _DISAGREEMENT),
        }
        watched = self._stills | (t - times[first] >= _LEAST_WATCHED)
        return Trends(**{name: column[watched] for name, column in columns.items()})
