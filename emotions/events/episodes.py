"""Episodes: the spans in which one face is labelled negative. Flags on people and on groups are made of them."""

from dataclasses import dataclass

import numpy as np

from emotions.events.flags import FlagSettings, Member
from emotions.events.history import MEMORY, History
from emotions.expressions import EXPRESSIONS, NEGATIVE_CODES, NEUTRAL, SURPRISE
from emotions.temporal import SETTLING

GRACE = 2.05  # seconds for which anything outlasts the last reading that supports it
PAST = 5.0  # seconds that a turn looks back
RISE = "rise in the probability of the expression"
SHARE = "share of negative expressions"

_STIRRING = 0.15  # the probability from which a turn is dated, once it has led to a label
_LONGEST_ONSET = 1.05  # seconds that it is dated back at most
_USUAL_GAP = 0.45  # seconds between readings
_WELL_BEFORE = 0.75  # seconds; a reading follows its face a moment late
_NEW_TURN = 2.5  # seconds into an episode after which another expression starts another, as when sadness turns to fear
_RESUMED_AFTER = 2.0  # seconds of an expression, which the face may go back to after a laugh
_DOUBT = 0.05  # surprise, against the negative expressions


@dataclass(frozen=True)
class Thresholds:
    """docs/flags.md says how the defaults were chosen."""

    turned: float  # the rise that is a turn
    strong: float  # the share of negative expressions
    patience: float  # multiplies the seconds for which an expression must be held

    @classmethod
    def of(cls, settings: FlagSettings, stills: bool) -> Thresholds:
        def level(*least_usual_most: float) -> float:
            return round(float(np.interp(settings.sensitivity, (0, 0.5, 1), least_usual_most)), 3)

        turned = level(0.9, 0.45, 0.25)
        if stills:  # nothing can be held, and scores have no lean
            return cls(turned, strong=level(0.98, 0.79, 0.5), patience=0)
        return cls(turned, strong=level(0.995, 0.9, 0.7), patience=level(2.5, 1, 0.4))


class Episode:
    """It is told of each reading of its face that has a negative label."""

    def __init__(self, row: np.void, history: History, thresholds: Thresholds, stills: bool) -> None:
        self.track, self.seen_at = int(row["track"]), float(row["t"])
        self._history, self._thresholds = history, thresholds
        self.in_alert = False
        self.held = 0.0  # seconds, each counted by its share of negative expressions
        self.strong_held = 0.0  # the seconds among them in which it was strong
        self.shown = np.zeros(len(EXPRESSIONS))  # the sum of its probabilities
        self._clearest: dict[int, np.void] = {}  # for each label that it has had
        self._first = self._strongest = row

        past = history.of(self.track, self.seen_at - PAST, self.seen_at)
        calm = np.flatnonzero(past["probabilities"][:-1, row["expression"]] < _STIRRING)
        stirred = float(past["t"][calm[-1] + 1] if len(calm) else self.seen_at)
        self.onset = stirred if self.seen_at - stirred <= _LONGEST_ONSET else self.seen_at
        # In its first moments a face is still being got to know, so a new label is no change in the face.
        is_known = stills or self.onset - past["t"][0] > SETTLING
        earlier = past[calm][past["t"][calm] <= self.onset - _WELL_BEFORE * (not stills)]
        self._before: np.void | None = earlier[-1] if is_known and len(earlier) else None
        if self._before is not None and _resumes(row, history.of(self.track, self.seen_at - MEMORY, self._before["t"])):
            self._before = None
        self.update(row)
        # The turn came at some time before its first reading. From a slow camera, that is worth counting.
        unseen = min(self.seen_at - float(past["t"][-2:][0]), _LONGEST_ONSET) - _USUAL_GAP
        self.held += max(unseen, 0) * float(row["negative"])

    def goes_on_with(self, row: np.void) -> bool:
        now = float(row["t"])
        is_new_turn = now - self.onset > _NEW_TURN and int(row["expression"]) not in self._clearest
        return now - self.seen_at <= GRACE and not is_new_turn

    def update(self, row: np.void) -> None:
        now, code, share = float(row["t"]), int(row["expression"]), float(row["negative"])
        seconds = now - float(self._history.of(self.track, self.seen_at, now)["t"][-2:][0])
        self.held += seconds * share
        self.strong_held += seconds * (share >= self._thresholds.strong)
        self.seen_at, self.box, self.shown = now, row["box"], self.shown + row["probabilities"]
        if (
            code not in self._clearest
            or row["probabilities"][code] > self._clearest[code]["probabilities"][code] + 0.02
        ):
            self._clearest[code] = row
        if share > self._strongest["negative"]:
            self._strongest = row
        turned_to = [code for code in self._clearest if self._rise_of(code) >= self._thresholds.turned]
        self.has_turned, self._code = bool(turned_to), max(turned_to or self._clearest, key=self.shown.__getitem__)

    @property
    def expression(self) -> str:
        return EXPRESSIONS[self._code]

    @property
    def arrived_so(self) -> bool:
        """It has no calm past to compare."""
        return self._before is None

    @property
    def may_be_surprise(self) -> bool:
        return bool(self.shown[SURPRISE] > _DOUBT * self.shown[NEGATIVE_CODES].sum())

    @property
    def is_strong(self) -> bool:
        return bool(self._strongest["negative"] >= self._thresholds.strong)

    def turn(self) -> Member:
        """Its face before the turn, and at its clearest since."""
        assert self._before is not None
        rows = self._before, self._clearest[self._code]
        return self._member(*rows, *(row["probabilities"][self._code] for row in rows))

    def strength(self) -> Member:
        """Its face at first, and at its strongest."""
        return self._member(self._first, self._strongest, self._first["negative"], self._strongest["negative"])

    def _rise_of(self, code: int) -> float:
        """A little less, so that the rounded numbers of the evidence bear it out."""
        if self._before is None:
            return 0
        return float(self._clearest[code]["probabilities"][code] - self._before["probabilities"][code]) - 0.0011

    def _member(self, before: np.void, after: np.void, *measures: float) -> Member:
        low, high = (round(float(measure), 3) for measure in measures)
        label = self._history.label_of
        return Member(self.track, float(before["t"]), label(before), low, float(after["t"]), label(after), high)


def _resumes(row: np.void, earlier: np.ndarray) -> bool:
    """Whether the face has lately held this expression and never rested, as a stern one between two smiles."""
    same = earlier["t"][earlier["expression"] == row["expression"]]
    return len(same) > 0 and bool(np.ptp(same) >= _RESUMED_AFTER) and NEUTRAL not in earlier["expression"]
